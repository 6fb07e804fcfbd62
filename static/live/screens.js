// Which screen of a page is shown. Each that led to it has its place in the browser's history, so Back retraces them.

import { one } from "./dom.js";

/** An address that differs only in its hash would not be loaded by itself. @param {string} url */
function load(url) {
  if (url.split("#")[0] !== location.pathname + location.search) return location.replace(url);
  history.replaceState(null, "", url);
  location.reload();
}

export class Screens {
  /** @type {string[]} */
  trail = history.state?.trail ?? [location.hash.slice(1)];
  depth = this.trail.length; // of the history, which takes a moment to go back
  goingBack = false;
  /** @type {string | null} */
  leavingFor = null;

  /** @param {() => void} changed @param {() => void} arrived At an address that was not made here. */
  constructor(changed, arrived) {
    this.changed = changed;
    addEventListener("popstate", () => {
      const trail = history.state?.trail ?? [location.hash.slice(1)];
      this.depth = trail.length;
      if (!this.goingBack) this.trail = trail;
      this.goingBack = false;
      if (history.state?.trail) this.show(this.trail);
      else arrived();
    });
  }

  get current() {
    return this.trail[this.trail.length - 1];
  }

  /** Back to the screen if it led here, and otherwise on to it. @param {string} screen */
  open(screen) {
    const at = this.trail.indexOf(screen);
    this.show(at < 0 ? [...this.trail, screen] : this.trail.slice(0, at + 1));
  }

  /** In place of the present screen. @param {string} screen */
  replace(screen) {
    const before = this.trail.slice(0, -1);
    this.show([...(before.includes(screen) ? before.slice(0, before.indexOf(screen)) : before), screen]);
  }

  /** Back will not come to these screens again. @param {string} url */
  leave(url) {
    this.leavingFor = url;
    this.show(this.trail.slice(0, 1));
  }

  /** @param {string[]} trail At most one longer than the present one. */
  show(trail) {
    const moved = trail[trail.length - 1] !== document.body.dataset.screen;
    this.trail = trail;
    if (moved) scrollTo(0, 0); // first, as the browser notes the position for when Back returns
    const address = location.pathname + location.search + (this.current === "match" ? "" : `#${this.current}`);
    if (!this.goingBack && trail.length < this.depth) {
      this.goingBack = true;
      history.replaceState({ trail }, "", address); // or a reload meanwhile, or Forward later, would open it again
      history.go(trail.length - this.depth);
    } else if (!this.goingBack && this.leavingFor) load(this.leavingFor);
    else if (!this.goingBack) {
      history[trail.length > this.depth ? "pushState" : "replaceState"]({ trail }, "", address);
      this.depth = trail.length;
    }
    if (this.leavingFor) return;
    document.body.dataset.screen = this.current;
    this.changed();
    if (moved) one("h1[tabindex]")?.focus({ preventScroll: true });
  }
}
