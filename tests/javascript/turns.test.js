import assert from "node:assert/strict";
import test from "node:test";

import { bounds, nextTurn } from "../../static/live/turns.js";

const TOTALS = { cards: 40, pink: 10 };
const TURNS = Object.entries(TOTALS).flatMap(([category, total]) => [0, 1].map((side) => ({ category, side, total })));

function asked(marks, tries) {
  const next = nextTurn(TURNS, marks, tries);
  return next && `${next.turn.category} ${next.turn.side} ${next.stage}`;
}

test("each child counts all their cards, and then the pink ones", () => {
  assert.equal(asked({}), "cards 0 guessing");
  assert.equal(asked({ cards: [22, null] }), "cards 1 guessing");
  assert.equal(asked({ cards: [22, 18] }), "pink 0 guessing");
  assert.equal(asked({ cards: [22, 18], pink: [0, 10] }), undefined);
});

test("counts that do not make the whole are made again, and then card by card", () => {
  const stages = [0, 1, 2, 3].map((tried) => asked({ cards: [22, 19] }, { cards: tried }));
  assert.deepEqual(stages, ["cards 0 recounting", "cards 1 recounting", "cards 0 along", "cards 1 along"]);
});

test("a pile of 4 cannot hold 7 pink cards, nor one of 36 fewer than 6", () => {
  assert.deepEqual(bounds(TURNS[2], 4, 40), [0, 4]);
  assert.deepEqual(bounds(TURNS[3], 36, 40), [6, 10]);
  assert.deepEqual(bounds(TURNS[0], 4, 40), [0, 40]);
});
