// The worker that runs Python, as the page sees it. It holds nothing that is not stored, so it can be replaced at will.

import { within } from "./limits.js";
import { startWorker } from "./workers.js";

const START_SECONDS = 60; // Pyodide says nothing when it cannot start, and never ends
const ANSWER_SECONDS = 120; // teaching a pack takes longest

/** @typedef {{method: string, url: string, reads: boolean, trouble?: string}} Request */

/** @type {ReturnType<typeof startWorker> | null} */
let worker = null;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let isClosed = false;

/** Each has ended before the next begins. @type {<T>(work: () => T | Promise<T>) => Promise<T>} */
function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

function stop() {
  worker?.stop();
  worker = null;
}

async function running() {
  if (isClosed) throw new Error("Another tab has taken over.");
  if (worker) return worker;
  const started = (worker = startWorker("app-worker.js"));
  await within(started.call("start"), START_SECONDS, "Silent", "Python did not start.");
  return started;
}

/** @param {Request} request */
async function ask(request) {
  const answered = (await running()).call("answer", request);
  return within(answered, ANSWER_SECONDS, "Silent", "Python did not answer.");
}

export const startBackend = () => inTurn(running);

/** If Python dies or hangs while it reads cards, a new one says so. @param {Request} request */
export const askBackend = (request) =>
  inTurn(async () => {
    try {
      return await ask(request);
    } catch (/** @type {any} */ error) {
      if (!request.reads || ["Superseded", "Stalled"].includes(error.name)) throw error;
      console.warn(error);
      stop();
      return ask({ ...request, reads: false, trouble: "reader-stopped" });
    }
  });

/** Gives its memory back, until the next request. */
export const restBackend = () => inTurn(stop);

export function closeBackend() {
  isClosed = true;
  stop();
}
