// Morphology, and connected regions.

import { VECTOR } from "./vectors";

/** Each new value is the greatest, or the least, of the old ones at these offsets from it. All sizes are in bytes. */
export function extreme(
  isBytes: bool,
  isGreatest: bool,
  source: usize,
  size: usize,
  offsets: usize,
  count: usize,
  result: usize,
): void {
  for (let at: usize = 0; at < size; at += VECTOR) {
    let best = v128.load(source + at + load<usize>(offsets));
    for (let next: usize = 1; next < count; next++) {
      const other = v128.load(source + at + load<usize>(offsets + 4 * next));
      if (isBytes) best = isGreatest ? i8x16.max_u(best, other) : i8x16.min_u(best, other);
      else best = isGreatest ? f32x4.pmax(best, other) : f32x4.pmin(best, other);
    }
    v128.store(result + at, best);
  }
}

/** Gives one number to all that is joined to the pixel at `start`, and notes its box and its area. */
function flood(
  mask: usize,
  height: i32,
  width: i32,
  byCorners: bool,
  start: i32,
  number: i32,
  queue: usize,
  labels: usize,
  stats: usize,
): void {
  let left = width;
  let top = height;
  let right = 0;
  let bottom = 0;
  let area = 1;
  store<i32>(queue, start);
  store<i32>(labels + 4 * start, number);
  for (let next = 0; next < area; next++) {
    const row = load<i32>(queue + 4 * next) / width;
    const column = load<i32>(queue + 4 * next) - row * width;
    left = min(left, column);
    top = min(top, row);
    right = max(right, column);
    bottom = max(bottom, row);
    for (let y = max(row - 1, 0); y <= min(row + 1, height - 1); y++) {
      for (let x = max(column - 1, 0); x <= min(column + 1, width - 1); x++) {
        const place = y * width + x;
        if (!load<u8>(mask + place) || load<i32>(labels + 4 * place)) continue;
        if (!byCorners && x != column && y != row) continue;
        store<i32>(labels + 4 * place, number);
        store<i32>(queue + 4 * area++, place);
      }
    }
  }
  v128.store(stats, i32x4(left, top, right + 1 - left, bottom + 1 - top));
  store<i32>(stats, area, VECTOR);
}

/**
 * Numbers the regions of a mask from 1, and gives how many there are. `stats` gets five numbers for each.
 * Where corners join, OpenCV looks at two rows at a time, and so meets the regions in that order.
 */
export function label(
  mask: usize,
  height: i32,
  width: i32,
  byCorners: bool,
  queue: usize,
  labels: usize,
  stats: usize,
): i32 {
  const band = byCorners ? 2 : 1;
  let count = 0;
  memory.fill(labels, 0, 4 * height * width);
  for (let top = 0; top < height; top += band) {
    for (let x = 0; x < width; x++) {
      for (let y = top; y < min(top + band, height); y++) {
        const place = y * width + x;
        if (!load<u8>(mask + place) || load<i32>(labels + 4 * place)) continue;
        flood(mask, height, width, byCorners, place, count + 1, queue, labels, stats + 20 * count);
        count++;
      }
    }
  }
  return count;
}
