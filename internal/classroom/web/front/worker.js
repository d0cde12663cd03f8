
// The worker's first message is the compiled program; each later one is a request.
let started;
// The page hears only of an error that is thrown.
onunhandledrejection = ({ reason }) => { throw reason; };
onmessage = async ({ data }) => {
  if (data.program) {
    const go = new Go();
    started = WebAssembly.instantiate(data.program, go.importObject).then((instance) => {
      go.run(instance).then(() => Promise.reject(new Error("the program has ended")));
    });
    return;
  }
  await started;
  answer(data.query, data.wishes, (view) => postMessage(view));
};
