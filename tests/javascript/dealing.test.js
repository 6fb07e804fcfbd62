import assert from "node:assert/strict";
import { test } from "node:test";

import { IDLE, MOST_FRAMES, hasGaps, held, isBegun, next, remainsOf, unsent } from "../../static/live/dealing.js";

const frame = (jpeg = "") => ({ type: "frame", jpeg, step: 0.25 });
const end = (side) => ({ type: "end", fields: { side } });
const lost = { type: "failed", passing: true, say: "" };
const refused = { type: "failed", passing: false, say: "No." };
const delivered = { type: "answered", answer: {} };

/** The server's word on a pile: a card for each letter, of which "?" was not read. */
function saw(letters, more = {}) {
  const cards = [...letters].map((name, number) => ({ number, read: name !== "?", code: name, name }));
  return { type: "answered", answer: { pile: `after ${letters}`, cards, crops: {}, flaws: [], ...more } };
}

function after(...events) {
  let [dealing, effects] = [IDLE, []];
  for (const event of events) {
    const [now, caused] = next(dealing, event);
    [dealing, effects] = [now, [...effects, ...caused]];
  }
  const of = (type) => effects.filter((effect) => effect.type === type);
  const sent = of("send").map(({ jobs }) => jobs.map((job) => job.jpeg || job.type).join(""));
  return { ...dealing, of, sent, sounds: of("sound").map(({ sound }) => sound) };
}

const names = ({ pile }) => held(pile).map((card) => card.name);

test("one request is on its way at a time, and the frames that wait for it go together in the next", () => {
  const frames = [frame("a"), frame("b"), frame("c")];
  assert.deepEqual(after(...frames).sent, ["a"]);
  const read = after(...frames, saw("A"), saw("AB"));
  assert.deepEqual([read.sent, read.pile.seconds, read.pile.gaps, read.jobs], [["a", "bc"], 0.75, false, []]);
});

test("a request holds no more frames than the server takes, and none of the next pile", () => {
  assert.deepEqual(after(...[..."abcdefgh"].map(frame), saw("A"), saw("A")).sent, ["a", "bcdefg", "h"]);
  const large = after(frame("a"), frame("b".repeat(500_000)), frame("c"), saw("A"), saw("A"));
  assert.equal(large.sent[2], "c");
  assert.deepEqual(after(frame("a"), frame("b"), end(0), frame("c"), saw("A")).sent, ["a", "b"]);
});

test("frames that did not get through together are tried singly, and forgotten together when the pile is", () => {
  const flying = [frame("a"), frame("b"), frame("c"), saw("A")];
  assert.deepEqual(after(...flying, lost, { type: "retry" }, saw("A")).sent, ["a", "bc", "b", "c"]);
  const cleared = after(...flying, { type: "cleared" }, frame("d"), saw("AB"));
  assert.deepEqual([cleared.sent, names(cleared)], [["a", "bc", "d"], []]);
});

test("each card ticks once, and one that was not read sounds different until it is", () => {
  const seen = ["A", "A", "A?", "A?", "AB", "ABCD"].flatMap((letters) => [frame(), saw(letters)]);
  assert.deepEqual(after(...seen).sounds, ["tick", "doubt", "tick", "tick", "tick"]);
});

test("a frame that did not get through is sent again, before those that came since", () => {
  const down = [frame("a"), lost, frame("b"), { type: "retry" }, lost];
  assert.deepEqual([after(...down).failing, after(...down).sounds], [true, ["doubt"]]);
  const back = after(...down, { type: "retry" }, saw("A"));
  assert.deepEqual([back.sent, back.failing, hasGaps(back)], [["a", "a", "a", "b"], false, false]);
});

test("frames past the queue's limit leave a gap, which is sounded once", () => {
  const full = Array.from({ length: MOST_FRAMES }, () => frame());
  assert.equal(hasGaps(after(...full)), false);
  const over = after(...full, frame(), frame());
  assert.deepEqual([over.jobs.length, hasGaps(over), over.sounds], [MOST_FRAMES, true, ["doubt"]]);
});

test("a frame that the server refuses leaves a gap, and its reason", () => {
  const { pile, refusal, sent } = after(frame("a"), frame("b"), refused);
  assert.deepEqual([pile.gaps, refusal, sent], [true, "No.", ["a", "b"]]);
});

test("a pause of the camera is a gap only in a pile that has begun", () => {
  const paused = { type: "paused" };
  assert.equal(hasGaps(after(frame(), saw(""), paused)), false);
  assert.equal(hasGaps(after(frame(), saw("A"), paused)), true);
  assert.equal(hasGaps(after(frame(), frame(), frame(), paused)), true);
  assert.equal(hasGaps(after(frame(), saw("A"), end(0), paused)), false);
});

