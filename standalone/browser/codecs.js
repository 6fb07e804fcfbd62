// Decodes and encodes pictures, for stand_ins/codecs.py. The browser opens photos, so it takes whatever the phone's
// camera makes. But it does so only asynchronously, so the small JPEGs that the reader needs in mid-work go through MozJPEG.

import createDecoder from "../reader/mozjpeg_dec.js";
import createEncoder from "../reader/mozjpeg_enc.js";
import { withBytes } from "./buffers.js";

const STRIP_ROWS = 64;

// WebKit is slow to collect used pixels, and frees them at once if they are detached. Chromium then forgets to collect them.
const IS_WEBKIT = !/Chrome\/|Firefox\//.test(navigator.userAgent);

// The quickest. Without `optimize_coding`, MozJPEG also writes about one small picture in a hundred damaged.
const BASELINE = {
  baseline: true,
  arithmetic: false,
  progressive: false,
  optimize_coding: true,
  smoothing: 0,
  color_space: 3,
  quant_table: 0,
  trellis_multipass: false,
  trellis_opt_zero: false,
  trellis_opt_table: false,
  trellis_loops: 1,
  auto_subsample: false,
  chroma_subsample: 2,
  separate_chroma_quality: false,
  chroma_quality: 75,
};

function takeAsBgr(rgba, bytes, to) {
  for (let from = 0; from < rgba.length; from += 4, to += 3) {
    bytes[to] = rgba[from + 2];
    bytes[to + 1] = rgba[from + 1];
    bytes[to + 2] = rgba[from];
  }
  if (IS_WEBKIT) rgba.buffer.transfer?.(0);
}

export async function startCodecs() {
  const quiet = { noInitialRun: true, printErr() {} };
  const [decoder, encoder] = await Promise.all([createDecoder({ ...quiet }), createEncoder({ ...quiet })]);
  let photo = null;
  let photoBytes = 0;
  let canvas = null;

  function closePhoto() {
    photo?.close();
    photo = null;
  }

  return {
    /** Before the request that will ask for it. */
    async openPhoto(blob) {
      photo = await createImageBitmap(blob, { colorSpaceConversion: "none" }).catch(() => null);
      photoBytes = blob.size;
    },
    closePhoto,
    photoSize: (bytes) => (photo && bytes === photoBytes ? [photo.width, photo.height] : []),

    /** Fills the array with the upright photo, as BGR, and white behind anything transparent. */
    takePhoto(array, width, height) {
      canvas ??= new OffscreenCanvas(1, 1);
      Object.assign(canvas, { width, height });
      const pen = canvas.getContext("2d", { willReadFrequently: true });
      Object.assign(pen, { fillStyle: "white", imageSmoothingQuality: "high" });
      pen.fillRect(0, 0, width, height);
      pen.drawImage(photo, 0, 0, width, height);
      closePhoto();
      withBytes(array, (bytes) => {
        for (let top = 0; top < height; top += STRIP_ROWS) {
          takeAsBgr(pen.getImageData(0, top, width, Math.min(STRIP_ROWS, height - top)).data, bytes, 3 * width * top);
        }
      });
      Object.assign(canvas, { width: 1, height: 1 }); // or it would keep its pixels until they are collected
    },

    decodeJpeg: (jpeg) => withBytes(jpeg, (bytes) => decoder.decode(bytes, false)),
    takePixels: (array, { data }) => withBytes(array, (bytes) => takeAsBgr(data, bytes, 0)),
    encodeJpeg: (rgba, width, height, quality) =>
      withBytes(rgba, (bytes) => encoder.encode(bytes, width, height, { ...BASELINE, quality })),
  };
}
