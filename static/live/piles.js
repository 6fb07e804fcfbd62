// Cards by hand: whose pile is being tapped, the grid, and putting right a card that was cut from a photo.

import { deckGrid } from "../grid.js";
import { note, recall } from "../kept.js";
import { figure } from "../page.js";
import { urls } from "./connection.js";
import { all, dataOf, numberIn, on, one, write } from "./dom.js";

/** @typedef {import("./expected.js").State} State */
/** @typedef {{round: () => State, take: (step: import("./outbox.js").Step) => void, screens: import("./screens.js").Screens}} Page */

export class Piles {
  /** @type {HTMLInputElement[]} */
  tabs = all("[name=side]");
  /** @type {{card: string, name: string | null, index: number, indexes: number[] | null} | null} */
  fixing = null;
  /** @type {object | null} The detection whose card the next tap in the grid names. */
  picking = null;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.grid = deckGrid(one(".deck"), (/** @type {string} */ card, /** @type {boolean} */ held) => {
      page.take(this.picking ? { ...this.picking, do: "answer", card } : { do: "tap", side: this.choose(this.side), card, held });
      if (this.picking) page.screens.open("photo");
    });
    on("[name=side]", (tab) => page.screens.changed(void this.choose(this.tabs.indexOf(tab))), "change");
    on("button[data-side]", (button) => this.choose(Number(button.dataset.side)));
    on("[data-step]", (control) => {
      const fixing = control.closest("#fix") && this.fixing;
      this.fixing = null;
      for (const step of dataOf(control, "step")) page.take({ ...fixing, ...step });
    });
    on(".question [data-typed]", (box) => numberIn(box) === null || page.take({ ...dataOf(box, "typed"), count: numberIn(box) }), "change");
    on("[data-fix]", (button) => {
      this.fixing = dataOf(button, "fix");
      if (this.fixing) one("#fix .exhibit").innerHTML = button.innerHTML;
      page.screens.changed();
    });
    on("[data-pick]", (button) => {
      [this.picking, this.fixing] = [dataOf(button, "pick") ?? this.fixing, null];
      page.screens.open("photo");
      page.screens.open("grid");
    });
  }

  /** A new round starts on the first pile that nobody has finished. */
  get side() {
    const [chosen, round] = [recall(`side ${urls.owner}`), this.page.round()];
    return chosen?.deal === round.deal && chosen.side < this.tabs.length ? chosen.side : round.rest === null ? (round.waiting[0] ?? 0) : Number(!round.rest);
  }

  /** @param {number} side */
  choose(side) {
    note(`side ${urls.owner}`, { deal: this.page.round().deal, side });
    return side;
  }

  /** Gives its flags. @param {State} round */
  draw({ cards, rest }) {
    const { side, tabs, grid } = this;
    if (this.page.screens.current === "photo" && document.body.dataset.flags?.includes("picking")) this.picking = null;
    if (this.page.screens.current !== "photo") this.fixing = null;
    const deck = [...grid.buttons.keys()];
    const holder = (/** @type {string} */ card) => cards[card]?.side ?? rest;
    const isKnown = (/** @type {string} */ card) => Boolean(cards[card]) && cards[card]?.basis !== "assumed" && !this.picking;
    grid.light(deck.filter((card) => isKnown(card) && holder(card) === side));
    for (const [card, button] of grid.buttons) {
      button.className = isKnown(card) ? `side-${holder(card)} held` : holder(card) === side && !this.picking ? "assumed" : "";
      const elsewhere = !(isKnown(card) && holder(card) === side) && tabs[holder(card) ?? -1];
      if (elsewhere) button.setAttribute("aria-description", elsewhere.dataset.holds);
      else button.removeAttribute("aria-description");
    }
    tabs.forEach((tab, each) => {
      tab.checked = each === side;
      write(one(".count", tab.labels?.[0]), figure(deck.filter((card) => holder(card) === each).length));
      tab.labels?.[0].classList.toggle("rest", each === rest);
    });
    for (const tally of all("[data-tally]")) write(tally, figure(deck.filter((card) => holder(card) === side && card.endsWith(tally.dataset.tally)).length));
    // A dispute shows one suit, but a doubtful card may be of any.
    for (const row of all(".deck [data-suit]")) row.hidden = Boolean(urls.suit) && row.dataset.suit !== urls.suit && !this.picking;
    for (const chip of all("[id^=holder-] .chip")) {
      const [step] = dataOf(chip, "step");
      if (step.do === "tap") chip.setAttribute("aria-pressed", String(cards[step.card]?.side === step.side));
    }
    const fixing = this.fixing && ["fixing", this.fixing.name && "pictured", this.fixing.indexes && "in-a-row"];
    return [`side-${side}`, deck.every((card) => holder(card) !== null) && "placed", this.picking && this.page.screens.current === "grid" && "picking", ...(fixing ?? [])];
  }
}
