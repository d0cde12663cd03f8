// The address holds all that the page shows. Everything else reads it, changes
// it, or listens to it.

let parameters = new URLSearchParams(location.search);
const changed = new Set(); // the names that the page has set
const listeners = [];
let lastSeries;

export const get = (name) => parameters.get(name);
export const listen = (listener) => listeners.push(listener);
const tell = () => listeners.forEach((listener) => listener());

// query is what the view depends on. Whether an answer is revealed is not part of that.
export function query() {
  const asked = new URLSearchParams(parameters);
  asked.delete("answer");
  asked.sort();
  return asked.toString();
}

function set(changes) {
  for (const [name, value] of Object.entries(changes)) {
    value === "" ? parameters.delete(name) : parameters.set(name, value);
    changed.add(name);
  }
}

// write leaves the host's own parameters letter for letter, since they may be signed.
function write(method) {
  const others = location.search.slice(1).split("&").filter((pair) => !changed.has([...new URLSearchParams(pair).keys()][0]));
  const own = new URLSearchParams([...parameters].filter(([name]) => changed.has(name)));
  const search = "?" + [...others, own.toString()].filter(Boolean).join("&");
  if (search === (location.search || "?")) return;
  try {
    history[method](null, "", location.href.split(/[?#]/)[0] + search + location.hash);
  } catch {
    // A frame may have no address of its own. The page then works without one.
  }
}

// preview changes parameters, as a drag does. An empty value takes one out.
export function preview(changes) {
  set(changes);
  tell();
}

// keep makes what is shown a place that Back returns to. Moves of the same
// series, such as the presses of an arrow key, share one place.
export function keep(series) {
  write(series && series === lastSeries ? "replaceState" : "pushState");
  lastSeries = series;
}

export function go(changes, series) {
  preview(changes);
  keep(series);
}

// correct takes the program's own reading of the first address.
export function correct(changes) {
  set(changes);
  write("replaceState");
}

addEventListener("popstate", () => {
  parameters = new URLSearchParams(location.search);
  lastSeries = undefined;
  tell();
});
