// The memory holds what the address does not: guesses, and where each tab was left.
// It outlasts a reload, unless the page's frame has no storage.

let kept = {};
try {
  kept = JSON.parse(sessionStorage.brakerisk ?? "{}");
} catch {}

export const get = (name) => kept[name];

export function set(name, value) {
  kept[name] = value;
  try {
    sessionStorage.brakerisk = JSON.stringify(kept);
  } catch {}
}
