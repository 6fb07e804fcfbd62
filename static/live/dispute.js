// A dispute: the camera, its photos and the grid, or the few cards that decide a primiera.

import { randomName } from "../net.js";
import { Connection, urls } from "./connection.js";
import { all, on, showWhen } from "./dom.js";
import { expected } from "./expected.js";
import { Photos } from "./photos.js";
import { Piles } from "./piles.js";
import { Screens } from "./screens.js";

const connection = new Connection({ asked: () => ({ shown: round().deal }), changed });
const screens = new Screens(changed);
const round = () => expected(connection.state, connection.outbox.steps);
const page = { round, take, screens, connection };
const [piles, photos] = [new Piles(page), new Photos(page)];
const first = () => urls.first ?? (round().photos ? "photo" : round().begun ? "grid" : "camera");

/** @param {import("./outbox.js").Step} step */
function take(step) {
  const { deal, base, revision } = round();
  connection.handle({ type: "took", step: { deal, base, seen: revision, ...step, id: randomName() } });
}

function changed() {
  const [now, { steps, offline }] = [round(), connection.outbox];
  if (all("[name=side]").length !== now.sweeps.length) return location.reload(); // a photo has shown more piles
  const flags = [...photos.draw(now.deal, offline), ...piles.draw(now)];
  const sent = now.drawn.length > 0 && !steps.length && !flags.includes("uploading");
  if (screens.current === "photo" && sent && !now.photos) return screens.show([first()]);
  showWhen([...flags, screens.current, "drawn", offline && "offline", sent && "sent", now.begun && "entered", now.undoable && "undoable"]);
  for (const question of all("#questions > *")) question.toggleAttribute("inert", !sent);
}

on("[data-go]", ({ dataset }, event) => {
  if (dataset.go === "back" && screens.trail.length === 1) return;
  event.preventDefault();
  if (dataset.go === "back") history.back();
  else if (dataset.go === "first") screens.show([first()]);
  else screens.open(dataset.go);
});

screens.show(history.state?.trail ?? [first()]);
connection.start();
