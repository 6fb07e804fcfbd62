// Answers every request under the site's path: a release's files from the cache, and the app's by asking the tab that
// runs Python. A browser replaces this file when it likes, so it must work with every release: it holds no version.

const BASE = registration.scope;
const CACHE = `sweepkeeper ${BASE}`;
const ASK_AROUND_MS = 5000;
const SMALL_BYTES = 200000;

let release = null;
let keeper = null; // the id of the tab that runs Python
const small = new Map(); // by hash. Each page asks for a dozen of these, and the cache takes milliseconds for each

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => {
  keeper = event.source.id;
  event.waitUntil(clients.claim()); // a forced reload goes round the service worker
});
addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(BASE)) event.respondWith(answer(event.request));
});

async function answer(request) {
  const address = request.url.slice(BASE.length).replace(/#.*/, "");
  const path = address.replace(/\?.*/, "") || "index.html";
  if (!release || path === "index.html") release = await (await kept("current"))?.json();
  const file = release?.files[address] ?? release?.files[path];
  if (file) {
    const found = await fileOf(file);
    if (!found) return fetch(request);
    return address.includes("?v=") ? lasting(found) : found;
  }
  if (!/^(app|api)\//.test(path) || (!release && path.startsWith("app/static/"))) return fetch(request);
  if (request.destination === "document") return Response.redirect(`${BASE}#${request.url.slice(BASE.length)}`);
  return fromPython(request);
}

const kept = (name) => caches.match(`${BASE}kept/${name}`, { cacheName: CACHE });

/** A drawing's address holds its checksum. Told so, the browser need not parse it again for each page. */
const lasting = ({ body, headers }) =>
  new Response(body, { headers: [...headers, ["Cache-Control", "max-age=31536000"]] });

async function fileOf({ hash, pieces }) {
  if (pieces.length > 1 || pieces[0]?.size > SMALL_BYTES) return kept(hash);
  if (!small.has(hash)) {
    const found = await kept(hash);
    if (!found) return null;
    small.set(hash, { headers: found.headers, bytes: await found.arrayBuffer() });
  }
  const { bytes, headers } = small.get(hash);
  return new Response(bytes, { headers });
}

async function fromPython(request) {
  const { method, url } = request;
  const asked = { method, url, headers: [...request.headers], body: new Uint8Array(await request.arrayBuffer()) };
  const tab = (keeper && (await clients.get(keeper))) || (await findKeeper());
  const answered = tab && (await ask(tab, asked, [asked.body.buffer]));
  if (!answered) {
    keeper = null;
    return Response.error();
  }
  const { status, body } = answered;
  const headers = new Headers(answered.headers);
  if ([301, 302, 303, 307, 308].includes(status))
    return Response.redirect(new URL(headers.get("Location"), url), status);
  return new Response([204, 304].includes(status) ? null : body, { status, headers });
}

/** A service worker is stopped when it is idle, and forgets. */
async function findKeeper() {
  const tabs = (await clients.matchAll()).filter((client) => client.frameType !== "nested");
  const offers = tabs.map((tab) => ask(tab, null).then(() => tab));
  const tab = await Promise.race([...offers, new Promise((none) => setTimeout(none, ASK_AROUND_MS))]);
  keeper = tab?.id;
  return tab;
}

function ask(tab, message, transfer = []) {
  const { port1, port2 } = new MessageChannel();
  tab.postMessage(message, [port2, ...transfer]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}
