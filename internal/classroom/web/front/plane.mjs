// Two handles lie over the plane: the car's scenario, and the proposal. Both move
// by mouse, finger or arrow keys.
import * as address from "./address.mjs";

const board = document.getElementById("board");
const rounded = (value) => Number(value.toPrecision(4));

const car = {
  element: document.getElementById("car-handle"),
  parameters: ({ gap, speed }) => ({ gap: rounded(gap), speed: rounded(speed) }),
};
const proposal = {
  element: document.getElementById("proposal-handle"),
  // The handle stands at the proposal's mean gap, and the centre of its speeds.
  parameters({ gap, speed }, { x }) {
    // At home there is no bias, and the slider leads to the usual proposal again.
    if (rounded(gap) === rounded(this.home.gap) && speed === 0) return { "bias-gap-scale": "", "bias-speed-mean": "", bias: 0 };
    return { "bias-gap-scale": rounded(Math.max(gap - x[0], (x[1] - x[0]) / 100)), "bias-speed-mean": rounded(speed), bias: "" };
  },
};

// frame gives the ends of the axes, and where they are on the screen.
function frame() {
  const element = board.querySelector(".frame");
  const ends = (text) => text.split(" ").map(Number);
  return element && { x: ends(element.dataset.x), y: ends(element.dataset.y), box: element.getBoundingClientRect() };
}

const share = (value, [from, to]) => Math.min(Math.max((value - from) / (to - from), 0), 1);
const along = (part, [from, to]) => from + Math.min(Math.max(part, 0), 1) * (to - from);

function place() {
  const axes = frame(), origin = board.getBoundingClientRect();
  for (const { element, at } of [car, proposal]) {
    element.hidden = !axes || !at;
    if (element.hidden) continue;
    element.style.left = axes.box.left - origin.left + share(at.gap, axes.x) * axes.box.width + "px";
    element.style.top = axes.box.bottom - origin.top - share(at.speed, axes.y) * axes.box.height + "px";
  }
}

// move takes shares of the frame's width and height.
function move(handle, across, up) {
  const axes = frame();
  handle.at = { gap: along(across, axes.x), speed: along(up, axes.y) };
  address.preview(handle.parameters(handle.at, axes));
  place();
}

// moveTo lets a handle snap to its home, which is hard to hit exactly.
function moveTo(handle, { clientX, clientY }) {
  const { box, x, y } = frame(), near = 0.025;
  const place = [(clientX - box.left) / box.width, Math.max((box.bottom - clientY) / box.height, 0)];
  const home = handle.home && [share(handle.home.gap, x), share(handle.home.speed, y)];
  move(handle, ...(home && Math.hypot(place[0] - home[0], place[1] - home[1]) < near ? home : place));
}

let dragged = null;
let press = null; // where a handle was pressed, until that turns into a drag
const slip = 4; // px that a finger may move in a tap

// show takes the handles' places from a view, unless that is already out of date.
export function show(handles, current) {
  if (handles) proposal.home = handles.traffic;
  for (const [handle, given] of [[car, handles?.car], [proposal, handles?.proposal]]) {
    if (given) handle.element.setAttribute("aria-label", given.label);
    if (given && current && handle !== dragged) handle.at = given;
  }
  place();
}

for (const handle of [car, proposal]) {
  const { element } = handle;
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    dragged = handle;
    press = event;
  };
  element.onpointermove = (event) => {
    if (dragged !== handle || press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < slip) return;
    press = null;
    moveTo(handle, event);
  };
  // A tap picks a scenario, also where a handle covers the plane.
  element.onpointerup = (event) => { if (dragged === handle && press) moveTo(car, event); };
  element.onlostpointercapture = () => { dragged = null; address.keep(); };
  element.onkeyup = ({ key }) => { if (key.startsWith("Arrow")) address.keep(element.id); };
  element.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step) return;
    event.preventDefault();
    const axes = frame();
    move(handle, share(handle.at.gap, axes.x) + step[0] / 50, share(handle.at.speed, axes.y) + step[1] / 30);
  };
}

// The picture may be replaced between press and release, so its holder listens.
document.getElementById("plane").onclick = (event) => {
  if (!frame() || event.clientY > frame().box.bottom + 10) return;
  moveTo(car, event);
  address.keep();
  car.element.focus({ preventScroll: true });
};

new ResizeObserver(place).observe(board);
