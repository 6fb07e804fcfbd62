// New pixels from weighted old ones: resizing, blurring and warping.

import { addProduct, loadFour, storeFour, VECTOR } from "./vectors";

/**
 * A separable filter. Each new row is a weighted sum of `down` old rows, and each new column of `across` old columns.
 * A table gives them in turn, each as its number and its weight. `nudge` is added before rounding.
 */
function resampleOf<T>(
  source: usize,
  width: usize,
  channels: usize,
  rowTable: usize,
  rows: i32,
  down: usize,
  columnTable: usize,
  columns: i32,
  across: usize,
  nudge: f32,
  line: usize,
  result: usize,
): void {
  const values = width * channels;
  for (let row = 0; row < rows; row++) {
    memory.fill(line, 0, 4 * values + VECTOR);
    for (const end = rowTable + 8 * down; rowTable < end; rowTable += 8) {
      if (load<f32>(rowTable, 4) == 0) continue;
      const from = source + load<usize>(rowTable) * values * sizeof<T>();
      const weight = v128.load32_splat(rowTable, 4);
      for (let at: usize = 0; at < values; at += 4) {
        const sum = line + 4 * at;
        v128.store(sum, addProduct(v128.load(sum), weight, loadFour<T>(from + at * sizeof<T>())));
      }
    }
    for (let column = 0; column < columns; column++) {
      const first = columnTable + 8 * across * column;
      for (let channel: usize = 0; channel < channels; channel += 4) {
        let sum = f32x4.splat(nudge);
        for (let tap = first; tap < first + 8 * across; tap += 8) {
          const value = v128.load(line + 4 * (load<usize>(tap) * channels + channel));
          sum = addProduct(sum, v128.load32_splat(tap, 4), value);
        }
        storeFour<T>(result + channel * sizeof<T>(), sum);
      }
      result += channels * sizeof<T>();
    }
  }
}

export function resample(
  isBytes: bool,
  source: usize,
  width: usize,
  channels: usize,
  rowTable: usize,
  rows: i32,
  down: usize,
  columnTable: usize,
  columns: i32,
  across: usize,
  nudge: f32,
  line: usize,
  result: usize,
): void {
  if (isBytes)
    resampleOf<u8>(source, width, channels, rowTable, rows, down, columnTable, columns, across, nudge, line, result);
  else
    resampleOf<f32>(source, width, channels, rowTable, rows, down, columnTable, columns, across, nudge, line, result);
}

function between(one: v128, other: v128, share: f32): v128 {
  return addProduct(one, f32x4.splat(share), f32x4.sub(other, one));
}

/** `outside` is the colour round the picture, or 0 to continue its edges. */
function pixelOrBorder<T>(source: usize, height: i32, width: i32, pixel: usize, outside: usize, x: i32, y: i32): v128 {
  if (outside && (<u32>x >= <u32>width || <u32>y >= <u32>height)) return v128.load(outside);
  return loadFour<T>(source + pixel * (min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)));
}

/** Four channels at a place between pixels. */
function bilinear<T>(source: usize, height: i32, width: i32, pixel: usize, outside: usize, x: f32, y: f32): v128 {
  if (x >= 0 && y >= 0 && x < <f32>(width - 1) && y < <f32>(height - 1)) {
    const at = source + pixel * (<i32>y * width + <i32>x);
    const below = at + pixel * width;
    const upper = between(loadFour<T>(at), loadFour<T>(at + pixel), x - floor(x));
    return between(upper, between(loadFour<T>(below), loadFour<T>(below + pixel), x - floor(x)), y - floor(y));
  }
  return bilinearAtEdge<T>(source, height, width, pixel, outside, x, y);
}

function bilinearAtEdge<T>(source: usize, height: i32, width: i32, pixel: usize, outside: usize, x: f32, y: f32): v128 {
  x = x > -1 ? min(x, <f32>width) : -1; // also for what is not a number
  y = y > -1 ? min(y, <f32>height) : -1;
  const left = <i32>floor(x);
  const top = <i32>floor(y);
  const upperLeft = pixelOrBorder<T>(source, height, width, pixel, outside, left, top);
  const upperRight = pixelOrBorder<T>(source, height, width, pixel, outside, left + 1, top);
  const lowerLeft = pixelOrBorder<T>(source, height, width, pixel, outside, left, top + 1);
  const lowerRight = pixelOrBorder<T>(source, height, width, pixel, outside, left + 1, top + 1);
  const upper = between(upperLeft, upperRight, x - floor(x));
  return between(upper, between(lowerLeft, lowerRight, x - floor(x)), y - floor(y));
}

/** Each new pixel, of up to four channels, comes from where the homography points. `matrix` has its columns as vectors. */
function warpOf<T>(
  source: usize,
  height: i32,
  width: i32,
  channels: usize,
  outside: usize,
  matrix: usize,
  rows: i32,
  columns: i32,
  result: usize,
): void {
  const pixel = channels * sizeof<T>();
  const step = v128.load(matrix);
  for (let row = 0; row < rows; row++) {
    const start = addProduct(v128.load(matrix, 2 * VECTOR), f32x4.splat(<f32>row), v128.load(matrix, VECTOR));
    for (let column = 0; column < columns; column++) {
      const far = addProduct(start, f32x4.splat(<f32>column), step);
      const place = f32x4.div(far, f32x4.splat(f32x4.extract_lane(far, 2)));
      const x = f32x4.extract_lane(place, 0);
      const y = f32x4.extract_lane(place, 1);
      storeFour<T>(result, bilinear<T>(source, height, width, pixel, outside, x, y));
      result += pixel;
    }
  }
}

export function warp(
  isBytes: bool,
  source: usize,
  height: i32,
  width: i32,
  channels: usize,
  outside: usize,
  matrix: usize,
  rows: i32,
  columns: i32,
  result: usize,
): void {
  if (isBytes) warpOf<u8>(source, height, width, channels, outside, matrix, rows, columns, result);
  else warpOf<f32>(source, height, width, channels, outside, matrix, rows, columns, result);
}

/** Each new pixel comes from its own pair of coordinates in `places`, with zeros round the picture. */
export function remap(
  source: usize,
  height: i32,
  width: i32,
  channels: usize,
  zeros: usize,
  places: usize,
  count: usize,
  result: usize,
): void {
  for (const end = places + 8 * count; places < end; places += 8) {
    const x = load<f32>(places);
    const y = load<f32>(places, 4);
    for (let at: usize = 0; at < 4 * channels; at += VECTOR) {
      v128.store(result + at, bilinear<f32>(source + at, height, width, 4 * channels, zeros, x, y));
    }
    result += 4 * channels;
  }
}
