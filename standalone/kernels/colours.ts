// Arithmetic on each pixel by itself.

import { addProduct, loadFour, storeFour, VECTOR } from "./vectors";

/** `matrix` has a vector for each old channel, and then one that is added. There are up to four new channels. */
function transformOf<T>(source: usize, count: i32, channels: usize, matrix: usize, made: usize, result: usize): void {
  const offset = v128.load(matrix + channels * VECTOR);
  for (let pixel = 0; pixel < count; pixel++) {
    let sum = offset;
    for (let channel: usize = 0; channel < channels; channel++) {
      sum = addProduct(sum, f32x4.splat(<f32>load<T>(source)), v128.load(matrix + channel * VECTOR));
      source += sizeof<T>();
    }
    storeFour<T>(result, sum);
    result += made * sizeof<T>();
  }
}

export function transform(
  isBytes: bool,
  source: usize,
  count: i32,
  channels: usize,
  matrix: usize,
  made: usize,
  result: usize,
): void {
  if (isBytes) transformOf<u8>(source, count, channels, matrix, made, result);
  else transformOf<f32>(source, count, channels, matrix, made, result);
}

/** The size of each value times `gain` plus `offset`, as a byte. */
export function scaleAbs(isBytes: bool, source: usize, count: usize, gain: f32, offset: f32, result: usize): void {
  for (let at: usize = 0; at < count; at += 4) {
    const values = isBytes ? loadFour<u8>(source + at) : loadFour<f32>(source + 4 * at);
    storeFour<u8>(result + at, f32x4.abs(addProduct(f32x4.splat(offset), f32x4.splat(gain), values)));
  }
}
