// The pile under the camera, and what has yet to reach the server. Pure: courier.js carries out the effects.

/** @typedef {{number: number, read: boolean, code: string, name: string}} Counted */
/**
 * @typedef {object} Pile
 * @property {string} sealed What the server needs to go on with it.
 * @property {number} seconds The time of its last frame.
 * @property {Counted[]} cards In order of arrival, with those that are out.
 * @property {Record<string, string>} crops By number, as data addresses.
 * @property {number[]} out
 * @property {string[]} earlier The cards of the piles before it, whose heap may still lie in view as it begins.
 * @property {boolean} gaps Whether the camera missed a part of the deal.
 * @property {boolean} heap Whether its cards lie on one another, so that no photo could show them.
 * @property {string[]} flaws
 * @property {string} verdict
 */
/** @typedef {{type: "frame", jpeg: string, step: number}} Frame `step` is the seconds since the frame before. */
/** @typedef {{type: "end", fields: Record<string, any>}} End What follows it belongs to the next pile. */
/**
 * A "check" sends no frame, only which cards are out. A "void" stands for a request whose answer is not wanted.
 * @typedef {Frame | End | {type: "check"} | {type: "gap"} | {type: "void"}} Job
 */
/**
 * `flying` says how many of the first jobs are on their way.
 * @typedef {{pile: Pile, jobs: Job[], flying: number, failing: boolean, refusal: string}} Dealing
 */
/**
 * @typedef {Frame | End | {type: "paused" | "cleared" | "retry"} | {type: "toggled", number: number}
 *   | {type: "opened", earlier: string[]}
 *   | {type: "answered", answer: any} | {type: "failed", passing: boolean, say: string}} Event
 */
/**
 * @typedef {{type: "send", jobs: Job[]} | {type: "wait"} | {type: "sound", sound: "tick" | "doubt"}
 *   | {type: "delivered", answer: any} | {type: "refused"}} Effect
 */

export const MOST_FRAMES = 300; // about a minute of dealing, in 20 MB
const MOST_CROPS = 200; // one can come before its card is counted, or for what proves to be no card
const AT_ONCE = 6; // frames in one request, as the server allows
const LONGEST_REQUEST = 400_000; // characters of their data addresses, which leaves room for the pile in 512 KB
const USUAL_FRAMES = 2; // that wait for a server which keeps up

/** @type {Pile} */
const NO_CARDS = {
  sealed: "",
  seconds: 0,
  cards: [],
  crops: {},
  out: [],
  earlier: [],
  gaps: false,
  heap: false,
  flaws: [],
  verdict: "",
};
/** @type {Dealing} */
export const IDLE = { pile: NO_CARDS, jobs: [], flying: 0, failing: false, refusal: "" };

/** @type {Effect} */
const DOUBT = { type: "sound", sound: "doubt" };

export const held = (/** @type {Pile} */ pile) => pile.cards.filter((card) => !pile.out.includes(card.number));
export const framesIn = (/** @type {Job[]} */ jobs) => jobs.filter((job) => job.type === "frame").length;

/** The fields of the piles that are finished, and have not yet arrived. @param {Dealing} dealing */
export const unsent = ({ jobs }) => jobs.flatMap((job) => (job.type === "end" ? [job.fields] : []));

/** Where the jobs of the pile that is now being dealt begin. @param {Job[]} jobs */
const openFrom = (jobs) => jobs.map((job) => job.type).lastIndexOf("end") + 1;

/** Whether the pile that is now being dealt has cards, or may have some in frames that wait. @param {Dealing} dealing */
export function isBegun({ pile, jobs }) {
  const from = openFrom(jobs);
  return (!from && held(pile).length > 0) || framesIn(jobs.slice(from)) > USUAL_FRAMES;
}

/** @type {(dealing: Dealing, event: Event) => [Dealing, Effect[]]} */
export function next(dealing, event) {
  const { pile, jobs } = dealing;
  switch (event.type) {
    case "frame":
      return framesIn(jobs) < MOST_FRAMES ? onward({ ...dealing, jobs: [...jobs, event] }) : withGap(dealing);
    case "paused":
      return isBegun(dealing) ? withGap(dealing) : [dealing, []];
    case "end":
      return onward({ ...dealing, jobs: [...jobs, event], refusal: "" });
    case "opened":
      return checked(openFrom(jobs) ? dealing : { ...dealing, pile: { ...pile, earlier: event.earlier } });
    case "toggled": {
      const { number } = event;
      const out = pile.out.includes(number) ? pile.out.filter((it) => it !== number) : [...pile.out, number];
      return checked({ ...dealing, pile: { ...pile, out, verdict: "" }, refusal: "" });
    }
    case "cleared": {
      if (openFrom(jobs)) return [{ ...dealing, jobs: jobs.slice(0, openFrom(jobs)) }, []];
      return [dealing.flying ? { ...IDLE, flying: 1, jobs: [{ type: "void" }] } : IDLE, []];
    }
    case "retry":
      return onward({ ...dealing, flying: 0 });
    case "answered":
      return answered(dealing, event.answer);
    case "failed":
      return failed(dealing, event.passing, event.say);
  }
}

/** @type {(dealing: Dealing) => [Dealing, Effect[]]} */
const checked = (dealing) => onward({ ...dealing, jobs: [...dealing.jobs, { type: "check" }] });

/** @type {(dealing: Dealing) => [Dealing, Effect[]]} */
function withGap(dealing) {
  const { pile, jobs } = dealing;
  const from = openFrom(jobs);
  if (!from) return [{ ...dealing, pile: { ...pile, gaps: true } }, pile.gaps ? [] : [DOUBT]];
  if (hasGaps(dealing)) return [dealing, []];
  return [{ ...dealing, jobs: [...jobs, { type: "gap" }] }, [DOUBT]];
}

