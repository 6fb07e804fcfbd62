// The match page with the screens of its round in play, and the page of any other round.

import { note, recall } from "../kept.js";
import { randomName } from "../net.js";
import { figure } from "../page.js";
import { Connection, urls } from "./connection.js";
import { Count } from "./count.js";
import { all, on, one, showWhen, write } from "./dom.js";
import { expected, KINDS } from "./expected.js";
import { Pencil } from "./pencil.js";
import { Photos } from "./photos.js";
import { Piles } from "./piles.js";
import { Screens } from "./screens.js";

const SAVE_MS = 1500; // a save that takes longer goes on behind the match page
/** @type {Record<string, string>} The way that a screen belongs to. */
const WAYS = { camera: "camera", photo: "camera", grid: "tap", marks: "marks", work: "marks", numbers: "numbers" };
const ROOT = urls.alone ? [] : ["match"];

const connection = new Connection({ asked: () => ({ way, shown: screens.current === "match" ? null : round().deal }), changed, leave: (url) => screens.leave(url) });
const screens = new Screens(changed);
const round = () => expected(connection.state, connection.outbox.steps, !urls.alone);
const page = { round, take, screens, connection, way: "camera" };
const [piles, photos, pencil, count] = [new Piles(page), new Photos(page), new Pencil(page), one("#count") && new Count(page)];

let deal = round().deal; // whose screens are open
/** @type {string | null} Another phone's way is followed when the round is opened, but never under a thumb. */
let way = null;
let asked = ""; // what the server was last asked to draw
/** @type {"answer" | "undo" | "save" | null} The last tap, if the server's answer to it decides the next screen. */
let awaiting = null;

const usualWay = () => round().way ?? recall(`way ${urls.owner}`) ?? urls.usual ?? null;

/** @param {import("./outbox.js").Step} step */
function take(step) {
  const { deal, base, revision } = round();
  if (way && screens.current !== "match" && !urls.alone) note(`way ${urls.owner}`, way);
  connection.handle({ type: "took", step: { deal, base, way, seen: revision, ...step, id: randomName() } });
}

function playOn() {
  screens.show(ROOT);
  take({ do: "begin", deal: round().deal + 1, way: null });
}

/** @param {string} screen Or where a control leads that depends on the round. */
function go(screen) {
  const root = screens.trail[0] === "match" ? ["match"] : [];
  way ??= usualWay();
  if (screen === "remarks") /** @type {HTMLDetailsElement} */ (one("#remarks")).open = true;
  if (screen === "round") screens.show([...root, { camera: round().photos ? "photo" : "camera", tap: "grid" }[way ?? ""] ?? way ?? "ways"]);
  else if (screen === "back") screens.show(screens.trail.length > 1 ? screens.trail.slice(0, -1) : ROOT);
  else screens.open({ onward: count ? "count" : "points", remarks: "points" }[screen] ?? screen);
}

function changed() {
  const [now, screen, { steps, offline, go: leaving }] = [round(), screens.current, connection.outbox];
  if (screen !== "match" && !urls.alone && (now.deal !== deal || now.finished)) return screens.show(ROOT);
  if (screen === "match") [deal, way, awaiting] = [now.deal, null, null];
  else if (!way || (WAYS[screen] && KINDS[WAYS[screen]] !== KINDS[way])) way = KINDS[usualWay()] === KINDS[WAYS[screen]] ? usualWay() : (WAYS[screen] ?? usualWay());
  const [kind, own] = [KINDS[way ?? ""] ?? "cards", steps.filter((step) => step.deal === now.deal)];
  const saving = own.some((step) => step.do === "save");
  if (saving && !urls.alone && (offline || screen === "match")) return playOn();
  const drawn = now.drawn.includes(screen === "match" ? "match" : kind);
  const wanted = `${screen === "match" ? "match" : kind} ${connection.state.revision}`;
  if (!drawn && asked !== wanted && !own.length) queueMicrotask(() => connection.handle({ type: "wanted" }));
  asked = wanted;
  const flags = [...photos.draw(now.deal, offline), ...piles.draw(now)];
  const sent = drawn && !own.length && !leaving && !flags.includes("uploading");
  if (redirected(now, sent, drawn)) return;
  pencil.draw(now);
  if (count && screen === "count" && (kind !== "cards" || sent)) flags.push(...count.draw(now, kind === "cards" ? now.tallies : undefined));
  const begun = now.begun || flags.includes("uploading") && photos.looked;
  flags.push(screen, `by-${kind}`, `way-${usualWay()}`, offline && "offline", saving && "saving", drawn && "drawn", sent && "sent");
  showWhen([...flags, begun && "begun", (now.begun || now.base) && "entered", now.undoable && "undoable", now.clashing && "clashing", now.deal > connection.state.deal && "ahead"], now.sweeps);
  drawNumbers(now);
  const incomplete = kind === "cards" ? !flags.includes("placed") : Boolean(pencil.missing(now, kind));
  for (const button of all("[data-complete]")) button.setAttribute("aria-disabled", String(incomplete));
  for (const question of all("#questions > *")) question.toggleAttribute("inert", !sent); // a second tap must not answer the next one
}

