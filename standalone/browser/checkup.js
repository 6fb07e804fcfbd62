// The storage page's check of this phone. Its findings are for a bug report, so they are in English. They name no match.

import { within } from "./limits.js";
import { BASE, NAME } from "./site.js";

const SAMPLE_CARDS = ["7D", "AS", "KH", "10C", "3H", "QS"]; // in sample.jpg
const STEP_SECONDS = 30;
const WRITTEN_BYTES = 100_000;
const BLACK = 8; // of 255

const shell = window.top ?? window;
const part = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(`#checkup ${selector}`));
const findings = /** @type {HTMLTextAreaElement} */ (part("textarea"));
const since = (/** @type {number} */ began) => `${Math.round(performance.now() - began)} ms`;
const megabytes = (bytes = 0) => `${Math.round(bytes / 1e6)} MB`;

async function release() {
  const isInstalled = shell.matchMedia("(display-mode: standalone)").matches;
  return `${shell.document.documentElement.dataset.version}, ${isInstalled ? "on the home screen" : "in a tab"}`;
}

async function browser() {
  const lacks = ["share", "wakeLock"].filter((name) => !(name in navigator));
  return [navigator.userAgent, ...lacks.map((name) => `no ${name}`)].join("; ");
}

async function start() {
  const [{ startTime }] = shell.performance.getEntriesByName("started");
  return `ok, ${Math.round(startTime)} ms`;
}

/** Writes to a database of its own, in the way that the app writes. */
async function storage() {
  const began = performance.now();
  const opening = indexedDB.open(`${NAME} check`);
  await new Promise((written, failed) => {
    opening.onerror = () => failed(opening.error);
    opening.onupgradeneeded = () => opening.result.createObjectStore("blocks");
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("blocks", "readwrite", { durability: "strict" });
      transaction.objectStore("blocks").put(new Uint8Array(WRITTEN_BYTES), 0);
      transaction.oncomplete = written;
      transaction.onabort = () => failed(transaction.error);
      opening.result.close();
    };
  }).finally(() => indexedDB.deleteDatabase(`${NAME} check`));
  const [took, room, lasts] = [
    since(began),
    await navigator.storage?.estimate?.(),
    await navigator.storage?.persisted?.(),
  ];
  const used = room ? `${megabytes(room.usage)} of ${megabytes(room.quota)} used` : "room unknown";
  return `ok, a write in ${took}; ${used}; ${lasts ? "kept" : "may be cleared"}`;
}

/** @param {HTMLVideoElement} video */
function isBlack(video) {
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  pen.drawImage(video, 0, 0, 16, 16);
  return pen.getImageData(0, 0, 16, 16).data.every((level, at) => at % 4 === 3 || level <= BLACK);
}

async function camera() {
  const video = /** @type {HTMLVideoElement} */ (part("video"));
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
  try {
    Object.assign(video, { srcObject: stream, hidden: false });
    await within(video.play(), STEP_SECONDS / 6, "Silent", "No picture came.");
    await new Promise((exposed) => setTimeout(exposed, 1000));
    if (isBlack(video)) throw new Error("The picture is black.");
    return `ok, ${video.videoWidth} x ${video.videoHeight}`;
  } finally {
    stream.getTracks().forEach((track) => track.stop());
    Object.assign(video, { srcObject: null, hidden: true });
  }
}

async function sampleRead() {
  const body = new FormData();
  body.append("photo", await (await fetch(`${BASE}reader/sample.jpg`)).blob(), "sample.jpg");
  const began = performance.now();
  const reading = await (await fetch(`${BASE}api/v1/read`, { method: "POST", body })).json();
  if (!reading.cards) throw new Error(reading.detail);
  const read = reading.cards.map((/** @type {{card: string}} */ { card }) => card).sort();
  if (String(read) !== String([...SAMPLE_CARDS].sort())) throw new Error(`It read ${read.join(" ") || "nothing"}.`);
  return `ok, ${read.length} cards in ${since(began)}`;
}

const STEPS = {
  Release: release,
  Browser: browser,
  Start: start,
  Storage: storage,
  Camera: camera,
  "First read": sampleRead, // which may load the networks
  "Second read": sampleRead,
};

/** @param {boolean} isBusy */
function showBusy(isBusy) {
  part("[data-check]").toggleAttribute("disabled", isBusy);
  part("progress").hidden = !isBusy;
  part("[data-copy]").hidden = isBusy;
}

part("[data-check]").addEventListener("click", async () => {
  showBusy(true);
  Object.assign(findings, { value: "", hidden: false });
  for (const [name, step] of Object.entries(STEPS)) {
    const found = await within(step(), STEP_SECONDS, "Silent", "No answer.").catch((error) => `FAILED, ${error}`);
    findings.value += `${name}: ${found}\n`;
  }
  showBusy(false);
});

part("[data-copy]").addEventListener("click", () => {
  const button = part("[data-copy]");
  findings.select(); // where the browser refuses to copy, the player can
  if (document.execCommand("copy")) button.textContent = button.dataset.copied ?? "";
});
