// The frame that shows the app's pages, so that Python outlives each of them. It remembers where the player was.

import { BASE } from "./site.js";

const HOME = `${BASE}app/`;
const RESTED_MS = 12 * 60 * 60 * 1000; // after this long, the evening is over

const root = document.documentElement;
const frame = Object.assign(document.createElement("iframe"), { name: "pages", title: "Sweepkeeper" });

/** Reads or writes a note of this site's, if the browser allows it. */
function memo(name, value) {
  const key = `${name} ${new URL(BASE).pathname}`;
  try {
    if (value === undefined) return JSON.parse(localStorage.getItem(key));
    localStorage.setItem(key, JSON.stringify(value));
  } catch {}
  return null;
}

export const hasRested = () => !(Date.now() - memo("place")?.at < RESTED_MS);

/** A copy of the last that were on the screen, to look at while Python starts. */
export function showLastTotals() {
  document.getElementById("last-totals").innerHTML = memo("totals")?.html ?? "";
}

function remember() {
  const page = frame.contentDocument;
  if (!page?.URL.startsWith(HOME)) return;
  memo("place", { url: page.URL, at: Date.now() });
  const totals = page.getElementById("totals");
  if (totals) memo("totals", { html: totals.outerHTML, path: page.location.pathname });
}

/** A browser downloads a link's file from the host, not through the service worker. */
async function download(event) {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  const response = await fetch(link.href);
  if (!response.ok) return frame.contentWindow.location.assign(link.href); // which says why
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, name = link.download] = /filename\*=UTF-8''(.+)/.exec(disposition) ?? /filename="?([^";]+)/.exec(disposition) ?? [];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function forgetDeletedTotals() {
  const path = memo("totals")?.path;
  if (path && !frame.contentDocument.querySelector(`a[href="${path}"]`)) memo("totals", null);
}

/** Opens the page that the address asks for, or the one where the player was. `onPage` gets each page's document. */
export function openPages(onPage) {
  frame.onload = () => {
    const page = frame.contentDocument;
    if (!page?.URL.startsWith(HOME)) return;
    const isHome = page.location.pathname === new URL(HOME).pathname;
    root.toggleAttribute("data-home", isHome);
    if (isHome) forgetDeletedTotals();
    document.title = page.title;
    remember();
    if (page.documentElement.lang) memo("language", page.documentElement.lang);
    page.addEventListener("click", download);
    for (const type of ["hashchange", "popstate", "pagehide"]) frame.contentWindow.addEventListener(type, remember);
    const totals = page.getElementById("totals");
    if (totals) new MutationObserver(remember).observe(totals, { subtree: true, childList: true, characterData: true });
    new MutationObserver(remember).observe(page.body, { attributeFilter: ["data-screen"] }); // `pushState` fires no event
    onPage(page);
  };
  document.addEventListener("visibilitychange", remember);
  addEventListener("pagehide", remember);
  const asked = location.hash.startsWith("#app/") && BASE + location.hash.slice(1);
  if (asked) history.replaceState(null, "", BASE);
  frame.src = asked || (hasRested() ? HOME : memo("place").url);
  document.body.append(frame); // only now, or after a reload WebKit would take Back to the frame's first, empty page
}

export const closePages = () => frame.remove();
