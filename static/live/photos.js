// The photos of piles. Each stays on the phone until the server has read it, and for a day after, to be shown.

import { randomName } from "../net.js";
import { photoPicker } from "../photo.js";
import { phone, urls } from "./connection.js";
import { all, on, one } from "./dom.js";
import { shelf } from "./shelf.js";

const LIFE_MS = 24 * 60 * 60 * 1000;

/** @typedef {{blob: Blob, fields: Record<string, any>, width?: number, height?: number}} Photo */

const inAlbum = shelf("sweepkeeper", "photos", "fields.name");

/** As bytes, because WebKit keeps no Blob in a private tab. @type {(photo: Photo, unsent: boolean) => Promise<unknown>} */
async function keep({ blob, fields }, unsent) {
  const photo = {
    fields,
    bytes: await blob.arrayBuffer(),
    type: blob.type,
    owner: urls.owner,
    unsent,
    kept: Date.now(),
  };
  return inAlbum((it) => it.put("photos", photo));
}

const drop = (/** @type {Photo} */ { fields }) => inAlbum((it) => it.delete("photos", fields.name));

export class Photos {
  /** @type {Map<string, string>} Their addresses, by name. */
  pictures = new Map();
  /** @type {string | undefined} The side that the next photo is being taken for. */
  whose;
  looked = false; // among the kept photos, one of which may be unsent
  offline = false;
  shooting = false; // until a still from the viewfinder is on its way
  sentOn = ""; // the screen that says what was wrong with the last photo

  /** @param {import("./entry.js").EntryPage} page */
  constructor(page) {
    this.page = page;
    this.picker = photoPicker(one(".dock"), {
      url: urls.photoUrl,
      fields: () => this.fields(),
      onChosen: () => page.draw(),
      onTaken: (/** @type {Photo} */ photo) => this.taken(photo),
      onDiscarded: (/** @type {Photo} */ photo) => drop(photo).then(() => page.draw()),
      onSent: (/** @type {any} */ answer, /** @type {Blob} */ blob, /** @type {object} */ fields) =>
        this.sent(answer, { blob, fields }),
    });
    on("label", (label, { target }) => target instanceof HTMLInputElement || (this.whose = label.dataset.whose));
    on(".photo-frame", (frame) => {
      frame.toggleAttribute("open");
      page.draw();
    });
    this.look();
  }

  fields() {
    const [{ deal, base, revision }, side] = [this.page.round, this.whose];
    this.whose = undefined;
    return {
      deal,
      base,
      seen: revision,
      phone,
      name: randomName(),
      ...(this.page.way && { way: "camera" }),
      ...(side && { side }),
    };
  }

  /** @param {Photo} photo */
  taken(photo) {
    one("#unusable").replaceChildren();
    if (photo.width && photo.height) photo.fields.height = Math.round((1000 * photo.height) / photo.width);
    this.hold(photo);
    return keep(photo, true);
  }

  /** One from the viewfinder's own shutter, one at a time. @param {{blob: Blob, width: number, height: number}} still */
  async shot(still) {
    if (this.shooting || this.picker.unsent().length) return;
    const photo = { ...still, fields: this.fields() };
    this.shooting = true;
    await this.taken(photo);
    this.shooting = false;
    this.picker.send(photo);
    this.page.draw();
  }

  /** @type {(answer: {unusable?: string, go?: string, say?: string}, photo: Photo) => Promise<void>} */
  async sent({ unusable = "", go, say }, photo) {
    const { connection, screens, viewfinder } = this.page;
    connection.outdate();
    await (unusable ? drop(photo) : keep(photo, false));
    connection.handle({ type: "uploaded", go, say });
    if (unusable && screens.current !== "match") screens.open("camera");
    else if (!unusable && viewfinder.giveWayToPhoto() && screens.current === "camera") screens.replace("photo");
    one("#unusable").innerHTML = unusable;
    this.sentOn = screens.current;
  }

  async look() {
    for (const { bytes, type, ...kept } of (await inAlbum((it) => it.getAll("photos"))) ?? []) {
      const photo = { blob: new Blob([bytes], { type }), ...kept };
      if (!photo.unsent && Date.now() - photo.kept > LIFE_MS) drop(photo);
      else if ((photo.owner ?? urls.owner) === urls.owner && !this.pictures.has(photo.fields.name)) {
        this.hold(photo);
        if (photo.unsent && (photo.owner || this.page.connection.state.was === photo.fields.key))
          this.picker.send(photo);
      }
    }
    this.looked = true;
    this.page.draw();
  }

  /** What did not become a JPEG is what this browser cannot draw, such as HEIC. @param {Photo} photo */
  hold({ blob, fields }) {
    this.pictures.set(fields.name, blob.type === "image/jpeg" ? URL.createObjectURL(blob) : "");
  }

  /** Gives its flags. @type {(deal: number, offline: boolean) => unknown[]} */
  draw(deal, offline) {
    if (this.offline && !offline) queueMicrotask(this.picker.retry);
    this.offline = offline;
    if (this.page.screens.current !== this.sentOn) one("#unusable").replaceChildren();
    for (const svg of all(".photo svg[data-window]")) {
      const image = one("image", svg);
      const picture = this.pictures.get(image.dataset.photo ?? "");
      svg.setAttribute("viewBox", svg.dataset[svg.closest("[open]") ? "whole" : "window"] ?? "");
      if (picture && image.getAttribute("href") !== picture) image.setAttribute("href", picture);
    }
    const unsent = this.picker.unsent().some((/** @type {Photo} */ { fields }) => (fields.deal ?? deal) === deal);
    return [(unsent || !this.looked) && "uploading"];
  }
}
