// The page that stays open. It fetches the app, runs it in workers, and answers what the service worker passes on.

import { closePages, hasRested, openPages, showLastTotals } from "./frame.js";
import { fetchFiles, latest, note, noted } from "./releases.js";
import { BASE, NAME } from "./site.js";
import { applyUpdate, confirmStart, fetchRemedy, fetchUpdate, goBack, waitingUpdate } from "./updates.js";
import { startWorker } from "./workers.js";

const RETRY_MS = 5000;
const UPDATE_CHECK_MS = 60 * 60 * 1000;

const root = document.documentElement;
const opened = Date.now() + Math.random();
let release;
let app;
let resting = false; // another tab has taken over, or this one has failed
let readerFiles; // resolves to whether the latest try has brought them all
let reader = null;
let storage = {};

const show = (state) => resting || (root.dataset.state = state);
const pause = (ms) => new Promise((resume) => (setTimeout(resume, ms), addEventListener("online", resume, { once: true })));
const isFull = (error) => error.name === "QuotaExceededError";

function showProgress(name, fraction) {
  for (const bar of document.querySelectorAll(`progress[data-of=${name}]`)) bar.value = fraction;
}

function rest(state) {
  show(state);
  resting = true;
  closePages();
  app?.stop();
  reader?.stop();
}

function fail(error) {
  if (resting) return;
  console.error(error);
  document.getElementById("cause").textContent = error.message.trim().split("\n").at(-1);
  rest({ Superseded: "elsewhere", CompileError: "unable", SecurityError: "unable" }[error.name] ?? "failed");
}

/** The release to run, with all that it needs but the reader. A download is tried until it is through. */
async function install() {
  const current = await noted("current");
  for (let wanted = current; ; wanted = null) {
    try {
      wanted ??= await latest();
      await fetchFiles(wanted, "app", (fraction) => (show("fetching"), showProgress("app", fraction)));
      if (wanted.version !== current?.version) await note("current", wanted);
      return wanted;
    } catch (error) {
      show(isFull(error) ? "full" : "interrupted");
      await pause(RETRY_MS);
    }
  }
}

async function takeControl() {
  const { serviceWorker } = navigator;
  if (!serviceWorker.controller?.scriptURL.startsWith(BASE)) {
    const controlled = new Promise((resolve) => (serviceWorker.oncontrollerchange = resolve));
    const registration = await serviceWorker.register(`${BASE}service-worker.js`);
    registration.active?.postMessage("keeper");
    await controlled;
  }
  serviceWorker.controller.postMessage("keeper");
}

async function start() {
  showLastTotals();
  [release] = await Promise.all([install(), takeControl()]);
  if (release.version !== root.dataset.version) return location.reload(), new Promise(() => {});
  if (hasRested() && (await waitingUpdate(release))) return applyUpdate(release), new Promise(() => {});
  if (resting) throw new Error("Another tab has taken over.");
  show("starting");
  app = startWorker("app-worker.js");
  try {
    await Promise.all([app.call("start"), measureStorage()]);
  } catch (error) {
    if (resting || error.name === "Superseded") throw error;
    if (await goBack(release)) await new Promise(() => {});
    fetchRemedy(release).catch(() => {});
    throw error;
  }
  await confirmStart();
  keepFetching();
  openPages((page) => {
    show("running");
    const camera = page.querySelector("label:has([type=file][accept^=image])");
    const shown = () => camera?.getClientRects().length && readerFiles.then((whole) => whole && startReader());
    new MutationObserver(shown).observe(page.body, { attributeFilter: ["data-flags"] });
    shown();
  });
}

/** The reader, and after that any update. */
async function keepFetching() {
  while (!resting) {
    readerFiles = fetchFiles(release, "reader", (fraction) => ((root.dataset.reader = "fetching"), showProgress("reader", fraction))).then(
      () => ((root.dataset.reader = (root.dataset.reader ?? "here") === "here" ? "here" : "arrived"), true),
      (error) => ((root.dataset.reader = isFull(error) ? "full" : "interrupted"), false),
    );
    const whole = await readerFiles;
    const ready = await fetchUpdate(release).catch(() => waitingUpdate(release));
    root.toggleAttribute("data-update", Boolean(ready));
    await pause(whole ? UPDATE_CHECK_MS : RETRY_MS);
  }
}

function startReader() {
  if (reader || resting) return;
  const started = (reader = startWorker("reader-worker.js"));
  started.call("start").catch(() => reader === started && (reader = null));
}

/** Gives the job's outcome, or a word for why there is none. A reader that has failed is started afresh for the next. */
async function read(job) {
  if (!(await readerFiles)) return "absent";
  startReader();
  try {
    return await reader.call("work", job);
  } catch (error) {
    console.error(error);
    reader = null;
    return "failed";
  }
}

async function measureStorage() {
  const [lasting, { usage, quota } = {}] = await Promise.all([navigator.storage?.persisted?.(), navigator.storage?.estimate?.()]);
  storage = { lasting: Boolean(lasting), free: quota ? Math.max(1, quota - usage) : 0 };
}

let askedToKeep = false;

/** Not before there is something to lose, as some browsers put the question to the player. */
async function afterWriting() {
  if (!askedToKeep) navigator.storage?.persist?.().then(measureStorage);
  askedToKeep = true;
  await measureStorage();
}

async function answer(asked) {
  await started;
  const request = { ...asked, languages: navigator.languages.join(), storage, outcomes: [] };
  for (;;) {
    const { job, ...response } = await app.call("answer", request);
    if (!job && request.method !== "GET") afterWriting();
    if (!job) return response;
    request.outcomes.push(await read(job));
  }
}

navigator.serviceWorker.onmessage = async ({ data: request, ports: [port] }) => {
  if (request) port.postMessage(resting ? null : await answer(request).catch(fail));
  else if (!resting) port.postMessage("here");
};

// The newest tab takes over. It cannot be the oldest that answers for all, since a phone freezes tabs that are out of sight.
const tabs = new BroadcastChannel(NAME);
tabs.onmessage = ({ data }) => data > opened && rest("elsewhere");
tabs.postMessage(opened);

addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("click", ({ target }) => {
  if (target.closest("[data-reload]")) location.reload();
  if (target.closest("[data-apply-update]")) release ? applyUpdate(release) : location.reload();
});

const started = start();
started.catch(fail);