/** Of the pile that is now being dealt. @param {Dealing} dealing */
export function hasGaps({ pile, jobs }) {
  const from = openFrom(jobs);
  return (!from && pile.gaps) || jobs.slice(from).some((job) => job.type === "gap");
}

/**
 * What is to outlast a reload, or null. No frame does, so a pile has gaps if some of its frames wait, or if the camera
 * is `watching` for more.
 * @type {(dealing: Dealing, watching: boolean) => Dealing | null}
 */
export function remainsOf(dealing, watching) {
  const { jobs } = dealing;
  const pile = { ...dealing.pile, flaws: [], verdict: "" };
  const isCutOff = hasGaps(dealing) || (isBegun(dealing) && (watching || framesIn(jobs.slice(openFrom(jobs))) > 0));
  const end = jobs.findIndex((job) => job.type === "end");
  if (end < 0) {
    if (!pile.cards.length && !isCutOff) return null;
    return { ...IDLE, pile: { ...pile, gaps: isCutOff }, jobs: [{ type: "check" }] };
  }
  const gaps = pile.gaps || framesIn(jobs.slice(0, end)) > 0;
  return { ...IDLE, pile: { ...pile, gaps }, jobs: isCutOff ? [jobs[end], { type: "gap" }] : [jobs[end]] };
}

/** @type {(dealing: Dealing, answer: any) => [Dealing, Effect[]]} */
function answered({ pile, jobs, flying, refusal }, answer) {
  const [job] = jobs;
  const rest = { ...IDLE, jobs: jobs.slice(flying), refusal };
  if (job.type === "void") return onward({ ...rest, pile });
  if (job.type === "end") {
    const earlier = [...pile.earlier, ...held(pile).map((card) => card.code)].filter(Boolean);
    return onward({ ...rest, pile: { ...NO_CARDS, earlier } }, [{ type: "delivered", answer }]);
  }
  /** @type {Counted[]} */
  const cards = answer.cards;
  const left = leftLying(pile, cards);
  const after = {
    ...pile,
    sealed: answer.pile,
    seconds: jobs.slice(0, flying).reduce((time, it) => time + (it.type === "frame" ? it.step : 0), pile.seconds),
    cards,
    crops: Object.fromEntries(Object.entries({ ...pile.crops, ...answer.crops }).slice(-MOST_CROPS)),
    out: [...pile.out, ...left],
    heap: answer.heap,
    flaws: answer.flaws,
    verdict: left.length ? "" : (answer.verdict ?? pile.verdict),
  };
  return onward({ ...rest, pile: after }, soundsOf(pile.cards, held(after)));
}

/**
 * The numbers of the cards that are only the last heap, seen again. Once the pile has a card of its own, a card that
 * another pile holds too is a disagreement, and is left in to be asked about.
 * @type {(pile: Pile, cards: Counted[]) => number[]}
 */
function leftLying(pile, cards) {
  if (held(pile).some((card) => card.read)) return [];
  const isNew = (/** @type {Counted} */ card) => !pile.cards.some((it) => it.number === card.number && it.read);
  return cards.filter((card) => pile.earlier.includes(card.code) && isNew(card)).map((card) => card.number);
}

/** A tick for each card that has just been read, and another sound for one that came and was not. @type {(before: Counted[], now: Counted[]) => Effect[]} */
function soundsOf(before, now) {
  return now.flatMap(({ number, read }) => {
    const was = before.find((card) => card.number === number);
    if (read) return was?.read ? [] : [/** @type {Effect} */ ({ type: "sound", sound: "tick" })];
    return was ? [] : [DOUBT];
  });
}

/** @type {(dealing: Dealing, passing: boolean, say: string) => [Dealing, Effect[]]} */
function failed(dealing, passing, say) {
  const { pile } = dealing;
  const [[job], jobs] = [dealing.jobs, dealing.jobs.slice(dealing.flying)];
  const isIdle = job.type === "void" || (job.type === "check" && !pile.cards.length);
  if (isIdle) return onward({ ...dealing, jobs, flying: 0 });
  if (passing) return [{ ...dealing, failing: true }, dealing.failing ? [{ type: "wait" }] : [DOUBT, { type: "wait" }]];
  const refused = { ...IDLE, pile, jobs, refusal: say };
  if (job.type !== "end") return onward({ ...refused, pile: { ...pile, gaps: pile.gaps || job.type === "frame" } });
  // The pile is open again, and the next one's frames must not add to it.
  return onward({ ...refused, jobs: held(pile).length ? [] : jobs }, [{ type: "refused" }]);
}

/** One request at a time, in order. @type {(dealing: Dealing, effects?: Effect[]) => [Dealing, Effect[]]} */
function onward(dealing, effects = []) {
  const [job, ...jobs] = dealing.jobs;
  if (dealing.flying || !job) return [dealing, effects];
  if (job.type === "void") return onward({ ...dealing, jobs }, effects);
  if (job.type === "gap") return onward({ ...dealing, jobs, pile: { ...dealing.pile, gaps: true } }, effects);
  const sent = job.type === "frame" && !dealing.failing ? framesAtOnce(dealing.jobs) : [job];
  return [{ ...dealing, flying: sent.length }, [...effects, { type: "send", jobs: sent }]];
}

/** Frames that wait go together, or a distant server would fall ever further behind. @param {Job[]} jobs */
function framesAtOnce(jobs) {
  const frames = [];
  let length = 0;
  for (const job of jobs.slice(0, AT_ONCE)) {
    if (job.type !== "frame") break;
    length += job.jpeg.length;
    if (frames.length && length > LONGEST_REQUEST) break;
    frames.push(job);
  }
  return frames;
}
