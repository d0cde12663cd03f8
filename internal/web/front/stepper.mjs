// The stepper turns slides and rounds, by button, arrow key or clicker. It moves
// only from a step that is on the screen, so none is skipped unseen.
import * as address from "./address.mjs";

const beat = 900; // ms that a round is shown while playing
const $ = (id) => document.getElementById(id);
const guesses = new Map();
let shown = null, ready = false, playing = false, timer = null;

const isSlide = () => shown?.name === "step";
const revealed = () => address.get("answer") === "1";

function move(by) {
  if (!ready || !shown) return;
  if (isSlide() && revealed() !== by > 0) return address.go({ answer: by > 0 ? 1 : "" });
  const to = shown.now + by;
  if (to < 1 || to > shown.last) return;
  address.go({ [shown.name]: to, answer: isSlide() && by < 0 ? 1 : "" });
  if (isSlide()) scrollTo(0, 0);
}

// show brings the buttons and the slide into line with the address.
export function show() {
  const atStart = shown?.now === 1 && !(isSlide() && revealed()), atEnd = shown?.now === shown?.last && (!isSlide() || revealed());
  $("back")?.setAttribute("aria-disabled", !ready || atStart);
  $("next")?.setAttribute("aria-disabled", !ready || atEnd);
  $("play")?.setAttribute("aria-pressed", playing);
  // An answer that is still on the screen must not show under the next step's address.
  const thisStep = shown?.now === Math.min(Number(address.get("step") ?? 1), shown?.last);
  document.body.dataset.revealed = revealed() && thisStep;
  const guess = guesses.get($("guess")?.form.dataset.step) ?? "";
  if ($("guess") && $("guess").value !== guess) $("guess").value = guess;
  if ($("guessed")) {
    $("guessed").hidden = guess === "";
    $("guessed").lastElementChild.textContent = guess;
  }
}

export function waiting() {
  ready = false;
  clearTimeout(timer);
}

export function arrived(stepper) {
  shown = stepper;
  ready = true;
  playing &&= !isSlide() && shown.now < shown.last;
  if (playing) timer = setTimeout(() => move(1), beat);
}

export function forget() {
  shown = null;
  playing = false;
}

function togglePlay() {
  playing = !playing;
  clearTimeout(timer);
  if (playing && ready) shown.now === shown.last ? address.go({ round: 1 }) : move(1);
  show();
}

addEventListener("click", ({ target }) => {
  const action = { back: () => move(-1), next: () => move(1), play: togglePlay }[target.closest("button")?.id];
  action?.();
});

addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  const typing = event.key.startsWith("Arrow") && event.target.matches("input, select");
  if (!by || !shown || typing || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  move(by);
});

$("question").addEventListener("input", ({ target }) => guesses.set(target.form.dataset.step, target.value));

$("question").addEventListener("submit", (event) => {
  event.preventDefault();
  address.go({ answer: 1 });
  $("next").focus({ preventScroll: true });
});
