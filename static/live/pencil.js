// What a pencil does: marks for who won each point, one number a side, points added or taken, and a note.

import { figure } from "../page.js";
import { all, dataOf, numberIn, on } from "./dom.js";
import { sum } from "./expected.js";

const signed = (/** @type {number} */ points) => (points < 0 ? "−" : "+") + figure(Math.abs(points));
const blanksIn = (/** @type {(number | null)[]} */ counts) => counts.filter((count) => count === null).length;

/** Whose chip is lit, where counts were given. @param {import("./expected.js").Mark} mark */
function takerOf(mark) {
  if (!Array.isArray(mark)) return mark;
  const most = Math.max(...mark.map(Number));
  return blanksIn(mark) ? undefined : mark.indexOf(most) === mark.lastIndexOf(most) ? mark.indexOf(most) : null;
}

export class Pencil {
  /** @type {HTMLInputElement[]} */
  boxes = all("#numbers input");
  side = 0; // whose points the keys write
  fresh = true; // the first digit replaces what the box held
  deal = 0;

  /** @param {import("./entry.js").EntryPage} page */
  constructor(page) {
    const turnTo = (/** @type {number} */ side) => {
      [this.side, this.fresh] = [side % this.boxes.length, true];
      page.draw();
    };
    for (const type of ["click", "focusin"]) on("#numbers input", (box) => turnTo(this.boxes.indexOf(box)), type);
    on("[data-key]", ({ dataset: { key } }) => {
      if (key === "next") return turnTo(this.side + 1);
      const held = this.fresh && key !== "rub" ? "" : String(page.round.numbers[this.side] ?? "");
      const digits = key === "rub" ? held.slice(0, -1) : (held + key).slice(0, 3);
      this.fresh = false;
      this.boxes[this.side].value = "";
      page.take({ do: "write", side: this.side, count: digits ? Number(digits) : null });
    });
    on("main [data-typed]", (box) => page.take({ ...dataOf(box, "typed"), count: numberIn(box) }), "input");
    on("#note", (box) => page.take({ do: "note", text: box.value }), "input");
    on("[data-by]", (button) => {
      const box = button.parentElement.querySelector("input");
      const step = dataOf(box, "typed");
      box.value = "";
      page.take({
        ...step,
        count: Math.max(-999, Math.min(999, (page.round.extra[step.side] ?? 0) + Number(button.dataset.by))),
      });
    });
  }

  /** The first row or box that has to be filled in before a save. @type {(round: import("./expected.js").State, kind: string) => HTMLElement | undefined} */
  missing({ marks, numbers }, kind) {
    const isOpen = (/** @type {HTMLElement} */ row) => {
      const mark = marks[row.dataset.category ?? ""];
      return !("optional" in row.dataset) && (mark === undefined || (Array.isArray(mark) && blanksIn(mark) > 1));
    };
    const unread = all("main [aria-invalid=true]").find((box) => box.offsetParent);
    return (
      unread ??
      (kind === "written"
        ? this.boxes[numbers.indexOf(null)]
        : kind === "marked"
          ? all(".mark-row").find(isOpen)
          : undefined)
    );
  }

  /** @param {import("./expected.js").State} round */
  draw({ marks, numbers, extra, note, deal }) {
    if (this.deal !== deal) [this.deal, this.side, this.fresh] = [deal, 0, true];
    for (const chip of all(".mark-row .chip, .holder .chip")) {
      const [step] = dataOf(chip, "step");
      if (step.do === "mark") chip.setAttribute("aria-pressed", String(takerOf(marks[step.category]) === step.side));
    }
    for (const box of /** @type {HTMLInputElement[]} */ (all("main [data-typed]"))) {
      const { do: kind, category, side } = dataOf(box, "typed");
      const mark = marks[category];
      const counts = kind === "write" ? numbers : Array.isArray(mark) ? mark : [];
      const count = kind === "extra" ? extra[side] || null : (counts[side] ?? null);
      const typed = kind === "extra" ? numberIn(box) || null : numberIn(box);
      // What is being typed, or could not be read, is left alone.
      const leftAlone = (box === document.activeElement && typed === count) || box.matches("[aria-invalid=true]");
      if (!leftAlone) box.value = count === null ? "" : kind === "extra" ? signed(count) : figure(count);
      const left = Number(box.closest("[data-total]")?.getAttribute("data-total")) - sum(counts);
      if (kind === "count") box.placeholder = left >= 0 && blanksIn(counts) === 1 ? figure(left) : "";
    }
    for (const box of /** @type {HTMLInputElement[]} */ (all("#note:not(:focus)"))) box.value = note;
    this.boxes.forEach((box, side) => box.classList.toggle("active", side === this.side));
  }
}
