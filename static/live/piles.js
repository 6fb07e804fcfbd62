// Cards by hand: whose pile is being tapped, the grid, and putting right a card that was cut from a photo.

import { deckGrid } from "../grid.js";
import { note, recall } from "../kept.js";
import { figure } from "../page.js";
import { urls } from "./connection.js";
import { all, dataOf, numberIn, on, one, write } from "./dom.js";

export class Piles {
  /** @type {HTMLInputElement[]} */
  tabs = all("[name=side]");
  /** @type {{card: string, name: string | null, index: number, indexes: number[] | null} | null} */
  fixing = null;
  /** @type {object | null} The detection whose card the next tap in the grid names. */
  picking = null;

  /** @param {import("./entry.js").EntryPage} page */
  constructor(page) {
    this.page = page;
    this.grid = deckGrid(one(".deck"), (/** @type {string} */ card, /** @type {boolean} */ held) => {
      if (!this.picking) return page.take({ do: "tap", side: this.choose(this.side), card, held });
      page.take({ ...this.picking, do: "answer", card });
      page.go("photo");
    });
    on("[name=side], button[data-side]", (control) => {
      this.choose(Number(control.dataset.side ?? this.tabs.indexOf(control)));
      page.draw();
    });
    on("[data-step]", (control) => {
      const about = control.closest("#fix") && this.fixing;
      this.fixing = null;
      for (const step of dataOf(control, "step")) page.take({ ...about, ...step });
    });
    // A typed answer waits until it is finished, as the question then goes away.
    const takeTyped = (/** @type {HTMLInputElement} */ box) =>
      page.take({ ...dataOf(box, "typed"), count: numberIn(box) });
    on(".question [data-typed]", (box) => numberIn(box) !== null && takeTyped(box), "change");
    on("[data-fix]", (button) => {
      this.fixing = dataOf(button, "fix");
      if (this.fixing) one("#fix .exhibit").innerHTML = button.innerHTML;
      one("#fix details").removeAttribute("open");
      page.draw();
    });
    on("[data-pick]", (button) => {
      this.picking = dataOf(button, "pick") ?? this.fixing;
      one("#picked").replaceChildren(one(".crop, .cut-out", button.closest(".question")).cloneNode(true));
      page.go("grid");
    });
  }

  /** A new round starts on the first pile that is still to be entered. */
  get side() {
    const [chosen, { deal, rest, waiting }] = [recall(`side ${urls.owner}`), this.page.round];
    if (chosen?.deal === deal && chosen.side < this.tabs.length) return chosen.side;
    return rest === null ? (waiting[0] ?? 0) : Number(rest === 0);
  }

  /** @param {number} side */
  choose(side) {
    note(`side ${urls.owner}`, { deal: this.page.round.deal, side });
    return side;
  }

  /** Gives its flags. @param {import("./expected.js").State} round */
  draw({ cards, rest }) {
    if (this.page.screens.current !== "grid") this.picking = null;
    if (this.page.screens.current !== "photo") this.fixing = null;
    const { side, tabs, grid, picking, fixing } = this;
    const deck = [...grid.buttons.keys()];
    const holder = (/** @type {string} */ card) => cards[card]?.side ?? rest;
    const known = picking ? [] : deck.filter((card) => cards[card] && cards[card].basis !== "assumed");
    const own = deck.filter((card) => holder(card) === side);
    grid.light(own.filter((card) => known.includes(card)));
    for (const [card, button] of grid.buttons) {
      button.className = known.includes(card)
        ? `side-${holder(card)} held`
        : own.includes(card) && !picking
          ? "assumed"
          : "";
      const tab = button.getAttribute("aria-pressed") === "false" && tabs[holder(card) ?? -1];
      if (tab) button.setAttribute("aria-description", tab.dataset.holds);
      else button.removeAttribute("aria-description");
    }
    tabs.forEach((tab, each) => {
      tab.checked = each === side;
      write(one(".count", tab.labels?.[0]), figure(deck.filter((card) => holder(card) === each).length));
      tab.labels?.[0].classList.toggle("rest", each === rest);
    });
    for (const tally of all("[data-tally]"))
      write(tally, figure(own.filter((card) => card.endsWith(tally.dataset.tally)).length));
    // A dispute shows one suit, but a doubtful card may be of any.
    for (const row of all(".deck [data-suit]"))
      row.hidden = Boolean(urls.suit) && row.dataset.suit !== urls.suit && !picking;
    for (const chip of all(".holder .chip")) {
      const [step] = dataOf(chip, "step");
      if (step.do === "tap") chip.setAttribute("aria-pressed", String(cards[step.card]?.side === step.side));
    }
    const placed = deck.every((card) => holder(card) !== null);
    return [
      `side-${side}`,
      placed && "placed",
      picking && "picking",
      fixing && "fixing",
      fixing?.name && "pictured",
      fixing?.indexes && "in-a-row",
    ];
  }
}
