// Four numbers at a time, as floats, whether they are stored as floats or as bytes.

export const VECTOR: usize = 16; // bytes

export function loadFour<T>(at: usize): v128 {
  if (isFloat<T>()) return v128.load(at);
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(v128.load8x8_u(at)));
}

/** Bytes are rounded, with ties to even, and clipped. */
export function storeFour<T>(at: usize, values: v128): void {
  if (isFloat<T>()) {
    v128.store(at, values);
  } else {
    const whole = i32x4.trunc_sat_f32x4_s(f32x4.nearest(values));
    const shorts = i16x8.narrow_i32x4_s(whole, whole);
    store<i32>(at, i32x4.extract_lane(i8x16.narrow_i16x8_u(shorts, shorts), 0));
  }
}

export function addProduct(sum: v128, one: v128, other: v128): v128 {
  return f32x4.add(sum, f32x4.mul(one, other));
}
