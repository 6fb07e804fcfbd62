// A network's convolutions. Each adds a bias and perhaps an earlier layer's output, and raises the sum to `least`.
// `depth` and `outputs` count channels, and `outputs` is a multiple of 8. reader/layers.py lays out the weights.

import { addProduct, VECTOR } from "./vectors";

const PIXELS_AT_ONCE = 32; // these two keep the scratch in the processor's cache
const TILES_AT_ONCE = 16;

/** Multiplies `rows` × `depth` values by weights in strips of 8 outputs. The sums of 4 rows just fill the registers. */
function multiply(values: usize, rows: i32, depth: usize, weights: usize, outputs: usize, products: usize): void {
  const step = 4 * depth;
  for (let strip: usize = 0; strip < outputs; strip += 8) {
    for (let row: usize = 0; row < <usize>rows; row += 4) {
      let left0 = f32x4.splat(0);
      let left1 = left0;
      let left2 = left0;
      let left3 = left0;
      let right0 = left0;
      let right1 = left0;
      let right2 = left0;
      let right3 = left0;
      let weight = weights + strip * step;
      let at = values + row * step;
      const end = at + step;
      do {
        const left = v128.load(weight);
        const right = v128.load(weight, VECTOR);
        let value = v128.load32_splat(at);
        left0 = addProduct(left0, value, left);
        right0 = addProduct(right0, value, right);
        value = v128.load32_splat(at + step);
        left1 = addProduct(left1, value, left);
        right1 = addProduct(right1, value, right);
        value = v128.load32_splat(at + 2 * step);
        left2 = addProduct(left2, value, left);
        right2 = addProduct(right2, value, right);
        value = v128.load32_splat(at + 3 * step);
        left3 = addProduct(left3, value, left);
        right3 = addProduct(right3, value, right);
        weight += 2 * VECTOR;
        at += 4;
      } while (at < end);
      const to = products + 4 * (row * outputs + strip);
      storeEight(to, left0, right0);
      storeEight(to + 4 * outputs, left1, right1);
      storeEight(to + 8 * outputs, left2, right2);
      storeEight(to + 12 * outputs, left3, right3);
    }
  }
}

function storeEight(at: usize, left: v128, right: v128): void {
  v128.store(at, left);
  v128.store(at, right, VECTOR);
}

/** Copies a square of pixels, with zeros for those outside the picture. */
function gather(
  picture: usize,
  height: i32,
  width: i32,
  pixel: usize,
  top: i32,
  left: i32,
  side: i32,
  to: usize,
): void {
  const line = <usize>side * pixel;
  const first = max(left, 0);
  const inside = <usize>(min(left + side, width) - first) * pixel;
  const before = <usize>(first - left) * pixel;
  for (let y = top; y < top + side; y++) {
    let done: usize = 0;
    if (y >= 0 && y < height) {
      const from = picture + <usize>(y * width + first) * pixel;
      for (let at: usize = 0; at < before; at += VECTOR) v128.store(to + at, f32x4.splat(0));
      for (let at: usize = 0; at < inside; at += VECTOR) v128.store(to + before + at, v128.load(from + at));
      done = before + inside;
    }
    for (; done < line; done += VECTOR) v128.store(to + done, f32x4.splat(0));
    to += line;
  }
}

/** Finishes one pixel, which lies `offset` bytes into the result. */
function finish(sums: usize, pixel: usize, bias: usize, added: usize, least: f32, result: usize, offset: usize): void {
  const floor = f32x4.splat(least);
  for (let at: usize = 0; at < pixel; at += VECTOR) {
    let sum = f32x4.add(v128.load(sums + at), v128.load(bias + at));
    if (added) sum = f32x4.add(sum, v128.load(added + offset + at));
    v128.store(result + offset + at, f32x4.pmax(sum, floor));
  }
}

export function convolve(
  source: usize,
  count: i32,
  height: i32,
  width: i32,
  depth: usize,
  weights: usize,
  bias: usize,
  outputs: usize,
  added: usize,
  least: f32,
  result: usize,
  scratch: usize,
  side: i32,
  stride: i32,
  margin: i32,
): void {
  const rows = (height + 2 * margin - side) / stride + 1;
  const columns = (width + 2 * margin - side) / stride + 1;
  const patch = <usize>(side * side) * depth;
  const sums = scratch + 4 * patch * PIXELS_AT_ONCE + VECTOR;
  const all = count * rows * columns;
  for (let first = 0; first < all; first += PIXELS_AT_ONCE) {
    const some = min(PIXELS_AT_ONCE, all - first);
    for (let one = 0; one < some; one++) {
      const line = (first + one) / columns;
      const picture = source + <usize>((line / rows) * height * width) * 4 * depth;
      const top = (line % rows) * stride - margin;
      const left = (first + one - line * columns) * stride - margin;
      gather(picture, height, width, 4 * depth, top, left, side, scratch + 4 * patch * one);
    }
    multiply(scratch, some, patch, weights, outputs, sums);
    for (let one = 0; one < some; one++) {
      finish(sums + 4 * outputs * one, 4 * outputs, bias, added, least, result, 4 * outputs * (first + one));
    }
  }
}

