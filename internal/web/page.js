// The hidden inputs hold the settings. Controls write to them; the URL and the
// view follow. All statistics and pictures come from the server.
"use strict";
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const setting = (name) => $(`#settings [name="${name}"]`);
const stepper = $("#stepper").dataset;

function address() {
  const changed = all("#settings input").filter((input) => input.value !== input.dataset.default);
  return "?" + new URLSearchParams(changed.map((input) => [input.name, input.value]));
}

// position is the round or the lesson's step, whichever the view has.
function position() {
  const lesson = setting("view").value === "lesson";
  const name = lesson ? "step" : "round", last = +(lesson ? stepper.steps : stepper.rounds) || 1;
  return { name, last, now: Math.min(+setting(name).value, last) };
}

function showSettings() {
  for (const control of all("[data-sets]")) {
    const value = setting(control.dataset.sets).value;
    control.value = "log" in control.dataset ? Math.log10(value) : value;
    if (control.type === "range") {
      control.previousElementSibling.value = (+value).toLocaleString("en");
      control.ariaValueText = value;
    } else if (control.selectedIndex < 0) {
      control.value = "";
    }
  }
  document.body.dataset.view = setting("view").value;
  for (const tab of all("nav [data-view]")) tab.ariaPressed = tab.dataset.view === setting("view").value;
  const { now, last } = position();
  $("#back").ariaDisabled = now === 1;
  $("#next").ariaDisabled = now === last;
}

// One request is in flight at a time. A change waits briefly for it, so that a
// drag shows frames; then it is aborted, and its answer can never be shown.
let inFlight = null, queued = null, playing = null;

function set(name, value) {
  setting(name).value = value;
  showSettings();
  if (!inFlight) load();
  else queued ??= setTimeout(load, 300);
}

async function load() {
  clearTimeout(queued);
  queued = null;
  inFlight?.abort();
  const request = inFlight = new AbortController(), query = address();
  let view;
  try {
    view = await (await fetch("view" + query, { signal: request.signal })).json();
  } catch {
    view = { error: document.body.dataset.offline };
  }
  if (request !== inFlight) return;
  inFlight = null;
  $("#error").textContent = view.error;
  $("#result").classList.toggle("stale", view.error !== "");
  if (!view.error) {
    const heading = $("#result h2")?.textContent, revealed = $("#result details")?.open;
    $("#result").innerHTML = view.html;
    if (revealed && heading === $("#result h2").textContent) $("#result details").open = true;
    $("#command").textContent = view.command;
    stepper.rounds = view.rounds;
  }
  showSettings();
  if (queued) load();
  else history.replaceState(null, "", query);
}

function move(by) {
  const { name, now, last } = position();
  if (now + by >= 1 && now + by <= last) set(name, now + by);
  else play(false);
}

function play(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => inFlight || move(1), 700) : null;
  $("#play").textContent = $("#play").dataset[on ? "pause" : "play"];
}

for (const control of all("[data-sets]")) {
  control.oninput = () => set(control.dataset.sets,
    "log" in control.dataset ? +(10 ** control.value).toPrecision(2) : control.value);
}
for (const tab of all("nav [data-view]")) tab.onclick = () => { play(false); set("view", tab.dataset.view); };
$("#seed").onclick = () => set("seed", 1 + Math.floor(Math.random() * 99999));
$("#back").onclick = () => move(-1);
$("#next").onclick = () => move(1);
$("#play").onclick = () => {
  if (!playing && position().now === position().last) set("round", 1);
  play(!playing);
};
$("#language").onclick = (event) => { setting("lang").value = event.target.value; location.search = address(); };
showSettings();
