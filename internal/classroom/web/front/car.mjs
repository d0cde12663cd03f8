// play moves the car through the places that its view lists, in real time up to a limit.
const longest = 4000; // ms

export function play() {
  const vehicle = document.querySelector("#car .vehicle");
  if (!vehicle || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const frames = vehicle.dataset.path.split(" ").map((x) => ({ transform: `translateX(${x}px)` }));
  vehicle.animate(frames, Math.min(1000 * vehicle.dataset.seconds, longest));
}

document.getElementById("car").onclick = play;
