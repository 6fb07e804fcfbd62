// Whose turn it is to count, when the children's counts are all that is known. Pure.

import { sum } from "./expected.js";

/** @typedef {{category: string, side: number, total: number}} Turn One child counts one kind of card. */

/**
 * The next count to ask for. If a kind's counts do not make its total, each child counts again, and then card by card.
 * `tries` says how many such counts there have been of each kind.
 * @type {(turns: Turn[], marks: Record<string, import("./expected.js").Mark>, tries?: Record<string, number>)
 *   => {turn: Turn, stage: string} | undefined}
 */
export function nextTurn(turns, marks, tries = {}) {
  for (const turn of turns) {
    const [counts, tried] = [marks[turn.category], tries[turn.category] ?? 0];
    if (!Array.isArray(counts) || counts[turn.side] === null) return { turn, stage: "guessing" };
    const fit = counts.includes(null) || sum(counts) === turn.total;
    if (!fit && tried % counts.length === turn.side)
      return { turn, stage: tried < counts.length ? "recounting" : "along" };
  }
}

/**
 * The fewest and the most that a child can have. Of one suit that is no more than their pile, and no fewer than the
 * other suits leave of it.
 * @type {(turn: Turn, pile: number | null, deck: number) => number[]}
 */
export function bounds({ total }, pile, deck) {
  return total === deck || pile === null ? [0, total] : [Math.max(0, pile - (deck - total)), Math.min(total, pile)];
}
