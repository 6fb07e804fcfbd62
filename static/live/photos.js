// The photos of piles. Each stays on the phone until the server has read it, and for a day after, to be shown.

import { randomName } from "../net.js";
import { photoPicker } from "../photo.js";
import { phone, say, urls } from "./connection.js";
import { all, on, one } from "./dom.js";

const LIFE_MS = 24 * 60 * 60 * 1000;

/** @typedef {{blob: Blob, fields: Record<string, any>, width?: number, height?: number}} Photo */

/** A browser may refuse to keep anything; then photos last as long as the page. @type {<T>(use: (album: any) => Promise<T>) => Promise<T | null>} */
async function inAlbum(use) {
  try {
    return await use(await idb.openDB("sweepkeeper", 1, { upgrade: (album) => album.createObjectStore("photos", { keyPath: "fields.name" }) }));
  } catch {
    return null;
  }
}

/** As bytes, because WebKit keeps no Blob in a private tab. @type {(photo: Photo, unsent: boolean) => Promise<unknown>} */
const keep = ({ blob, fields }, unsent) =>
  inAlbum(async (album) => album.put("photos", { fields, bytes: await blob.arrayBuffer(), type: blob.type, owner: urls.owner, unsent, kept: Date.now() }));
const drop = (/** @type {Photo} */ { fields }) => inAlbum((album) => album.delete("photos", fields.name));

export class Photos {
  /** @type {Map<string, string>} Their addresses, by name. */
  pictures = new Map();
  /** @type {string | undefined} The side that the next photo is being taken for. */
  whose;
  looked = false; // among the kept photos, one of which may be unsent

  /** @param {import("./piles.js").Page & {connection: import("./connection.js").Connection, way?: string}} page */
  constructor({ round, screens, connection, way }) {
    const refresh = () => connection.handle({ type: "wanted" });
    this.picker = photoPicker(one(".dock"), {
      url: urls.photoUrl,
      fields: () => ({ deal: round().deal, base: round().base, seen: round().revision, phone, name: randomName(), ...(way && { way }), ...(this.whose && { side: this.whose }) }),
      onChosen: screens.changed,
      onTaken: (/** @type {Photo} */ photo) => {
        one("#unusable").replaceChildren();
        if (photo.width && photo.height) photo.fields.height = Math.round((1000 * photo.height) / photo.width);
        this.show(photo);
        return keep(photo, true);
      },
      onDiscarded: (/** @type {Photo} */ photo) => drop(photo).then(screens.changed),
      onSent: async (/** @type {any} */ answer, /** @type {Blob} */ blob, /** @type {Photo["fields"]} */ fields) => {
        connection.state = { ...connection.state, drawn: [] }; // what the page holds is still without it
        one("#unusable").innerHTML = answer.unusable ?? "";
        await (answer.unusable ? drop({ blob, fields }) : keep({ blob, fields }, false));
        connection.outbox = { ...connection.outbox, go: answer.go ?? connection.outbox.go };
        say(answer.say ?? "");
        if (answer.unusable && screens.current !== "match") screens.open("camera");
        else if (screens.current === "camera") screens.show([...screens.trail.filter((it) => it !== "camera" && it !== "photo"), "photo"]);
        refresh();
      },
    });
    on("label", (label) => (this.whose = label.dataset.whose ?? (label.closest(".camera") && screens.current !== "camera" ? this.whose : undefined)));
    on(".photo-frame", (frame) => screens.changed(void frame.toggleAttribute("open")));
    inAlbum((album) => album.getAll("photos")).then((/** @type {any} */ kept) => {
      for (const { bytes, type, blob = new Blob([bytes], { type }), ...photo } of kept ?? []) {
        if (!photo.unsent && Date.now() - photo.kept > LIFE_MS) drop(photo);
        else if ((photo.owner ?? urls.owner) !== urls.owner || this.pictures.has(photo.fields.name)) continue;
        else if (this.show({ ...photo, blob }) && photo.unsent) this.picker.send({ ...photo, blob });
      }
      this.looked = true;
      screens.changed();
    });
  }

  /** What did not become a JPEG is what this browser cannot draw, such as HEIC. @param {Photo} photo */
  show({ blob, fields }) {
    return this.pictures.set(fields.name, blob.type === "image/jpeg" ? URL.createObjectURL(blob) : "");
  }

  /** Gives its flags. @type {(deal: number, offline: boolean) => unknown[]} */
  draw(deal, offline) {
    if (!offline && document.body.dataset.flags?.includes("offline")) queueMicrotask(this.picker.retry);
    for (const svg of all(".photo svg[data-window]")) {
      const [image, view] = [one("image", svg), svg.dataset[svg.closest("[open]") ? "whole" : "window"] ?? ""];
      const picture = this.pictures.get(image.dataset.photo ?? "");
      svg.setAttribute("viewBox", view);
      if (picture && image.getAttribute("href") !== picture) image.setAttribute("href", picture);
    }
    return [(!this.looked || this.picker.unsent().some((/** @type {Photo} */ { fields }) => (fields.deal ?? deal) === deal)) && "uploading"];
  }
}
