// Runs the Flask app, with its reader. No answer leaves here before what its request wrote is stored.

import { startCodecs } from "./codecs.js";
import { startKernels } from "./kernels.js";
import { bytesOf, startPython, taken, unpack } from "./python.js";
import { BASE } from "./site.js";
import { lastingFolder, load } from "./storage.js";
import { offer } from "./workers.js";

const FOLDER = "/lasting";
const LARGE_BODY = 200000; // bytes: more than a viewfinder's frame

let pyodide;
let codecs;
let server;
let storage;
let hasReader = false;
let isWarm = false;

async function start() {
  let files, kernels;
  [pyodide, files, kernels, codecs] = await Promise.all([
    startPython(["python/libraries.tar", "python/app.tar"]),
    load(),
    bytesOf("reader/kernels.wasm").then(startKernels),
    startCodecs(),
  ]);
  pyodide.registerJsModule("browser", { kernels, codecs });
  storage = lastingFolder(pyodide.FS, FOLDER, files);
  pyodide.runPython("import gc; gc.disable()"); // nearly all that a start makes is kept
  server = pyodide
    .pyimport("sweepkeeper.standalone.phone.server")
    .Server(pyodide.pyimport("sweepkeeper.app").create_app, FOLDER, BASE);
  pyodide.runPython("gc.freeze(); gc.enable()");
}

/** Python cannot wait for the browser, so what it will need to read cards is made ready first. */
async function prepareToRead({ url, headers, body }) {
  if (!hasReader) {
    unpack(pyodide.FS, await bytesOf("reader/weights.tar"));
    pyodide.runPython("import sweepkeeper.vision.reader; gc.freeze()"); // so that collecting after each photo is quick
    hasReader = true;
  }
  if (new URL(url).pathname.endsWith("/frames")) return warmUp(); // small JPEGs, which Python decodes as it goes
  const form = await new Response(body, { headers }).formData().catch(() => null);
  if (form?.get("photo") instanceof Blob) await codecs.openPhoto(form.get("photo"));
}

/** The viewfinder asks once as it opens. The networks are loaded then, or its first cards would wait for them. */
async function warmUp() {
  if (isWarm) return;
  isWarm = true;
  server.warm_up(await bytesOf("reader/sample.jpg"));
}

/** Says whether anything was written, or gives null if it could not be. */
async function stored() {
  try {
    return await storage.save();
  } catch (error) {
    if (["Superseded", "Stalled"].includes(error.name)) throw error;
    console.warn(error);
    return null;
  }
}

function respond(request) {
  const given = pyodide.toPy(request);
  try {
    return taken(server.respond(given));
  } finally {
    given.destroy();
    codecs.closePhoto();
    if (request.body.length > LARGE_BODY) pyodide.runPython("gc.collect()"); // its copies lie in cycles
  }
}

async function answer(request) {
  if (request.reads) await prepareToRead(request);
  const answered = respond(request);
  const wrote = await stored();
  if (wrote !== null || request.method === "GET") return { ...answered, wrote }; // a GET changes only cookies
  server.take_back();
  await storage.revert();
  return respond({ ...request, trouble: "full" });
}

offer({ start, answer });
