// Counting together. With no pile entered, the children's counts are the round's entry, and are right when together they
// make the whole. With piles, each count is checked against its pile. After a wrong one the page counts along, tap by tap.

import { note, recall } from "../kept.js";
import { figure } from "../page.js";
import { urls } from "./connection.js";
import { all, dataOf, on, one, write } from "./dom.js";

const PRAISE_MS = 1600;

/** @typedef {{category: string, side: number, total: number}} Turn One child counts one kind of card. */
/** @typedef {Record<string, number | null | (number | null)[]>} Marks */

/**
 * The next count to ask for. If a kind's counts do not make its total, each child counts again, and then card by card.
 * @type {(turns: Turn[], marks: Marks, tries: Record<string, number>) => {turn: Turn, stage: string} | undefined}
 */
export function nextTurn(turns, marks, tries) {
  for (const turn of turns) {
    const [counts, tried] = [marks[turn.category], tries[turn.category] ?? 0];
    if (!Array.isArray(counts) || counts[turn.side] === null) return { turn, stage: "guessing" };
    const fits = counts.includes(null) || counts.reduce((/** @type {number} */ sum, it) => sum + (it ?? 0), 0) === turn.total;
    if (!fits && tried % counts.length === turn.side) return { turn, stage: tried < counts.length ? "recounting" : "along" };
  }
}

/** Of one suit a child has no more than their pile, and no fewer than the other suits leave. @type {(turn: Turn, pile: number | undefined, deck: number) => number[]} */
export const bounds = ({ total }, pile, deck) => (total === deck || pile === undefined ? [0, total] : [pile - (deck - total), Math.min(total, pile)]);

/** Only with a voice of the phone's own, because the others send the words, and a child's name, to their maker. @param {string} words */
function speak(words) {
  const voice = window.speechSynthesis?.getVoices().find((each) => each.localService && each.lang.startsWith(document.documentElement.lang));
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang }));
}

export class Count {
  screen = one("#count");
  panels = all(".turn", this.screen);
  turns = all(".turn[data-side]").map((it) => ({ category: it.dataset.category ?? "", side: Number(it.dataset.side), total: Number(it.dataset.total) }));
  /** @type {{turn?: Turn, stage: string, words?: string, count?: number}} */
  now = { stage: "" };
  tapped = 0;

  /** @param {import("./piles.js").Page} page */
  constructor(page) {
    this.page = page;
    on("[data-guess]", (button) => this.answer(Number(button.dataset.guess)));
    on("[data-counted]", () => this.answer(this.tapped));
    on(".next-card", () => {
      this.tapped = Math.min(this.tapped + 1, this.now.turn?.total ?? 0);
      if (this.tapped === this.now.count) return this.answer(this.tapped);
      speak(String(this.tapped));
      page.screens.changed();
    });
    on(".holders-of button", () => this.isDone(page.round()) && page.screens.open("points"));
  }

  /** How far this phone has got in this round: recounts by kind of card, and turns checked against the piles. */
  get progress() {
    const [kept, { deal, begun }] = [recall(`count ${urls.owner}`), this.page.round()];
    return kept?.deal === deal && begun ? kept : { deal, tries: {}, checked: 0, wrong: false };
  }

  /** @param {import("./expected.js").State} round */
  isDone = ({ marks }) => !nextTurn(this.turns, marks, {}) && this.panels.every((panel) => marks[panel.dataset.category ?? ""] !== undefined);

  /** @param {number} count */
  answer(count) {
    const [{ turn, stage, count: right }, progress, { dataset }] = [this.now, this.progress, this.screen];
    if (!turn) return;
    if (right !== undefined) Object.assign(progress, { checked: progress.checked + Number(count === right), wrong: count !== right });
    else if (stage !== "guessing") progress.tries[turn.category] = (progress.tries[turn.category] ?? 0) + 1;
    if (right === undefined) this.page.take({ do: "count", ...turn, count });
    note(`count ${urls.owner}`, progress);
    const fits = right === undefined && nextTurn(this.turns, this.page.round().marks, {})?.turn.category !== turn.category;
    const words = fits ? dataset.fit?.replace("#", figure(turn.total)) : count === right && dataset[stage === "along" ? "helped" : "right"]?.replace("#", figure(count));
    [this.tapped, this.now] = [0, words ? { turn, stage: "praising", words, count } : { stage: "" }];
    if (words) setTimeout(() => this.page.screens.changed(void (this.now = { stage: "praised" })), PRAISE_MS);
    this.page.screens.changed();
  }

  /** Gives its flags. `piles` has the true counts, where piles were entered. @type {(round: import("./expected.js").State, piles?: Record<string, number[]>) => unknown[]} */
  draw(round, piles) {
    const { progress, screen, now: before } = this;
    const checking = piles && this.turns.filter((it) => piles[it.category]?.[it.side])[progress.checked];
    const next = piles ? checking && { turn: checking, stage: progress.wrong ? "along" : "guessing", count: piles[checking.category][checking.side] } : nextTurn(this.turns, round.marks, progress.tries);
    const who = piles ? undefined : this.panels.find((panel) => round.marks[panel.dataset.category ?? ""] === undefined);
    if (before.stage !== "praising") this.now = next ?? { stage: who ? "choosing" : "counted" };
    if (before.stage === "praised" && this.now.stage === "counted") queueMicrotask(() => this.page.screens.open("points"));
    const { turn, stage, words = stage === "along" ? screen.dataset[piles ? "start" : "clash"] : "" } = this.now;
    const panel = turn ? this.panels[this.turns.indexOf(turn)] : who;
    const whole = round.marks[this.turns[0]?.category];
    const [least, most] = turn ? bounds(turn, !piles && Array.isArray(whole) ? (whole[turn.side] ?? undefined) : undefined, Number(screen.dataset.deck)) : [];
    this.panels.forEach((each) => (each.hidden = each !== panel));
    screen.className = `stack side-${turn?.side ?? 0}`;
    screen.style.setProperty("--back", panel?.querySelector(".suit-sign")?.getAttribute("color") ?? "var(--felt-light)"); // pink cards are counted in pink
    for (const button of all("[data-guess]")) button.hidden = !(dataOf(button, "guess") >= least && dataOf(button, "guess") <= most);
    write(one("output", screen), figure(stage === "praising" ? (this.now.count ?? 0) : this.tapped));
    write(one("[role=status]", screen), words ?? "");
    const tens = one(".tens", screen);
    while (tens.children.length > this.tapped) tens.lastElementChild?.remove();
    while (tens.children.length < this.tapped) tens.append(Object.assign(document.createElement("span"), { textContent: figure(tens.children.length + 1) }));
    if (this.said !== `${stage} ${panel?.textContent}`) speak(words || (panel?.querySelector("h2")?.textContent ?? ""));
    this.said = `${stage} ${panel?.textContent}`;
    return [stage, stage === "recounting" && "guessing"];
  }
}
