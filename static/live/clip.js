// Reads a filmed clip in the page, as if it were the live camera. Only the frames that are picked leave the phone.

import { Sampler } from "./sampler.js";

export const LONGEST_SECONDS = 180;
const STEP_SECONDS = 1 / 15; // when it is stepped through
const WIDEST_STEP_SECONDS = 0.11; // three frames; a card can rest for as few as five
const MOST_SKIPS = 8;
const FRAME_MS = 500;
const STALL_MS = 20000;

/** @typedef {"read" | "stopped" | "unplayable" | "too-long"} Outcome */

/** Whether the event came, and not an error or nothing. @type {(video: HTMLVideoElement, type: string) => Promise<boolean>} */
function arrival(video, type) {
  return new Promise((resolve) => {
    const done = new AbortController();
    const settle = (/** @type {boolean} */ came) => {
      done.abort();
      resolve(came);
    };
    video.addEventListener(type, () => settle(true), { signal: done.signal });
    video.addEventListener("error", () => settle(false), { signal: done.signal });
    setTimeout(settle, STALL_MS, false);
  });
}

export class Clip {
  progress = 0;
  stopped = false;
  skips = 0; // how often playing has passed over frames

  /**
   * `isBusy` says that frames are waiting for the server, and then the clip waits too.
   * @param {HTMLVideoElement} video
   * @param {{take: (frame: import("./dealing.js").Frame) => void, isBusy: () => boolean, moved: () => void}} listener
   */
  constructor(video, listener) {
    this.video = video;
    this.listener = listener;
  }

  /** @type {(file: Blob) => Promise<Outcome>} */
  async read(file) {
    const { video } = this;
    const address = URL.createObjectURL(file);
    const opened = await this.open(address);
    const outcome = !opened ? "unplayable" : video.duration > LONGEST_SECONDS ? "too-long" : await this.play();
    URL.revokeObjectURL(address);
    if (video.src === address) {
      video.removeAttribute("src");
      video.load();
    }
    return this.stopped ? "stopped" : outcome;
  }

  /** @param {string} address */
  async open(address) {
    const { video } = this;
    const loaded = arrival(video, "loadeddata");
    video.src = address;
    video.play().catch(() => {}); // an iPhone loads nothing until it is asked to play
    if (!(await loaded) || !video.videoWidth) return false;
    video.pause();
    // A recorder that streams its file writes no length, which is known only after a look at its end.
    if (video.duration === Infinity && !(await this.seek(Number.MAX_SAFE_INTEGER))) return false;
    return this.seek(0);
  }

  /** @param {number} seconds */
  seek(seconds) {
    const arrived = arrival(this.video, "seeked");
    this.video.currentTime = seconds;
    return arrived;
  }

  /** @type {() => Promise<Outcome>} */
  async play() {
    const { video, listener } = this;
    const sampler = new Sampler(video, listener.take);
    /** @type {number | null} */
    let seconds = 0;
    while (seconds !== null && !this.stopped) {
      sampler.look(seconds);
      this.progress = seconds / video.duration;
      listener.moved();
      while (listener.isBusy() && !this.stopped) {
        video.pause();
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      if (seconds + STEP_SECONDS >= video.duration) {
        if (!this.stopped) sampler.send(seconds);
        return "read";
      }
      seconds = await this.frameAfter(seconds);
    }
    return "unplayable";
  }

  /**
   * Playing is quicker than seeking, but passes over frames on a busy phone. Those are gone back for, and a phone
   * that does so often steps through the rest.
   * @type {(seconds: number) => Promise<number | null>}
   */
  async frameAfter(seconds) {
    const { video } = this;
    if (this.stopped) return null;
    if (this.skips < MOST_SKIPS && "requestVideoFrameCallback" in video) {
      if (video.paused) video.play().catch(() => {});
      const shown = await this.nextShown(seconds);
      if (shown - seconds <= WIDEST_STEP_SECONDS) return shown;
      this.skips += 1;
    }
    video.pause();
    return !this.stopped && (await this.seek(seconds + STEP_SECONDS)) ? seconds + STEP_SECONDS : null;
  }

  /** The time of the next frame that is shown after this one, or Infinity if none comes. @type {(seconds: number) => Promise<number>} */
  nextShown(seconds) {
    return new Promise((resolve) => {
      /** @type {VideoFrameRequestCallback} */
      const shown = (_now, { mediaTime }) =>
        mediaTime > seconds ? resolve(mediaTime) : this.video.requestVideoFrameCallback(shown);
      this.video.requestVideoFrameCallback(shown);
      setTimeout(resolve, FRAME_MS, Infinity);
    });
  }
}
