// Sliders, menus and buttons write to the address, and show what it holds.
import * as address from "./address.mjs";

const panel = document.getElementById("controls");

// valueOf is the value that the view uses, which may have a limit of its own.
function valueOf({ dataset }, name) {
  const value = address.get(name) ?? dataset.usual;
  return Number(value) > Number(dataset.most) ? dataset.most : value;
}

export function show() {
  for (const control of panel.querySelectorAll("[name]")) {
    const value = valueOf(control, control.name);
    if (control.type === "range" && value === "") control.value = control.max;
    else control.value = control.dataset.log === "true" ? Math.log10(value) : value;
    if (control.type === "range") control.setAttribute("aria-valuetext", value);
    else if (control.selectedIndex < 0) control.value = "";
  }
  panel.querySelector("#no-limit")?.toggleAttribute("hidden", !address.get("limit"));
  for (const output of panel.querySelectorAll("[data-shows]")) {
    const value = valueOf(output, output.dataset.shows);
    const { style } = output.dataset;
    output.value = value === "" ? "–" : style ? Number(value).toLocaleString("en", { style, maximumSignificantDigits: 7 }) : value;
  }
}

panel.addEventListener("input", ({ target }) => {
  const value = target.dataset.log === "true" ? Number((10 ** target.value).toPrecision(2)) : target.value;
  // A limit is in the units of its problem, and a new one is judged by the last round.
  const outdated = { problem: { limit: "" }, limit: { round: "" } }[target.name];
  address.preview({ [target.name]: value, ...outdated });
});

panel.addEventListener("change", ({ target }) => address.keep(target.type === "range" && target.id));

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.id === "seed") address.go({ seed: 1 + Math.floor(Math.random() * 99999), draw: "" });
  if (button?.dataset.sets) address.go(Object.fromEntries(new URLSearchParams(button.dataset.sets)));
});

// On a narrow screen the panel lies over the bottom of the page, which must make room.
new ResizeObserver(() => document.body.style.setProperty("--panel", panel.offsetHeight + "px")).observe(panel);
