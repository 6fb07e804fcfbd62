import assert from "node:assert/strict";
import test from "node:test";

import { expected } from "../../static/live/expected.js";

const ENTRY = {
  way: null,
  begun: false,
  cards: {},
  rest: null,
  waiting: [0, 1],
  photos: 0,
  marks: {},
  numbers: [null, null],
};
const STATE = {
  ...ENTRY,
  revision: 7,
  deal: 3,
  base: "",
  number: 2,
  sweeps: [1, 0],
  extra: [],
  note: "",
  drawn: ["match"],
};
const TAP = { do: "tap", side: 0, card: "7D", way: "tap" };

const after = (...steps) =>
  expected(
    STATE,
    steps.map((step) => ({ deal: 3, ...step })),
    true,
  );

test("a tap shows at once, and leaves a rest only when its pile is finished", () => {
  assert.deepEqual([after(TAP).cards["7D"], after(TAP).rest], [{ side: 0, basis: "tapped" }, null]);
  assert.equal(after(TAP, { do: "finish", side: 0, way: "tap" }).rest, 1);
  assert.equal(after(TAP, { ...TAP, held: false }).cards["7D"], undefined);
  assert.deepEqual(STATE.cards, {});
});

test("sweeps never fall below none", () => {
  assert.deepEqual(after({ do: "sweep", side: 1, by: -1 }, { do: "sweep", side: 1, by: 1 }).sweeps, [1, 1]);
});

test("starting again keeps the sweeps, and can be undone", () => {
  const cleared = after(TAP, { do: "retract" });
  assert.deepEqual([cleared.cards, cleared.sweeps, cleared.undoable], [{}, [1, 0], true]);
  assert.deepEqual(Object.keys(after(TAP, { do: "retract" }, { do: "undo" }).cards), ["7D"]);
});

test("another kind of way sets the entry aside until the first is chosen again", () => {
  const marked = [TAP, { do: "begin", way: "marks" }, { do: "mark", category: "primiera", side: 1 }];
  assert.deepEqual([after(...marked).cards, after(...marked).marks], [{}, { primiera: 1 }]);
  const back = after(...marked, { do: "begin", way: "camera" });
  assert.deepEqual([Object.keys(back.cards), back.marks, back.way], [["7D"], {}, "camera"]);
});

test("counts are kept side by side", () => {
  const counts = [22, 18].map((count, side) => ({ do: "count", category: "most-cards", side, count }));
  assert.deepEqual(after(counts[1]).marks, { "most-cards": [null, 18] });
  assert.deepEqual(after(...counts).marks, { "most-cards": [22, 18] });
});

test("a phone that has played on shows the next round, with only its own sweeps", () => {
  const round = after(TAP, { do: "save" }, { do: "begin", deal: 4 }, { do: "sweep", side: 1, by: 1, deal: 4 });
  assert.deepEqual([round.deal, round.number, round.sweeps, round.cards, round.drawn], [4, 3, [0, 1], {}, []]);
});

test("steps for an earlier round do not show in this one", () => {
  assert.deepEqual(after({ do: "sweep", side: 0, by: 1, deal: 2 }).sweeps, [1, 0]);
});
