
// The worker's first message is the compiled program; each later one is a request.
let started;
onmessage = async ({ data }) => {
  if (data.program) {
    const go = new Go();
    started = WebAssembly.instantiate(data.program, go.importObject).then((instance) => { go.run(instance); });
    return;
  }
  await started;
  answer(data.query, data.wishes, (view) => postMessage(view));
};
