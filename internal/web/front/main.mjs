// The page: the address says what to show, and the program makes every number,
// word and picture. This module only connects the others.
import * as address from "address";
import * as car from "car";
import * as controls from "controls";
import * as plane from "plane";
import * as slots from "slots";
import * as stepper from "stepper";
import { lanes } from "engine";
import { Loader } from "loader";

const { body } = document, offline = document.getElementById("offline");
let scenario = null; // that the car last played

const loader = new Loader(await lanes(), {
  waiting() {
    body.ariaBusy = true;
    slots.dim();
    stepper.waiting();
  },

  show(view, current) {
    document.documentElement.lang = view.language;
    document.title = document.querySelector("h1").textContent = view.title;
    offline.textContent = view.offline;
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
  },

  done() {
    body.ariaBusy = false;
    slots.undim();
  },

  lost(whether) {
    offline.hidden = !whether;
  },
});

address.listen(() => {
  loader.follow();
  controls.show();
  stepper.show();
});
loader.follow();
