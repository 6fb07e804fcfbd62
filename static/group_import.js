// Sends a group's file in pieces, each ending where a line does, so that no file is too large and a lost piece can be
// sent again.

import { ask, inMemory } from "./net.js";

const PIECE_BYTES = 512 * 1024;
const PAUSE_MS = 5000;
const [NEW_LINE, OPENING] = [10, 123];

const form = document.getElementById("import");
const button = document.querySelector("button[form=import]");
const progress = form.querySelector("progress");
const trouble = form.querySelector("[role=alert]");
let [sent, continues] = [0, ""];

/** Where the first line starts that does so at `from` or later. UTF-16 has none, and goes whole. */
async function lineStart(file, from) {
  for (; from < file.size; from += PIECE_BYTES) {
    const bytes = new Uint8Array(await file.slice(from, from + PIECE_BYTES + 1).arrayBuffer());
    const at = bytes.findIndex((byte, place) => byte === NEW_LINE && bytes[place + 1] === OPENING);
    if (at >= 0) return from + at + 1;
  }
  return file.size;
}

async function send(file) {
  for (;;) {
    const end = await lineStart(file, sent + PIECE_BYTES);
    const body = new FormData();
    body.append("file", await inMemory(file.slice(sent, end)), "group.jsonl");
    body.append("continues", continues);
    body.append("more", end < file.size);
    const answer = await ask(location.href, { body }).catch((problem) => {
      if (problem.status !== 429) throw problem;
      return new Promise((resolve) => setTimeout(resolve, PAUSE_MS)); // a very large file outruns the server's rate
    });
    if (!answer) continue;
    if (answer.go) return location.replace(answer.go);
    [sent, continues] = [end, answer.continues];
    progress.value = sent / file.size;
  }
}

function show(busy, words = "") {
  button.disabled = form.elements.file.disabled = busy;
  progress.hidden = !busy;
  trouble.textContent = words;
  trouble.hidden = !words;
}

form.addEventListener("change", () => ([sent, continues] = [0, ""]));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  show(true);
  send(form.elements.file.files[0]).catch((problem) => {
    if (!problem.passing) [sent, continues] = [0, ""];
    show(false, problem.message || document.documentElement.dataset.lost);
  });
});
