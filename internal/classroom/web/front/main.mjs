// The page: the address says what to show, and the program makes every number,
// word and picture. This module only connects the others.
import * as address from "./address.mjs";
import * as car from "./car.mjs";
import * as controls from "./controls.mjs";
import * as engine from "./engine.mjs";
import * as loader from "./loader.mjs";
import * as plane from "./plane.mjs";
import * as slide from "./slide.mjs";
import * as slots from "./slots.mjs";
import * as stepper from "./stepper.mjs";

const { body } = document, offline = document.getElementById("offline"), starting = document.getElementById("starting");
let scenario = null; // that the car last played

const screen = {
  notice(markup) {
    slots.fill("notice", markup);
  },

  waiting() {
    body.ariaBusy = true;
    slots.dim();
    stepper.waiting();
  },

  show(view, current) {
    document.documentElement.lang = view.language;
    document.title = document.querySelector("h1").textContent = view.title;
    offline.textContent = view.offline;
    starting.hidden = true;
    if (body.dataset.tab !== view.tab) {
      body.dataset.tab = view.tab;
      slots.clear();
      stepper.forget();
    }
    for (const { id, html } of view.slots) slots.fill(id, html);
    if (view.stepper && current) stepper.arrived(view.stepper);
    const path = document.querySelector("#car .vehicle")?.dataset.path;
    if (path !== scenario) car.play();
    scenario = path;
    plane.show(view.handles, current);
    controls.show();
    stepper.show();
    if (view.stepper?.name === "step") slide.fit();
  },

  done() {
    body.ariaBusy = false;
    slots.undim();
  },

  lost(whether) {
    offline.hidden = !whether;
  },
};

// A notice is about the first address. It goes with a click, and not with a drag, as the page then moves.
addEventListener("click", ({ target }) => {
  if (!target.closest("#close, #reset, #nav button")) return;
  slots.fill("notice", "");
  slide.fit();
});

function start(lanes) {
  const views = new loader.Loader(lanes, screen);
  address.listen(() => {
    views.follow();
    controls.show();
    stepper.show();
  });
  views.follow();
}

function blocked(cause) {
  const note = document.getElementById("blocked");
  note.hidden = false;
  note.lastElementChild.textContent = cause;
}

// The page does without workers, but not without its styles or the shading of its pictures.
addEventListener("securitypolicyviolation", ({ effectiveDirective, disposition }) => {
  if (disposition === "enforce" && /^(style|img)-src/.test(effectiveDirective)) blocked("Content-Security-Policy: " + effectiveDirective);
});

engine.lanes().then(start, (error) => blocked(error.message));
