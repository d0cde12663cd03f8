// Slots take the markup of a view. A result is dimmed from the moment that the
// address changes until its own answer is there.

const shown = new Map();

export function dim() {
  for (const slot of document.querySelectorAll(".result")) slot.classList.add("stale");
}

export function undim() {
  for (const slot of document.querySelectorAll(".stale")) slot.classList.remove("stale");
}

// fill leaves alone a slot whose markup is the same, and reports whether it was not.
export function fill(id, html) {
  const slot = document.getElementById(id);
  slot.classList.remove("stale");
  if (shown.get(id) === html) return false;
  shown.set(id, html);
  const focused = slot.contains(document.activeElement) ? document.activeElement.id : "";
  slot.innerHTML = html;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  return true;
}

// clear empties what belongs to one tab.
export function clear() {
  for (const id of ["intro", "question", "verdict", "status", "plane", "car", "notes", "body", "more", "command", "controls"]) fill(id, "");
}
