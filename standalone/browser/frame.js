// The frame that shows the app's pages, so that Python outlives each of them. It remembers where the player was.

import { BASE } from "./site.js";

const HOME = `${BASE}app/`;
const RESTED_MS = 12 * 60 * 60 * 1000; // after this long, the evening is over

const root = document.documentElement;
const frame = document.querySelector("iframe");

/** Reads or writes a note of this site's, if the browser allows it. */
function memo(name, value) {
  const key = `${name} ${new URL(BASE).pathname}`;
  try {
    if (value === undefined) return JSON.parse(localStorage.getItem(key));
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The app works without them.
  }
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
  frame.contentWindow.location.replace(asked || (hasRested() ? HOME : memo("place").url));
}

export const closePages = () => frame.remove();
