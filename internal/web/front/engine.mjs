// A lane works out one request at a time: ask(query) promises the view, and
// abandon() rejects the promise that is open. The work is done by the server or,
// if the page carries the program, by a worker.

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

async function compile(base64) {
  const packed = await fetch("data:application/gzip;base64," + base64);
  const unpacked = packed.body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

// lanes gives one for the quick part of a view and one for the slow parts.
export async function lanes() {
  const carried = document.getElementById("program");
  if (!carried) return [new ServerLane(), new ServerLane()];
  const program = await compile(carried.textContent);
  const script = URL.createObjectURL(new Blob([document.getElementById("worker").textContent], { type: "text/javascript" }));
  return [new WorkerLane(program, script), new WorkerLane(program, script)];
}
