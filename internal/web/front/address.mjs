// The address holds all that the page shows. Everything else reads it, changes
// it, or listens to it.

let parameters = new URLSearchParams(location.search);
const listeners = [];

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

// preview changes parameters, as a drag does. An empty value takes one out.
export function preview(changes) {
  for (const [name, value] of Object.entries(changes)) {
    value === "" ? parameters.delete(name) : parameters.set(name, value);
  }
  tell();
}

// keep makes what is shown a place that Back returns to.
export function keep() {
  if ("?" + parameters !== (location.search || "?")) history.pushState(null, "", "?" + parameters);
}

export function go(changes) {
  preview(changes);
  keep();
}

// tidy takes the program's own reading of the address, which drops what it could not use.
export function tidy(address) {
  const answer = get("answer");
  parameters = new URLSearchParams(address);
  if (answer) parameters.set("answer", answer);
  history.replaceState(null, "", "?" + parameters);
}

addEventListener("popstate", () => {
  parameters = new URLSearchParams(location.search);
  tell();
});