/** Moves on where the server's answer has left nothing to do on this screen. @type {(now: import("./expected.js").State, sent: boolean, drawn: boolean) => boolean} */
function redirected(now, sent, drawn) {
  const [screen, after] = [screens.current, sent ? awaiting : null];
  if (sent) awaiting = null;
  if ((after ?? awaiting) === "undo" && (after || (now.way && now.way !== way))) [way] = [now.way ?? way, queueMicrotask(() => go("round"))];
  if (after === "answer" && screen === "photo" && now.action === "save") go("onward");
  else if (after === "save" && now.action === "answer") go("points");
  else if (screen === "photo" && !now.photos && (sent || (drawn && !now.begun))) go(screens.trail.includes("camera") ? "camera" : "round");
  else if (screen === "count" && sent && KINDS[way ?? ""] === "cards" && !Object.keys(now.tallies ?? {}).length) screens.show([...screens.trail.slice(0, -1), "points"]);
  return screens.current !== screen;
}

/** @param {import("./expected.js").State} now */
function drawNumbers({ number }) {
  for (const text of all("[data-numbered]")) write(text, text.dataset.numbered?.replace("#", figure(number)) ?? "");
  const waiting = Array.from({ length: number - connection.state.number }, (_, at) => figure(connection.state.number + at));
  if (!urls.alone) write(one("#waiting"), waiting.map((it) => one("#waiting").dataset.words?.replace("#", it)).join(" "));
}

on("[data-way]", (button) => {
  take({ do: "begin", way: (way = button.dataset.way) });
  go("choose" in button.dataset ? "points" : "round");
});
on("[data-go]", (control, event) => {
  if (control.dataset.go === "back" && urls.alone && screens.trail.length === 1) return;
  event.preventDefault();
  go(control.dataset.go);
});
on("[data-finish]", () => (round().waiting.length > 1 ? changed(void piles.choose(round().waiting[0])) : go("onward")));
on("[data-play-on]", playOn);
on("#questions [data-step], #questions [data-typed], .deck [data-card]", (control) => (awaiting = control.matches("[data-card]") && screens.current !== "photo" ? null : "answer"));
on("[data-step*=undo]", () => changed(void (awaiting = "undo")));
on("[data-save]", (button) => {
  const missing = pencil.missing(round(), "complete" in button.dataset ? KINDS[way ?? ""] : "");
  if (missing) (missing.querySelector("button, input") ?? /** @type {any} */ (missing)).focus();
  if (missing || button.getAttribute("aria-disabled") === "true") return;
  const saved = round().deal;
  take({ do: "save", anyway: button.dataset.save === "anyway" });
  awaiting = "save";
  setTimeout(() => !urls.alone && round().deal === saved && connection.outbox.steps.some((step) => step.do === "save" && step.deal === saved) && playOn(), SAVE_MS);
});

const first = screens.current;
if (all("[data-when]").some((it) => it.dataset.when?.split(/[ |]/)[0] === first)) screens.show(screens.trail);
else if (urls.alone || ["round", "remarks"].includes(first)) [go("round"), first === "remarks" && go("remarks")];
else screens.show(ROOT);
connection.start();
