// Counting together. With no pile entered, the children's counts are the round's entry. With piles, each count is checked
// against its pile. After a wrong one the page counts along, tap by tap.

import { note, recall } from "../kept.js";
import { figure } from "../page.js";
import { urls } from "./connection.js";
import { all, dataOf, on, one, write } from "./dom.js";
import { bounds, nextTurn } from "./turns.js";

const PRAISE_MS = 1600;

/** Only with a voice of the phone's own, because the others send the words, and a child's name, to their maker. */
function speak(words = "") {
  const { lang } = document.documentElement;
  const voice = window.speechSynthesis?.getVoices().find((each) => each.localService && each.lang.startsWith(lang));
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang }));
}

export class Count {
  screen = one("#count");
  panels = all(".turn");
  /** @type {import("./turns.js").Turn[]} */
  turns = all("[data-turn]").map((panel) => dataOf(panel, "turn"));
  /** @type {{turn?: import("./turns.js").Turn, stage: string, right?: number, words?: string}} */
  now = { stage: "" };
  counted = 0; // by tapping, or as the answer that is being praised
  most = 0;
  said = "";

  /** @param {import("./round.js").RoundPage} page */
  constructor(page) {
    this.page = page;
    on("[data-guess]", (button) => this.answer(dataOf(button, "guess")));
    on("[data-counted]", () => this.answer(this.counted));
    on(".next-card", () => {
      this.counted = Math.min(this.counted + 1, this.most);
      if (this.counted === this.now.right) return this.answer(this.counted);
      speak(String(this.counted));
      page.draw();
    });
    on(".holders-of button", () => this.goOnIfDone());
  }

  /** How far this phone has got in this round: recounts by kind of card, and turns checked against the piles. */
  get progress() {
    const [kept, { deal, begun }] = [recall(`count ${urls.owner}`), this.page.round];
    return kept?.deal === deal && begun ? kept : { deal, tries: {}, checked: 0, wrong: false };
  }

  goOnIfDone() {
    if (this.now.stage === "counted" && this.page.screens.current === "count") this.page.go("points");
  }

  /** @param {number} count */
  answer(count) {
    const [{ turn, stage, right }, { page, progress }] = [this.now, this];
    if (!turn) return;
    let praise = count === right ? (stage === "along" ? "helped" : "right") : null;
    if (right === undefined) {
      if (stage !== "guessing") progress.tries[turn.category] = (progress.tries[turn.category] ?? 0) + 1;
      page.take({ do: "count", ...turn, count });
      if (nextTurn(this.turns, page.round.marks)?.turn.category !== turn.category) praise = "fit";
    } else Object.assign(progress, { checked: progress.checked + Number(count === right), wrong: count !== right });
    note(`count ${urls.owner}`, progress);
    this.counted = 0;
    if (praise) this.praise(turn, praise, praise === "fit" ? turn.total : count);
    page.draw();
  }

  /** @type {(turn: import("./turns.js").Turn, kind: string, count: number) => void} */
  praise(turn, kind, count) {
    this.counted = count;
    this.now = { turn, stage: "praising", words: this.screen.dataset[kind]?.replace("#", figure(count)) };
    setTimeout(() => {
      [this.now, this.counted] = [{ stage: "" }, 0];
      this.page.draw();
      this.goOnIfDone();
    }, PRAISE_MS);
  }

  /** @param {import("./expected.js").State} round */
  next({ marks, tallies }) {
    const { checked, wrong, tries } = this.progress;
    if (this.page.kind !== "cards") return nextTurn(this.turns, marks, tries);
    const turn = this.turns.filter(({ category, side }) => tallies?.[category][side])[checked];
    return turn && { turn, stage: wrong ? "along" : "guessing", right: tallies?.[turn.category][turn.side] };
  }

  /** Gives its flags. @param {import("./expected.js").State} round */
  draw(round) {
    const [{ screen, turns, panels }, byPiles] = [this, this.page.kind === "cards"];
    const whoHas = byPiles
      ? undefined
      : panels.find((panel) => round.marks[panel.dataset.category ?? ""] === undefined);
    if (this.now.stage !== "praising") this.now = this.next(round) ?? { stage: whoHas ? "choosing" : "counted" };
    const { turn, stage, words = stage === "along" ? screen.dataset[byPiles ? "start" : "clash"] : "" } = this.now;
    const panel = turn ? panels[turns.indexOf(turn)] : whoHas;
    const piles = round.marks[turns[0]?.category];
    const [least, most] = turn
      ? bounds(turn, Array.isArray(piles) ? piles[turn.side] : null, dataOf(screen, "deck"))
      : [];
    this.most = most;
    for (const each of panels) each.hidden = each !== panel;
    for (const button of all("[data-guess]")) {
      button.hidden = dataOf(button, "guess") < least || dataOf(button, "guess") > most;
      button.dataset.about = JSON.stringify(turn); // to taps.js it is a new button, which a double tap does not press
    }
    // Pink cards are counted in pink.
    screen.style.setProperty("--back", panel?.querySelector(".suit-sign")?.getAttribute("color") ?? "");
    write(one("output", screen), figure(this.counted));
    write(one("[role=status]", screen), words ?? "");
    all(".tens > *").forEach((card, at) => (card.hidden = stage !== "along" || at >= this.counted));
    const saying = words || panel?.querySelector("h2")?.textContent || "";
    if (this.said !== stage + saying) {
      speak(saying);
      scrollTo(0, 0);
    }
    this.said = stage + saying;
    return [stage, stage === "recounting" && "guessing"];
  }
}
