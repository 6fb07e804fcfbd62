// The layers of a network that change the size of its maps. `pixel` is a whole number of vectors.

import { VECTOR } from "./vectors";

/** The greatest value in each window. */
export function pool(
  source: usize,
  count: i32,
  height: i32,
  width: i32,
  pixel: usize,
  result: usize,
  side: i32,
  stride: i32,
  margin: i32,
): void {
  for (let picture = 0; picture < count; picture++) {
    for (let top = -margin; top + side <= height + margin; top += stride) {
      for (let left = -margin; left + side <= width + margin; left += stride) {
        for (let at: usize = 0; at < pixel; at += VECTOR) v128.store(result + at, f32x4.splat(-Infinity));
        for (let y = max(top, 0); y < min(top + side, height); y++) {
          for (let x = max(left, 0); x < min(left + side, width); x++) {
            const from = source + pixel * ((picture * height + y) * width + x);
            for (let at: usize = 0; at < pixel; at += VECTOR) {
              v128.store(result + at, f32x4.pmax(v128.load(result + at), v128.load(from + at)));
            }
          }
        }
        result += pixel;
      }
    }
  }
}

/** Repeats each pixel `factor` times either way, and adds another map if there is one. The sizes are the result's. */
export function enlarge(
  source: usize,
  rows: i32,
  width: i32,
  pixel: usize,
  factor: i32,
  added: usize,
  result: usize,
): void {
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < width; x++) {
      const from = source + pixel * ((y / factor) * (width / factor) + x / factor);
      const offset = pixel * (y * width + x);
      for (let at: usize = 0; at < pixel; at += VECTOR) {
        const value = v128.load(from + at);
        v128.store(result + offset + at, added ? f32x4.add(value, v128.load(added + offset + at)) : value);
      }
    }
  }
}
