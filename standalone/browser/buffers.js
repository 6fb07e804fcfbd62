/** Lends `use` the bytes of a contiguous Python buffer, without copying them. */
export function withBytes(proxy, use) {
  const buffer = proxy.getBuffer("u8");
  try {
    return use(buffer.data);
  } finally {
    buffer.release();
  }
}
