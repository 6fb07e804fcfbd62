// What a pencil does: marks for who won each point, one number a side, points added or taken, and a note.

import { figure } from "../page.js";
import { all, dataOf, numberIn, on, one } from "./dom.js";

const signed = (/** @type {number} */ points) => (points < 0 ? "−" : "+") + figure(Math.abs(points));

export class Pencil {
  /** @type {HTMLInputElement[]} */
  boxes = all("#numbers input");
  side = 0; // whose points the keys write
  fresh = true; // the first digit replaces what the box held

  /** @param {import("./piles.js").Page} page */
  constructor({ round, take, screens }) {
    const turnTo = (/** @type {number} */ side) => {
      [this.side, this.fresh] = [side % this.boxes.length, true];
      screens.changed();
    };
    for (const type of ["click", "focusin"]) on("#numbers input", (box) => turnTo(this.boxes.indexOf(box)), type);
    on("[data-key]", ({ dataset: { key } }) => {
      if (key === "next") return turnTo(this.side + 1);
      const held = this.fresh && key !== "rub" ? "" : String(round().numbers[this.side] ?? "");
      const digits = key === "rub" ? held.slice(0, -1) : (held + key).slice(0, 3);
      this.fresh = false;
      this.boxes[this.side].blur();
      take({ do: "write", side: this.side, count: digits ? Number(digits) : null });
    });
    on("main [data-typed]", (box) => take({ ...dataOf(box, "typed"), count: numberIn(box) }), "input");
    on("#note", (box) => take({ do: "note", text: box.value }), "input");
    on("[data-by]", (button) => {
      const box = one("input", button.parentElement);
      const step = dataOf(box, "typed");
      box.removeAttribute("aria-invalid");
      take({ ...step, count: Math.max(-999, Math.min(999, (round().extra[step.side] ?? 0) + Number(button.dataset.by))) });
    });
  }

  /** The first row or box that has to be filled in before a save. @type {(round: import("./expected.js").State, kind: string) => HTMLElement | undefined} */
  missing({ marks, numbers }, kind) {
    const isOpen = (/** @type {HTMLElement} */ row) => {
      const mark = marks[row.dataset.category ?? ""];
      return !("optional" in row.dataset) && (mark === undefined || (Array.isArray(mark) && mark.filter((it) => it === null).length > 1));
    };
    const unread = all("main [aria-invalid=true]").find((box) => box.offsetParent);
    return unread ?? (kind === "written" ? this.boxes[numbers.indexOf(null)] : kind === "marked" ? all(".mark-row").find(isOpen) : undefined);
  }

  /** @param {import("./expected.js").State} round */
  draw({ marks, numbers, extra, note, deal }) {
    if (this.deal !== deal) [this.deal, this.side, this.fresh] = [deal, 0, true];
    for (const chip of all(".mark-row .chip, .holder .chip")) {
      const [{ do: kind, category, side }] = dataOf(chip, "step");
      const mark = marks[category];
      const most = Array.isArray(mark) && !mark.includes(null) ? mark.filter((it) => it === Math.max(.../** @type {number[]} */ (mark))) : [];
      const taker = !Array.isArray(mark) ? mark : most.length === 1 ? mark.indexOf(most[0]) : most.length ? null : undefined;
      if (kind === "mark") chip.setAttribute("aria-pressed", String(taker === side));
    }
    for (const box of /** @type {HTMLInputElement[]} */ (all("main [data-typed], #note"))) {
      const { do: kind, category, side } = dataOf(box, "typed") ?? {};
      const counts = kind === "write" ? numbers : Array.isArray(marks[category]) ? /** @type {(number | null)[]} */ (marks[category]) : [];
      const text = !kind ? note : kind === "extra" ? (extra[side] ? signed(extra[side]) : "") : (counts[side] ?? null) === null ? "" : figure(counts[side] ?? 0);
      if (box !== document.activeElement && box.getAttribute("aria-invalid") !== "true") box.value = text;
      const left = Number(box.closest(".boxes")?.getAttribute("data-total") || NaN) - counts.reduce((/** @type {number} */ sum, it) => sum + (it ?? 0), 0);
      if (kind === "count") box.placeholder = left >= 0 && counts.filter((it) => it === null).length === 1 ? figure(left) : "";
    }
    this.boxes.forEach((box, side) => box.classList.toggle("active", side === this.side));
  }
}
