// Downloads releases into the cache, piece by piece. Three notes there name them: `current` is the one that the service
// worker serves, `next` one that has arrived whole, and `previous` the one to go back to if the current cannot start.

import { unlessStalled } from "./limits.js";
import { BASE, NAME } from "./site.js";

const AT_ONCE = 4;
const STALLED_MS = 30000;
const LARGEST_FILE = 20e6; // bytes

const patiently = (work) => unlessStalled(work, LARGEST_FILE);
const cache = () => patiently(caches.open(NAME));
const address = (name) => `${BASE}kept/${name}`;
const keptNames = async () =>
  new Set((await patiently((await cache()).keys())).map(({ url }) => url.slice(address("").length)));

export const noted = async (name) => (await patiently((await cache()).match(address(name))))?.json();

export async function note(name, release) {
  const store = await cache();
  await patiently(
    release ? store.put(address(name), new Response(JSON.stringify(release))) : store.delete(address(name)),
  );
}

/** The release that the host has now. */
export const latest = async () => JSON.parse(await (await download("release.json")).text());

/** Fetches what the cache lacks of one stage of a release, or of all. `onProgress` gets a fraction. */
export async function fetchFiles(release, stage, onProgress = () => {}) {
  const [store, have] = await Promise.all([cache(), keptNames()]);
  const files = Object.values(release.files).filter((file) => !stage || file.stage === stage);
  const lacking = files.filter((file) => !have.has(file.hash));
  const queue = lacking.flatMap((file) => file.pieces).filter((piece) => !have.has(piece.hash));
  const sizeOf = (pieces) => pieces.reduce((sum, piece) => sum + piece.size, 0);
  const whole = sizeOf(files.flatMap((file) => file.pieces));
  let left = sizeOf(queue);

  async function fetchPieces() {
    while (queue.length) {
      const { hash } = queue.shift();
      const piece = await download(`pieces/${hash}.bin`, (bytes) => onProgress(1 - (left -= bytes) / whole));
      if ((await digest(piece)) !== hash) throw new Error(`Piece ${hash} arrived damaged.`);
      await patiently(store.put(address(hash), new Response(piece)));
    }
  }

  const failed = (await Promise.allSettled(Array.from({ length: AT_ONCE }, fetchPieces))).find(({ reason }) => reason);
  if (failed) throw failed.reason;
  for (const file of lacking) await patiently(assemble(store, file));
  await patiently(Promise.all(lacking.flatMap((file) => file.pieces).map(({ hash }) => store.delete(address(hash)))));
}

async function assemble(store, { hash, type, pieces }) {
  const unpacked = pieces.map(async (piece) => {
    const { body } = await store.match(address(piece.hash));
    return new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  });
  await store.put(
    address(hash),
    new Response(new Blob(await Promise.all(unpacked)), { headers: { "Content-Type": type } }),
  );
}

/** A slow download may take as long as it likes. One that has stopped is given up. */
async function download(path, onBytes = () => {}) {
  const stalled = new AbortController();
  let timer = setTimeout(() => stalled.abort(), STALLED_MS);
  try {
    const response = await fetch(BASE + path, { cache: "no-store", signal: stalled.signal });
    if (!response.ok) throw new Error(`${path} got ${response.status}.`);
    const [reader, chunks] = [response.body.getReader(), []];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      onBytes(read.value.length);
      clearTimeout(timer);
      timer = setTimeout(() => stalled.abort(), STALLED_MS);
    }
    return new Blob(chunks);
  } finally {
    clearTimeout(timer);
  }
}

async function digest(blob) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()), 0, 16);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Deletes the files and pieces that none of these releases has. */
export async function keepOnly(releases) {
  const files = releases.flatMap((release) => Object.values(release.files));
  const wanted = new Set(files.flatMap((file) => [file, ...file.pieces]).map(({ hash }) => hash));
  const store = await cache();
  for (const name of await keptNames())
    if (/^[0-9a-f]{32}$/.test(name) && !wanted.has(name)) await patiently(store.delete(address(name)));
}
