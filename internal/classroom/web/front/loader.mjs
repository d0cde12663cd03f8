// The loader keeps the views in step with the address. A quick part is always
// let through, so that a drag shows frames. A slow one is given up as soon as
// the address changes, and so can never overwrite a newer answer.
import * as address from "./address.mjs";

const settle = 120, retry = 2000, patience = 40000; // ms
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Loader {
  // The screen is told of notice(markup), waiting(), show(view, whether it is current), done() and lost(whether).
  constructor([quick, slow], screen) {
    Object.assign(this, { quick, slow, screen, wanted: null, turn: 0, busy: false, first: true });
  }

  follow() {
    if (address.query() === this.wanted) return;
    this.wanted = address.query();
    this.turn++;
    this.slow.abandon();
    this.screen.waiting();
    if (!this.busy) this.loadQuick();
  }

  async loadQuick() {
    this.busy = true;
    let view, turn;
    do {
      turn = this.turn;
      this.screen.waiting();
      view = await this.ask(this.quick, 0, turn);
      if (view && turn === this.turn && this.first) {
        address.correct(view.corrections);
        this.wanted = address.query();
        this.screen.notice(view.notice);
      }
      if (view) this.screen.show(view, turn === this.turn);
    } while (turn !== this.turn);
    this.busy = this.first = false;
    this.loadSlow(view.next, turn);
  }

  async loadSlow(part, turn) {
    if (part) await pause(settle); // a drag may well go on
    while (part && turn === this.turn) {
      const view = await this.ask(this.slow, part, turn);
      if (turn !== this.turn) return;
      this.screen.show(view, true);
      part = view.next;
    }
    if (turn === this.turn) this.screen.done();
  }

  // ask tries until there is an answer, or the address has moved on.
  async ask(lane, part, turn) {
    while (turn === this.turn) {
      const overdue = setTimeout(() => this.screen.lost(true), patience); // a worker may die without a word
      try {
        const view = await lane.ask(`part=${part}&${this.wanted}`);
        this.screen.lost(false);
        return view;
      } catch {
        if (turn !== this.turn) break;
        this.screen.lost(true);
        await pause(retry);
      } finally {
        clearTimeout(overdue);
      }
    }
    return null;
  }
}