/** Bᵀ of F(4, 3), along one line of six pixels. See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks". */
function spread(from: usize, step: usize, to: usize, toStep: usize, pixel: usize): void {
  const two = f32x4.splat(2);
  const four = f32x4.splat(4);
  for (const end = from + pixel; from < end; from += VECTOR) {
    const d1 = v128.load(from + step);
    const d2 = v128.load(from + 2 * step);
    const d3 = v128.load(from + 3 * step);
    const d4 = v128.load(from + 4 * step);
    const evenNear = f32x4.sub(d4, f32x4.mul(four, d2));
    const oddNear = f32x4.sub(d3, f32x4.mul(four, d1));
    const evenFar = f32x4.sub(d4, d2);
    const oddFar = f32x4.mul(two, f32x4.sub(d3, d1));
    v128.store(to, addProduct(evenFar, four, f32x4.sub(v128.load(from), d2)));
    v128.store(to + toStep, f32x4.add(evenNear, oddNear));
    v128.store(to + 2 * toStep, f32x4.sub(evenNear, oddNear));
    v128.store(to + 3 * toStep, f32x4.add(evenFar, oddFar));
    v128.store(to + 4 * toStep, f32x4.sub(evenFar, oddFar));
    v128.store(to + 5 * toStep, f32x4.sub(f32x4.sub(v128.load(from + 5 * step), d3), f32x4.mul(two, oddFar)));
    to += VECTOR;
  }
}

/** Aᵀ of F(4, 3): four pixels from a line of six products. */
function collect(from: usize, step: usize, to: usize, toStep: usize, pixel: usize): void {
  for (const end = from + pixel; from < end; from += VECTOR) {
    const m1 = v128.load(from + step);
    const m2 = v128.load(from + 2 * step);
    const m3 = v128.load(from + 3 * step);
    const m4 = v128.load(from + 4 * step);
    const evenNear = f32x4.add(m1, m2);
    const oddNear = f32x4.sub(m1, m2);
    const evenFar = f32x4.add(m3, m4);
    const oddFar = f32x4.sub(m3, m4);
    v128.store(to, f32x4.add(v128.load(from), f32x4.add(evenNear, evenFar)));
    v128.store(to + toStep, addProduct(oddNear, f32x4.splat(2), oddFar));
    v128.store(to + 2 * toStep, addProduct(evenNear, f32x4.splat(4), evenFar));
    v128.store(to + 3 * toStep, addProduct(f32x4.add(oddNear, v128.load(from + 5 * step)), f32x4.splat(8), oddFar));
    to += VECTOR;
  }
}

/** For a window of 3 × 3, a stride of 1 and a margin of 1. A tile of 4 × 4 pixels takes 36 products in place of 144. */
export function convolveByWinograd(
  source: usize,
  count: i32,
  height: i32,
  width: i32,
  depth: usize,
  weights: usize,
  bias: usize,
  outputs: usize,
  added: usize,
  least: f32,
  result: usize,
  scratch: usize,
): void {
  const rows = (height + 3) / 4;
  const columns = (width + 3) / 4;
  const pixel = 4 * depth;
  const made = 4 * outputs;
  const plane = pixel * TILES_AT_ONCE + 64; // not a power of two, or all 36 would share one set of the cache
  const madePlane = made * TILES_AT_ONCE + 64;
  const products = scratch + 36 * plane;
  const tile = products + 36 * madePlane;
  const halfway = tile + 36 * max(pixel, made);
  const all = count * rows * columns;
  for (let first = 0; first < all; first += TILES_AT_ONCE) {
    const some = min(TILES_AT_ONCE, all - first);
    for (let one = 0; one < some; one++) {
      const line = (first + one) / columns;
      const picture = source + <usize>((line / rows) * height * width) * pixel;
      gather(picture, height, width, pixel, 4 * (line % rows) - 1, 4 * ((first + one) % columns) - 1, 6, tile);
      spread(tile, 6 * pixel, halfway, 6 * pixel, 6 * pixel);
      for (let y: usize = 0; y < 6; y++) {
        spread(halfway + 6 * y * pixel, pixel, scratch + 6 * y * plane + pixel * one, plane, pixel);
      }
    }
    for (let place: usize = 0; place < 36; place++) {
      const own = weights + place * pixel * outputs;
      multiply(scratch + place * plane, some, depth, own, outputs, products + place * madePlane);
    }
    for (let one = 0; one < some; one++) {
      for (let y: usize = 0; y < 6; y++) {
        collect(products + 6 * y * madePlane + made * one, madePlane, halfway + 4 * y * made, made, made);
      }
      collect(halfway, 4 * made, tile, 4 * made, 4 * made);
      const line = (first + one) / columns;
      const top = 4 * (line % rows);
      const left = 4 * ((first + one) % columns);
      for (let y = 0; y < min(4, height - top); y++) {
        const start = ((line / rows) * height + top + y) * width + left;
        for (let x = 0; x < min(4, width - left); x++) {
          finish(tile + made * (4 * y + x), made, bias, added, least, result, made * (start + x));
        }
      }
    }
  }
}