test("a card is taken out at once, and a second tap puts it back", () => {
  const tap = { type: "toggled", number: 0 };
  const out = after(frame("a"), saw("AB", { verdict: "Settled." }), tap);
  assert.deepEqual([names(out), out.pile.verdict, out.sent], [["B"], "", ["a", "check"]]);
  assert.deepEqual(names(after(frame(), saw("AB"), tap, saw("AB"))), ["B"]);
  assert.deepEqual(names(after(frame(), saw("AB"), tap, tap)), ["A", "B"]);
});

test("a better crop replaces the first, and one that comes before its card is kept", () => {
  const first = [frame(), saw("A", { crops: { 0: "a", 1: "b" } })];
  assert.deepEqual(after(...first, frame(), saw("AB", { crops: { 0: "c" } })).pile.crops, { 0: "c", 1: "b" });
});

test("the last heap is left out of the next pile, but only until that has a card of its own", () => {
  const first = [frame(), saw("AB"), end(0), delivered];
  const second = after(...first, ...["B", "BC", "BCA"].flatMap((letters) => [frame(), saw(letters)]));
  assert.deepEqual([names(second), second.sounds.length], [["C", "A"], 4]);
});

test("a card of the last heap that is put back stays in", () => {
  const seen = [{ type: "opened", earlier: ["B"] }, saw(""), frame(), saw("B")];
  assert.deepEqual(names(after(...seen)), []);
  assert.deepEqual(names(after(...seen, { type: "toggled", number: 0 }, saw("B"))), ["B"]);
});

test("a finished pile is sent after its last frame, and later frames make the next pile", () => {
  const dealt = [frame("a"), frame("b"), end(1), frame("c")];
  assert.deepEqual([unsent(after(...dealt)), isBegun(after(...dealt))], [[{ side: 1 }], false]);
  const { sent, pile, of } = after(...dealt, saw("A"), saw("AB"), delivered);
  assert.deepEqual(sent, ["a", "b", "end", "c"]);
  assert.deepEqual([pile.sealed, pile.cards, of("delivered").length], ["", [], 1]);
});

test("a gap belongs to the pile that was being dealt, not to one that is still on its way", () => {
  const both = [frame(), saw("A"), end(0), frame(), frame(), frame(), { type: "paused" }];
  assert.deepEqual([after(...both).pile.gaps, hasGaps(after(...both))], [false, true]);
  assert.equal(after(...both, delivered, saw("B")).pile.gaps, true);
});

test("a pile that is refused is open again, without the next one's frames", () => {
  const again = after(frame(), saw("A"), end(0), frame(), refused);
  assert.deepEqual([names(again), again.jobs, again.refusal, again.of("refused").length], [["A"], [], "No.", 1]);
});

test("starting again ignores the answer that is still to come", () => {
  const cleared = [frame("a"), saw("A"), frame("b"), frame("c"), { type: "cleared" }, frame("d")];
  const { pile, sent } = after(...cleared, saw("AB"));
  assert.deepEqual([pile, sent], [IDLE.pile, ["a", "b", "d"]]);
  assert.deepEqual(after(frame("a"), lost, { type: "cleared" }, frame("b"), { type: "retry" }).sent, ["a", "b"]);
});

test("starting again spares a pile that is finished", () => {
  const { jobs } = after(frame(), saw("A"), end(0), frame(), { type: "cleared" });
  assert.deepEqual(jobs, [end(0)]);
});

test("a reload keeps the cards but no frame, so a pile has gaps if it was being watched or frames waited", () => {
  const begun = [frame(), saw("A")];
  assert.equal(remainsOf(after(frame(), saw("")), true), null);
  const resting = remainsOf(after(...begun), false);
  assert.deepEqual([names(resting), hasGaps(resting)], [["A"], false]);
  assert.equal(hasGaps(remainsOf(after(...begun), true)), true);
  const behind = remainsOf(after(...begun, frame("b")), false);
  assert.deepEqual([hasGaps(behind), behind.jobs], [true, [{ type: "check" }]]);
});

test("a finished pile is still sent after a reload, with gaps if some of its frames were not read", () => {
  const read = remainsOf(after(frame(), saw("A"), end(1)), true);
  assert.deepEqual([read.jobs, read.pile.gaps], [[end(1)], false]);
  const behind = remainsOf(after(frame(), saw("A"), frame(), end(1)), false);
  assert.deepEqual([behind.jobs, behind.pile.gaps], [[end(1)], true]);
});

test("a pile that was being dealt behind a finished one has gaps after a reload", () => {
  const remains = remainsOf(after(frame(), saw("A"), end(0), frame(), frame(), frame()), true);
  const [sending] = next(remains, { type: "retry" });
  assert.deepEqual([sending.pile.gaps, next(sending, delivered)[0].pile.gaps], [false, true]);
});

test("warming the reader up is no trouble if it fails", () => {
  const { jobs, failing, sounds } = after({ type: "opened", earlier: [] }, lost);
  assert.deepEqual([jobs, failing, sounds], [[], false, []]);
});
