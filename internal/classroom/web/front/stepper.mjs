// The stepper turns slides, rounds and draws, by button, arrow key or clicker. It
// moves only from a step that is on the screen, so none is skipped unseen.
import * as address from "./address.mjs";
import * as memory from "./memory.mjs";

const $ = (id) => document.getElementById(id);
let shown = null, ready = false, playing = false, timer = null;
let tabbed = false; // the focus was last moved by the Tab key

const isSlide = () => shown?.name === "step";
const revealed = () => address.get("answer") === "1";
const tab = () => address.get("view") ?? "compare";

// isCurrent is false while the slide on the screen waits for another to load.
const isCurrent = () => isSlide() && tab() === document.body.dataset.tab && shown.now === Number(address.get("step") ?? 1);

function move(by) {
  if (!ready || !shown) return;
  if (isSlide() && revealed() !== by > 0) return address.go({ answer: by > 0 ? 1 : "" }, "slide " + shown.now);
  const to = shown.now + by;
  if (to < 1 || to > shown.last) return;
  address.go({ [shown.name]: to, answer: isSlide() && by < 0 ? 1 : "" }, isSlide() ? "slide " + to : shown.name);
  if (isSlide()) scrollTo(0, 0);
}

// show brings the buttons and the slide into line with the address.
export function show() {
  const atStart = shown?.now === 1 && !(isSlide() && revealed()), atEnd = shown?.now === shown?.last && (!isSlide() || revealed());
  $("back")?.setAttribute("aria-disabled", !ready && !playing || atStart);
  $("next")?.setAttribute("aria-disabled", !ready && !playing || atEnd);
  const play = $("play"), label = play?.dataset[playing ? "pause" : "play"];
  if (play && play.textContent !== label) play.textContent = label;
  $("reveal")?.setAttribute("aria-disabled", !isCurrent());
  document.body.dataset.revealed = revealed() && isCurrent();
  const box = $("guess");
  if (!box) return;
  const guess = memory.get(box.dataset.step) ?? "";
  if (box.value !== guess) box.value = guess;
  box.readOnly = revealed() || !isCurrent();
}

export function waiting() {
  ready = false;
  clearTimeout(timer);
}

export function arrived(stepper) {
  const turned = shown?.now !== stepper.now;
  shown = stepper;
  ready = true;
  playing &&= shown.now < shown.last;
  if (playing) timer = setTimeout(() => move(1), shown.beat);
  // On a phone the focus would bring up the keyboard.
  if (turned && !tabbed && document.hasFocus() && !matchMedia("(pointer: coarse)").matches) $("guess")?.focus({ preventScroll: true });
}

export function forget() {
  shown = null;
  playing = false;
}

function pause() {
  playing = false;
  clearTimeout(timer);
  show();
}

function togglePlay() {
  if (playing) return pause();
  playing = true;
  if (ready) shown.now === shown.last ? address.go({ [shown.name]: 1 }, shown.name) : move(1);
  show();
}

// turn is a move by hand, which ends the play.
function turn(by) {
  pause();
  move(by);
}

addEventListener("popstate", pause);

function reveal() {
  if (isCurrent()) address.go({ answer: 1 }, "slide " + shown.now);
}

// visit opens a tab where it was left.
function visit(view) {
  const place = (get) => Object.fromEntries(["step", "answer", "round", "draw"].map((name) => [name, get(name) ?? ""]));
  memory.set(tab(), place(address.get));
  address.go({ view, ...place((name) => memory.get(view)?.[name]) });
}

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.view) visit(button.dataset.view);
  const action = { back: () => turn(-1), next: () => turn(1), play: togglePlay, reset: pause, reveal }[button?.id];
  action?.();
});

// keepsArrow reports whether a control has its own use for the arrow key: a guess while the caret
// can move, and a slider or a menu if it was reached by the keyboard.
function keepsArrow(control, by) {
  if (control.id !== "guess") return tabbed && control.matches("input, select");
  return !control.readOnly && (by < 0 ? control.selectionEnd > 0 : control.selectionStart < control.value.length);
}

addEventListener("pointerdown", () => { tabbed = false; });

addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey || event.metaKey || event.ctrlKey) return;
  if (event.key === "Tab") tabbed = true;
  if (event.key === "Enter" && event.target.id === "guess") reveal();
  const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  if (!by || !shown || event.key.startsWith("Arrow") && keepsArrow(event.target, by)) return;
  event.preventDefault();
  tabbed = false;
  turn(by);
});

$("question").addEventListener("input", ({ target }) => memory.set(target.dataset.step, target.value));
