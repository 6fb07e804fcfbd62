/** Lends `use` the bytes of a contiguous Python buffer, without copying them. */
export function withBytes(proxy, use) {
  const buffer = proxy.getBuffer("u8");
  try {
    return use(buffer.data);
  } finally {
    buffer.release();
  }
}

/** Gives an array's memory back now, where the browser can. WebKit lets hundreds of megabytes lie before it collects. */
export const discard = (array) => array.buffer.transfer?.(0);
