/** Picks the frames that are worth reading, from a small copy of each. vision/moving/stills.py says how and why. */

export const FRAME_SIDE = 640;
export const THUMB_SIDE = 64;

const PATCH = 8;
const CHANGED = 0.07;
const AT_REST = 0.3;
const SLOWED = 0.65;
const PAPER = 0.4;
const DIMMEST = 40;
const [SOONEST, RESTLESS, LATEST] = [0.095, 0.24, 0.95];

export class Stills {
  constructor() {
    this.taken = this.before = new Uint8Array(THUMB_SIDE ** 2);
    this.takenAt = -Infinity;
    this.caught = patches(() => 0);
    this.hasStirred = false;
  }

  /**
   * Whether to read this frame.
   * @param {ArrayLike<number>} rgba The frame, squeezed to THUMB_SIDE by THUMB_SIDE.
   * @param {number} seconds
   */
  offer(rgba, seconds) {
    const now = this.before.map((_, at) => Math.min(rgba[4 * at], rgba[4 * at + 1], rgba[4 * at + 2]));
    const [before, waited] = [this.before, seconds - this.takenAt];
    this.before = now;
    const lightness = patches((at) => now[at]);
    const change = patches((at) => Math.abs(now[at] - this.taken[at]));
    const motion = patches((at) => Math.abs(now[at] - before[at]));
    const paper = Math.max(...lightness, DIMMEST);
    let [changed, atRest] = [0, 0];
    change.forEach((amount, patch) => {
      if (amount <= CHANGED * paper || lightness[patch] <= PAPER * paper) return;
      changed += amount;
      if (motion[patch] < AT_REST * amount) atRest += amount;
    });
    this.hasStirred ||= changed > 0;
    if (waited < SOONEST) return false;
    const still = motion.reduce((sum, amount, patch) => sum + (this.caught[patch] ? amount : 0), 0);
    const hasSlowed = still < SLOWED * this.caught.reduce((sum, amount) => sum + amount);
    if (2 * atRest <= changed && !hasSlowed && waited <= (this.hasStirred ? RESTLESS : LATEST)) return false;
    [this.taken, this.takenAt, this.hasStirred] = [now, seconds, false];
    this.caught = motion.map((amount, patch) =>
      amount > CHANGED * paper && lightness[patch] > PAPER * paper ? amount : 0,
    );
    return true;
  }
}

/**
 * The mean of each patch.
 * @param {(pixel: number) => number} valueOf
 */
function patches(valueOf) {
  const across = THUMB_SIDE / PATCH;
  const means = new Float32Array(across ** 2);
  for (let at = 0; at < THUMB_SIDE ** 2; at++) {
    const [row, column] = [Math.floor(at / THUMB_SIDE / PATCH), Math.floor((at % THUMB_SIDE) / PATCH)];
    means[row * across + column] += valueOf(at) / PATCH ** 2;
  }
  return means;
}
