// The cut-outs of the pile under the camera, the newest first. One that is taken out stays, to be put back.

import { held } from "./dealing.js";
import { all, one, write } from "./dom.js";

/**
 * A pack that is being taught names each card by its place, which is what `nameAt` gives.
 * @type {(strip: HTMLElement, pile: import("./dealing.js").Pile, nameAt?: (place: number) => Element | undefined) => void}
 */
export function drawStrip(strip, pile, nameAt) {
  const blank = /** @type {HTMLTemplateElement} */ (one("#counted")).content.children[0];
  const drawn = new Map(all("[data-number]", strip).map((button) => [Number(button.dataset.number), button]));
  const places = held(pile);
  /** @type {HTMLElement | null} */
  let older = null;
  for (const card of pile.cards) {
    const button = drawn.get(card.number) ?? /** @type {HTMLElement} */ (blank.cloneNode(true));
    if (!drawn.delete(card.number)) {
      button.dataset.number = String(card.number);
      strip.insertBefore(button, older);
      strip.scrollLeft = 0;
    }
    older = button;
    const [image, crop, isOut] = [one("img", button), pile.crops[card.number], !places.includes(card)];
    const taught = nameAt?.(places.indexOf(card));
    if (crop && image.getAttribute("src") !== crop) image.setAttribute("src", crop);
    button.toggleAttribute("data-out", isOut);
    button.classList.toggle("unread", !card.read);
    const name = taught?.getAttribute("aria-label") || card.name || strip.dataset.unread || "";
    write(one(".sr", button), strip.dataset[isOut ? "putBack" : "takeOut"]?.replace("#", name) ?? "");
    const label = one(".taught-as", button);
    if (label.innerHTML !== (taught?.outerHTML ?? "")) label.innerHTML = taught?.outerHTML ?? "";
  }
  for (const gone of drawn.values()) gone.remove();
}
