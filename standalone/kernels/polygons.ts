// Draws a convex polygon into a mask of bytes: its inside row by row, and then its outline, as OpenCV does.

function rounded(value: f64): i32 {
  return <i32>floor(value + 0.5);
}

function mark(mask: usize, height: i32, width: i32, x: i32, y: i32): void {
  if (<u32>x < <u32>width && <u32>y < <u32>height) store<u8>(mask + y * width + x, 1);
}

/** One pixel for each step along the longer axis, over the part of the line that is in the mask. */
function line(mask: usize, height: i32, width: i32, x0: f64, y0: f64, x1: f64, y1: f64): void {
  const dx = x1 - x0;
  const dy = y1 - y0;
  if ((dx == 0 && (x0 < 0 || x0 >= width)) || (dy == 0 && (y0 < 0 || y0 >= height))) return;
  let enters: f64 = 0;
  let leaves: f64 = 1;
  const right = <f64>width - 1e-5;
  const bottom = <f64>height - 1e-5;
  if (dx != 0) {
    enters = max(enters, min(-x0 / dx, (right - x0) / dx));
    leaves = min(leaves, max(-x0 / dx, (right - x0) / dx));
  }
  if (dy != 0) {
    enters = max(enters, min(-y0 / dy, (bottom - y0) / dy));
    leaves = min(leaves, max(-y0 / dy, (bottom - y0) / dy));
  }
  if (enters > leaves) return;
  const along = abs(dx) > abs(dy) ? dx : dy;
  const first = along < 0 ? leaves : enters;
  const last = along < 0 ? enters : leaves;
  mark(mask, height, width, rounded(x0 + last * dx), rounded(y0 + last * dy));
  for (let step: f64 = 0; along != 0 && step <= abs(along) * (leaves - enters); step++) {
    const x = x0 + first * dx + (step * dx) / along;
    const y = y0 + first * dy + (step * dy) / along;
    mark(mask, height, width, rounded(x), rounded(y));
  }
}

/** `corners` are pairs of 64-bit floats, with the first again at the end. */
export function fillConvex(corners: usize, count: usize, height: i32, width: i32, mask: usize): void {
  const end = corners + 16 * count;
  memory.fill(mask, 0, height * width);
  for (let y = 0; y < height; y++) {
    let left = width;
    let right = -1;
    for (let at = corners; at < end; at += 16) {
      const from = rounded(load<f64>(at, 8));
      const to = rounded(load<f64>(at, 24));
      if (y < min(from, to) || y >= max(from, to)) continue;
      const x = rounded(load<f64>(at) + ((load<f64>(at, 16) - load<f64>(at)) * (y - from)) / (to - from));
      left = min(left, max(x, 0));
      right = max(right, min(x, width - 1));
    }
    if (left <= right) memory.fill(mask + y * width + left, 1, right + 1 - left);
  }
  for (let at = corners; at < end; at += 16) {
    line(mask, height, width, load<f64>(at), load<f64>(at, 8), load<f64>(at, 16), load<f64>(at, 24));
  }
}
