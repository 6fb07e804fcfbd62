// A dispute: the camera, its photos and the grid, or the few cards that decide a primiera.

import { urls } from "./connection.js";
import { on } from "./dom.js";
import { EntryPage } from "./entry.js";

class DisputePage extends EntryPage {
  undoing = false; // what the server brings back decides the screen

  constructor() {
    super();
    on("[data-undo]", () => (this.undoing = true));
  }

  arrive() {
    if (history.state?.trail) this.screens.show(history.state.trail);
    else this.go("first");
  }

  /** @param {string} screen */
  go(screen) {
    const { photos, begun } = this.round;
    this.undoing = false;
    if (screen === "first") this.screens.show([urls.first ?? (photos ? "photo" : begun ? "grid" : "camera")]);
    else super.go(screen);
  }

  draw() {
    const { round } = this;
    if (round.sweeps.length !== this.piles.tabs.length) return location.reload(); // a photo has shown more piles
    const flags = this.flags(round, round.drawn.length > 0);
    if (flags.includes("sent") && (this.undoing || (flags.includes("photo") && !round.photos))) this.go("first");
    else this.show(flags);
  }
}

const page = new DisputePage();
page.arrive();
page.connection.start();
