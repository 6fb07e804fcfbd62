// Calling a worker's functions from the page, and offering them in the worker.

/** Once the worker has failed or is stopped, every call fails. */
export function startWorker(name) {
  const worker = new Worker(new URL(name, import.meta.url), { type: "module", name: String(navigator.maxTouchPoints) });
  const waiting = new Map();
  let calls = 0;
  let ended = null;

  function stop(reason = new Error("The worker was stopped.")) {
    ended = reason;
    worker.terminate();
    for (const { reject } of waiting.values()) reject(reason);
    waiting.clear();
  }

  worker.onerror = ({ message }) => stop(new Error(message ?? `${name} did not load.`));
  worker.onmessage = ({ data: { id, value, error } }) => {
    if (error) return stop(Object.assign(new Error(error.message), { name: error.name }));
    waiting.get(id)?.resolve(value);
    waiting.delete(id);
  };
  const call = (method, ...given) =>
    new Promise((resolve, reject) => {
      if (ended) return reject(ended);
      waiting.set(++calls, { resolve, reject });
      worker.postMessage({ id: calls, method, given });
    });
  return { call, stop };
}

/** The page makes one call at a time. */
export function offer(functions) {
  onmessage = async ({ data: { id, method, given } }) => {
    try {
      postMessage({ id, value: await functions[method](...given) });
    } catch (error) {
      postMessage({ id, error: { name: error?.name, message: String(error?.message ?? error) } });
    }
  };
}
