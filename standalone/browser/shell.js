// The page that stays open. It fetches the app, runs it in a worker, and answers what the service worker passes on.

import { askBackend, closeBackend, restBackend, startBackend } from "./backend.js";
import { saveLinked } from "./files.js";
import { closePages, hasRested, openPages, showLastTotals } from "./frame.js";
import { unlessStalled, within } from "./limits.js";
import { fetchFiles, latest, note, noted } from "./releases.js";
import { BASE, NAME } from "./site.js";
import { applyUpdate, confirmStart, fetchRemedy, fetchUpdate, goBack, waitingUpdate } from "./updates.js";

const RETRY_MS = 5000;
const UPDATE_CHECK_MS = 60 * 60 * 1000;
const CONTROL_SECONDS = 60; // for the service worker, which a first visit fetches beside the app
const READING = /\/(photo|frames|v1\/read|teach\/[^/]+(\/pile)?)$/; // the addresses at which a POST may need the networks

const root = document.documentElement;
const opened = Date.now() + Math.random();
let release;
let resting = false; // another tab has taken over, or this one has failed
let readerFiles; // resolves to whether the latest try has brought them all
let storage = {};

const show = (state) => resting || (root.dataset.state = state);
const never = new Promise(() => {}); // for a page that is about to be loaded again
const isFull = (error) => error.name === "QuotaExceededError";

function pause(ms) {
  return new Promise((resume) => {
    setTimeout(resume, ms);
    addEventListener("online", resume, { once: true });
  });
}

function showProgress(name, fraction) {
  for (const bar of document.querySelectorAll(`progress[data-of=${name}]`)) bar.value = fraction;
}

function rest(state) {
  show(state);
  resting = true;
  closePages();
  closeBackend();
}

function fail(error) {
  if (resting) return;
  console.error(error);
  document.getElementById("cause").textContent = error.message.trim().split("\n").at(-1);
  rest(
    { Superseded: "elsewhere", CompileError: "unable", SecurityError: "unable", Stalled: "stalled" }[error.name] ??
      "failed",
  );
}

/** The release to run, with all that it needs but the reader. A download is tried until it is through. */
async function install() {
  const current = await noted("current");
  for (let wanted = current; ; wanted = null) {
    try {
      wanted ??= await latest();
      await fetchFiles(wanted, "app", (fraction) => {
        show("fetching");
        showProgress("app", fraction);
      });
      if (wanted.version !== current?.version) await note("current", wanted);
      return wanted;
    } catch (error) {
      if (error.name === "Stalled") throw error;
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
  [release] = await Promise.all([
    install(),
    within(takeControl(), CONTROL_SECONDS, "Silent", "The service worker did not start."),
  ]);
  if (release.version !== root.dataset.version) {
    location.reload();
    return never;
  }
  if (hasRested() && (await waitingUpdate(release))) return applyUpdate(release).then(() => never);
  if (resting) throw new Error("Another tab has taken over.");
  show("starting");
  try {
    await Promise.all([startBackend(), measureStorage()]);
  } catch (error) {
    if (resting || ["Superseded", "Stalled"].includes(error.name)) throw error; // no fault of the release
    if (await goBack(release)) return never;
    fetchRemedy(release).catch(() => {});
    throw error;
  }
  await confirmStart();
  performance.mark("started");
  keepFetching();
  openPages((page) => {
    page.addEventListener("click", saveLinked);
    makeRoomForCamera(page);
    show("running");
  });
}

/** Android ends the largest pages while its camera app is open. Without Python, this one is small. */
function makeRoomForCamera(page) {
  let isAsked = false;
  page.addEventListener("click", ({ target }) => (isAsked = target.matches("input[capture]")));
  page.addEventListener("visibilitychange", () => {
    if (!isAsked) return;
    isAsked = page.hidden;
    (page.hidden ? restBackend() : startBackend()).catch(fail);
  });
}

/** Says whether it is all here. */
async function fetchReader() {
  const { dataset } = root;
  try {
    await fetchFiles(release, "reader", (fraction) => {
      dataset.reader = "fetching";
      showProgress("reader", fraction);
    });
    dataset.reader = (dataset.reader ?? "here") === "here" ? "here" : "arrived";
    return true;
  } catch (error) {
    dataset.reader = isFull(error) ? "full" : "interrupted";
    return false;
  }
}

/** The reader, and after that any update. */
async function keepFetching() {
  while (!resting) {
    readerFiles = fetchReader();
    const whole = await readerFiles;
    const ready = await fetchUpdate(release).catch(() => waitingUpdate(release));
    root.toggleAttribute("data-update", Boolean(ready));
    await pause(whole ? UPDATE_CHECK_MS : RETRY_MS);
  }
}

async function measureStorage() {
  const asked = [navigator.storage?.persisted?.(), navigator.storage?.estimate?.()];
  const [lasting, { usage, quota } = {}] = await unlessStalled(Promise.all(asked)).catch(() => []);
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
  const request = { ...asked, languages: navigator.languages.join(), storage };
  const wantsReader = request.method === "POST" && READING.test(new URL(request.url).pathname);
  request.reads = wantsReader && (await readerFiles);
  if (wantsReader && !request.reads) request.trouble = "reader-absent";
  const { wrote, ...response } = await askBackend(request);
  if (wrote && request.method !== "GET") afterWriting();
  return response;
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
