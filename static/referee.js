// The referee's page. The case lives in the address, so a reload or a trip to the camera keeps it.

import { deckGrid } from "./grid.js";
import { update } from "./live/dom.js";
import { ask } from "./net.js";
import { photoPicker } from "./photo.js";

const RETRY_MS = 2000;

const page = document.getElementById("referee");
const [note, trouble, restore] = ["photo-note", "trouble", "restore"].map((id) => document.getElementById(id));
const cardsIn = (text) => new Set(text.split(" ").filter(Boolean));
const into = () => page.querySelector("[name=into]:checked").value;
const grid = deckGrid(page.querySelector(".deck"), (card, on) => (into() === "table" ? lay(card, on) : play(card)));

let table = cardsIn(page.dataset.table);
let take = cardsIn(page.dataset.take);
let played = page.dataset.played;
let last = new URLSearchParams(location.search).get("last") ?? "";
let asked = 0;
let cleared = history.state?.cleared; // what "Start again" took away, until something else is entered
let doubtedPlayed = null; // the played card, as a photo gave it

const inCase = (card) => table.has(card) || card === played;
const doubts = () => [...note.querySelectorAll("[data-doubt]")];

function lay(card, on) {
  if (on) table.add(card);
  else table.delete(card);
  if (card === played) played = "";
  take.delete(card);
  rule();
}

async function play(card, scroll = true) {
  played = card;
  table.delete(card);
  take.clear();
  if ((await rule()) && scroll) document.getElementById("ruling").scrollIntoView({ block: "start" });
}

function enter(what) {
  page.querySelector(`[name=into][value=${what}]`).checked = true;
  show();
}

function show() {
  grid.light(into() === "table" ? table : [played]);
  for (const [card, button] of grid.buttons) button.disabled = into() === "played" && table.has(card);
  for (const part of document.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== into();
  for (const doubt of doubts()) doubt.setAttribute("aria-pressed", !inCase(doubt.dataset.doubt));
  for (const link of document.querySelectorAll("[data-same-case]")) link.href = withCase(link.href);
  if (table.size || played) cleared = null;
  restore.hidden = !cleared;
}

/** Takes a doubted card away, so that the right one can be tapped, or puts it back. */
function crossOut(card) {
  const wasPlayed = card === played || (card === doubtedPlayed && !table.has(card));
  enter(wasPlayed ? "played" : "table");
  if (wasPlayed) play(card === played ? "" : card, false);
  else lay(card, !table.has(card));
}

function withCase(address, shown) {
  const url = new URL(address, location.href);
  const fields = { table: [...table].join(" "), played, take: [...take].join(" "), last, show: shown };
  for (const [name, value] of Object.entries(fields)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url;
}

/** Ask for the ruling on the case as it stands. True once it is shown; an answer to an older case never is. */
async function rule(shown = "") {
  const mine = ++asked;
  show();
  history.replaceState({ cleared }, "", withCase(location.href, shown));
  try {
    const { html } = await ask(withCase(page.dataset.ruling, shown));
    if (mine !== asked) return false;
    update(html);
    trouble.hidden = true;
    return true;
  } catch (problem) {
    if (mine !== asked) return false;
    document.getElementById("ruling").replaceChildren();
    trouble.textContent = problem.message || trouble.dataset.lost;
    trouble.hidden = false;
    if (problem.passing) setTimeout(() => mine === asked && rule(shown), RETRY_MS);
    return false;
  }
}

function tell(html) {
  note.innerHTML = html;
  note.hidden = !note.childElementCount;
}

photoPicker(document.querySelector(".photo-picker"), {
  url: page.dataset.photo,
  fields: () => ({
    into: into(),
    doubts: doubts().map((doubt) => doubt.dataset.doubt).filter(inCase).join(" "),
    then: location.pathname + location.search,
  }),
  onSent({ cards, note: html }, _photo, fields) {
    tell(html);
    if (!note.hidden) note.scrollIntoView({ block: "center" });
    if (!cards.length) return;
    if (fields.into === "played") return play((doubtedPlayed = cards[0]), note.hidden);
    for (const card of cards) if (card !== played) table.add(card);
    rule();
  },
});

page.addEventListener("change", ({ target }) => {
  if (target.name === "into") show();
  if (target.name !== "last") return;
  last = target.checked ? "1" : "";
  rule();
});

page.addEventListener("click", ({ target }) => {
  const { takeCard, doubt, show: shown } = target.closest("button")?.dataset ?? {};
  if (doubt) crossOut(doubt);
  if (takeCard && !take.delete(takeCard)) take.add(takeCard);
  if (takeCard || shown) rule(shown);
});

document.getElementById("next").addEventListener("click", () => {
  enter("played");
  page.scrollIntoView({ block: "start" });
});

function setCase(next) {
  [table, take, played, last] = [new Set(next.table), new Set(next.take), next.played ?? "", next.last ?? ""];
  tell(next.note ?? "");
  enter(played ? "played" : "table");
  rule();
  scrollTo(0, 0);
}

for (const button of document.querySelectorAll("[data-clear]")) {
  button.addEventListener("click", () => {
    if (table.size || played) cleared = { table: [...table], take: [...take], played, last, note: note.innerHTML };
    setCase({});
  });
}
restore.addEventListener("click", () => setCase(cleared));

enter(played ? "played" : "table");
