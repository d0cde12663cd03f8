// A lane works out one request at a time: ask(query) promises the view, and
// abandon() rejects the promise that is open. The work is done by the server or,
// if the page carries the program, by a worker. Where a site forbids workers, the page does it itself.

class ServerLane {
  async ask(query) {
    this.request = new AbortController();
    const response = await fetch("view?" + query, { signal: this.request.signal });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }

  abandon() {
    this.request?.abort();
  }
}

class WorkerLane {
  constructor(program, script) {
    Object.assign(this, { program, script });
    this.start();
  }

  start() {
    this.worker = new Worker(this.script);
    this.worker.postMessage({ program: this.program });
  }

  ask(query) {
    return new Promise((resolve, reject) => {
      this.reject = reject;
      this.worker.onerror = () => this.abandon();
      this.worker.onmessage = ({ data }) => {
        this.reject = null;
        data ? resolve(JSON.parse(data)) : reject(new Error("no view"));
      };
      this.worker.postMessage({ query, wishes: navigator.languages.join(",") });
    });
  }

  // A busy worker hears no message, so it is replaced.
  abandon() {
    if (!this.reject) return;
    this.worker.terminate();
    this.start();
    this.reject(new Error("abandoned"));
    this.reject = null;
  }
}

// PageLane holds up the page while it works, but for the pauses that long work makes.
class PageLane {
  open = new Set();

  async ask(query) {
    await new Promise((resolve) => setTimeout(resolve, 20)); // so that the page is drawn first
    let giveUp;
    const view = await new Promise((resolve) => {
      giveUp = answer(query, navigator.languages.join(","), resolve);
      this.open.add(giveUp);
    });
    this.open.delete(giveUp);
    if (!view) throw new Error("no view");
    return JSON.parse(view);
  }

  abandon() {
    this.open.forEach((giveUp) => giveUp());
  }
}

const textOf = (id) => document.getElementById(id).textContent;
const asScript = (...texts) => URL.createObjectURL(new Blob(texts, { type: "text/javascript" }));

// compile fetches nothing, since a site may forbid that.
function compile(base64) {
  const letters = atob(base64), packed = new Uint8Array(letters.length);
  for (let i = 0; i < packed.length; i++) packed[i] = letters.charCodeAt(i);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

function workersRun() {
  const tried = new Promise((resolve, reject) => {
    Object.assign(new Worker(asScript("postMessage(true); close()")), { onmessage: resolve, onerror: reject });
  });
  return tried.then(() => true, () => false);
}

// lanes gives one for the quick part of a view and one for the slow parts.
export async function lanes() {
  if (!document.getElementById("program")) return [new ServerLane(), new ServerLane()];
  const program = await compile(textOf("program"));
  if (await workersRun()) {
    const script = asScript(textOf("go"), textOf("worker"));
    return [new WorkerLane(program, script), new WorkerLane(program, script)];
  }
  const go = new Go();
  go.run(await WebAssembly.instantiate(program, go.importObject));
  return [new PageLane(), new PageLane()];
}
