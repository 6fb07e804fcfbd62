// What a round's page and a dispute's have in common: steps go out, and cards come in by tap or by photo.

import { randomName } from "../net.js";
import { Connection } from "./connection.js";
import { all, on, showWhen } from "./dom.js";
import { expected } from "./expected.js";
import { Photos } from "./photos.js";
import { Piles } from "./piles.js";
import { Screens } from "./screens.js";

export class EntryPage {
  connection = new Connection(this);
  screens = new Screens(this.draw.bind(this), this.arrive.bind(this));
  piles = new Piles(this);
  photos = new Photos(this);
  /** @type {string | null} How this phone enters the round. A dispute has no way. */
  way = null;
  playsOn = false; // whether the page moves on to the next round by itself

  constructor() {
    on("[data-go]", (control, event) => {
      const leavesPage = control.dataset.go === "back" && this.screens.trail.length === 1 && !this.playsOn;
      if (leavesPage) return;
      event.preventDefault();
      this.go(control.dataset.go);
    });
  }

  get round() {
    return expected(this.connection.state, this.connection.outbox.steps, this.playsOn);
  }

  /** What goes with each batch. */
  asked() {
    return { way: this.way, shown: this.screens.current === "match" ? null : this.round.deal };
  }

  /** @param {import("./outbox.js").Step} step */
  take(step) {
    const { deal, base, revision } = this.round;
    const stamped = { deal, base, way: this.way, seen: revision, ...step, id: randomName() };
    this.connection.handle({ type: "took", step: stamped });
  }

  /** @param {string} screen */
  go(screen) {
    if (screen === "back") history.back();
    else this.screens.open(screen);
  }

  /** @param {string} url */
  leave(url) {
    this.screens.leave(url);
  }

  /** Shows the screen that the address calls for. */
  arrive() {}

  draw() {}

  /**
   * Draws the cards, and gives the flags that hold. "sent" says that the server's word on the page is about all that
   * this phone has entered.
   * @type {(round: import("./expected.js").State, drawn: boolean) => unknown[]}
   */
  flags(round, drawn) {
    const { steps, offline, go } = this.connection.outbox;
    const flags = [this.screens.current, ...this.photos.draw(round.deal, offline), ...this.piles.draw(round)];
    const sent = drawn && !go && !flags.includes("uploading") && !steps.some((step) => step.deal === round.deal);
    const entered = round.begun || round.base;
    return [
      ...flags,
      offline && "offline",
      drawn && "drawn",
      sent && "sent",
      entered && "entered",
      round.undoable && "undoable",
    ];
  }

  /** @param {unknown[]} flags */
  show(flags) {
    showWhen(flags, this.round.sweeps);
    // A second tap must not answer the question that comes next.
    for (const question of all("#questions > *")) question.toggleAttribute("inert", !flags.includes("sent"));
  }
}
