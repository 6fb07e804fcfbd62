// Teaching a pack by dealing it: the order to sort it into, and then the viewfinder.

import { held } from "./dealing.js";
import { all, on, one, showWhen, write } from "./dom.js";
import { Screens } from "./screens.js";
import { Viewfinder } from "./viewfinder.js";

const order = all(".laid-out .card");
const screens = new Screens(draw, arrive);
const viewfinder = new Viewfinder({
  key: location.pathname,
  deal: 1,
  changed: draw,
  delivered: ({ go }) => screens.leave(go),
  nameAt: (place) => order[place],
});

function arrive() {
  screens.show(screens.current === "camera" ? screens.trail : ["order"]);
}

function draw() {
  if (screens.leavingFor) return;
  const flags = viewfinder.draw(screens.current === "camera", 1);
  const wanted = order[held(viewfinder.pile).length];
  if (wanted) {
    one("#wanted .exhibit").innerHTML = wanted.outerHTML;
    write(one("#wanted b"), wanted.getAttribute("aria-label") ?? "");
  }
  showWhen([screens.current, ...flags, !wanted && "whole"]);
}

on("[data-go=camera]", () => screens.open("camera"));
on("[data-go=back]", (_link, event) => {
  if (screens.trail.length === 1) return;
  event.preventDefault();
  history.back();
});
on("[data-whole]", () => viewfinder.unsent.length || viewfinder.finish({}));
arrive();
