// Carries the viewfinder's frames to the server, and keeps its pile on the phone through a reload. It keeps no frame.

import { ask } from "../net.js";
import { IDLE, held, next, remainsOf, unsent } from "./dealing.js";
import { shelf } from "./shelf.js";

const TIMEOUT_MS = 12000;
const END_TIMEOUT_MS = 60000;
const RETRY_MS = 1000;
const LIFE_MS = 24 * 60 * 60 * 1000;

const onShelf = shelf("sweepkeeper-piles", "piles", "key");

/** @param {string} address A JPEG's data address. */
export function blobOf(address) {
  const text = atob(address.slice(address.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes], { type: "image/jpeg" });
}

/** @type {(pile: import("./dealing.js").Pile, jobs: import("./dealing.js").Job[]) => FormData} */
function formOf(pile, jobs) {
  const [form, [job]] = [new FormData(), jobs];
  form.append("pile", pile.sealed);
  form.append("out", pile.out.join());
  let { seconds } = pile;
  for (const { jpeg, step } of jobs.filter((it) => it.type === "frame")) {
    seconds += step;
    form.append("seconds", String(seconds));
    form.append("photo", blobOf(jpeg), "frame.jpg");
  }
  if (job.type === "end") {
    for (const [name, value] of Object.entries({ ...job.fields, gaps: pile.gaps })) form.append(name, String(value));
    for (const { number } of held(pile).filter((card) => pile.crops[card.number]))
      form.append(`crop-${number}`, blobOf(pile.crops[number]), "crop.jpg");
  }
  return form;
}

/** Most frames change nothing that is worth a write. @param {import("./dealing.js").Dealing} dealing */
function gistOf({ pile, jobs }) {
  const cropSizes = Object.values(pile.crops).map((crop) => crop.length);
  return JSON.stringify([jobs, pile.cards, pile.out, pile.gaps, cropSizes]);
}

export class Courier {
  dealing = IDLE;
  /** @type {number | null} The round that the open pile is for. Null until the kept pile has been looked for. */
  deal = null;
  watching = false; // whether more frames may come, which a reload would cut off
  lastKept = "";

  /**
   * `heard` is called after every event, with the effects that are the page's to carry out.
   * @param {{framesUrl: string, pileUrl: string, key: string, heard: (effects: import("./dealing.js").Effect[]) => void}} options
   */
  constructor(options) {
    this.options = options;
  }

  /** Goes on with the pile that this page had before it was loaded again. @param {number} deal */
  async restore(deal) {
    for (const kept of (await onShelf((it) => it.getAll("piles"))) ?? []) {
      const isFinished = unsent(kept.dealing).length > 0;
      if (!isFinished && Date.now() - kept.at > LIFE_MS) onShelf((it) => it.delete("piles", kept.key));
      else if (kept.key === this.options.key && (isFinished || kept.deal === deal)) this.dealing = kept.dealing;
    }
    this.deal = deal;
    this.handle({ type: "retry" });
  }

  /** A pile that was not finished is left behind with its round. @param {number} deal */
  follow(deal) {
    if (this.deal === null || this.deal === deal) return;
    this.deal = deal;
    this.handle({ type: "cleared" });
  }

  /** @param {import("./dealing.js").Event} event */
  handle(event) {
    const [dealing, effects] = next(this.dealing, event);
    this.dealing = dealing;
    for (const effect of effects) {
      if (effect.type === "send") this.send(effect.jobs);
      if (effect.type === "wait") setTimeout(() => this.handle({ type: "retry" }), RETRY_MS);
    }
    this.keep();
    this.options.heard(effects);
  }

  /** @param {import("./dealing.js").Job[]} jobs */
  async send(jobs) {
    const [{ framesUrl, pileUrl }, [{ type }]] = [this.options, jobs];
    const [url, timeout] = type === "end" ? [pileUrl, END_TIMEOUT_MS] : [framesUrl, TIMEOUT_MS];
    let answer;
    try {
      answer = await ask(url, /** @type {any} */ ({ body: formOf(this.dealing.pile, jobs), timeout }));
    } catch (/** @type {any} */ problem) {
      // A frame that the reader itself fails on would do so again, and hold up all the others.
      const passing = problem.passing && !(type === "frame" && problem.status === 500);
      return this.handle({ type: "failed", passing, say: problem.message });
    }
    this.handle({ type: "answered", answer });
  }

  keep() {
    const { key } = this.options;
    const dealing = remainsOf(this.dealing, this.watching);
    const gist = dealing ? gistOf(dealing) : "";
    if (gist === this.lastKept) return;
    this.lastKept = gist;
    const kept = { key, dealing, deal: this.deal, at: Date.now() };
    onShelf((it) => (dealing ? it.put("piles", kept) : it.delete("piles", key)));
  }
}
