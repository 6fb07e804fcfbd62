// A dispute: the camera, its photos and the grid, or the few cards that decide a primiera.

import { urls } from "./connection.js";
import { EntryPage } from "./entry.js";

class DisputePage extends EntryPage {
  /** @param {string} screen */
  go(screen) {
    const { photos, begun } = this.round;
    if (screen === "first") this.screens.show([urls.first ?? (photos ? "photo" : begun ? "grid" : "camera")]);
    else super.go(screen);
  }

  draw() {
    const { round } = this;
    if (round.sweeps.length !== this.piles.tabs.length) return location.reload(); // a photo has shown more piles
    const flags = this.flags(round, round.drawn.length > 0);
    if (flags.includes("photo") && flags.includes("sent") && !round.photos) this.go("first");
    else this.show(flags);
  }
}

const page = new DisputePage();
if (history.state?.trail) page.screens.show(history.state.trail);
else page.go("first");
page.connection.start();
