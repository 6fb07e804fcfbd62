// What a round's page and a dispute's have in common: steps go out, and cards come in by tap, photo or deal.

import { randomName } from "../net.js";
import { Connection, urls } from "./connection.js";
import { all, on, showWhen } from "./dom.js";
import { expected } from "./expected.js";
import { Photos } from "./photos.js";
import { Piles } from "./piles.js";
import { Screens } from "./screens.js";
import { Viewfinder } from "./viewfinder.js";

export class EntryPage {
  connection = new Connection(this);
  screens = new Screens(this.draw.bind(this), this.arrive.bind(this));
  piles = new Piles(this);
  photos = new Photos(this);
  /** @type {string | null} How this phone enters the round. A dispute has no way. */
  way = null;
  /** @type {number[]} The sides whose piles this phone has dealt, until the server's word on the page includes them. */
  dealt = [];

  /** @param {boolean} playsOn Whether the page moves on to the next round by itself. */
  constructor(playsOn = false) {
    this.playsOn = playsOn;
    const { deal } = this.round;
    this.viewfinder = new Viewfinder({
      key: urls.alone ? `${urls.owner} ${deal}` : urls.owner,
      deal,
      changed: () => this.draw(),
      delivered: ({ go, say }) => {
        this.connection.outdate();
        this.connection.handle({ type: "uploaded", go, say });
      },
      entered: () => Object.keys(this.round.cards).filter((card) => this.round.cards[card]?.basis === "seen"),
      refused: () => this.screens.current !== "match" && this.screens.open("camera"),
      photographed: (still) => this.photos.shot(still),
    });
    on("[data-dealt]", ({ dataset }) => this.finishPile(dataset.dealt));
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

  /** The sides whose piles are still to come. */
  get waiting() {
    return this.round.waiting.filter((side) => !this.dealt.includes(side));
  }

  /** The camera stays on for the next pile, until at most one is left. @param {string} whose A side, or "next". */
  finishPile(whose) {
    if (!this.viewfinder.isBegun) return;
    const side = whose === "next" ? (this.waiting[0] ?? this.round.sweeps.length - 1) : Number(whose);
    this.dealt.push(side);
    this.viewfinder.finish({ ...this.photos.fields(), side });
    if (this.waiting.length < 2) this.allDealt();
    else this.draw();
  }

  allDealt() {
    this.screens.replace("photo");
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
    flags.push(...this.drawViewfinder(round));
    const sent = drawn && !go && !flags.includes("uploading") && !steps.some((step) => step.deal === round.deal);
    if (sent) this.dealt = [];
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

  /** Gives its flags. @param {import("./expected.js").State} round */
  drawViewfinder({ deal, sweeps }) {
    const { viewfinder, waiting } = this;
    const flags = viewfinder.draw(this.screens.current === "camera", deal);
    const isUnsent = flags.includes("restoring") || viewfinder.unsent.some((fields) => fields.deal === deal);
    for (const button of all("[data-dealt]")) button.setAttribute("aria-disabled", String(!viewfinder.isBegun));
    return [...flags, isUnsent && "uploading", ...sweeps.map((_, side) => !waiting.includes(side) && `done-${side}`)];
  }

  /** @param {unknown[]} flags */
  show(flags) {
    showWhen(flags, this.round.sweeps);
    // A second tap must not answer the question that comes next.
    for (const question of all("#questions > *")) question.toggleAttribute("inert", !flags.includes("sent"));
  }
}
