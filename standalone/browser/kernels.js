// Lends Python the kernels and their memory: see reader/kernels.py.

import { withBytes } from "./buffers.js";

const PAGE = 65536;

/** @param {BufferSource} compiled */
export async function startKernels(compiled) {
  const { exports } = (await WebAssembly.instantiate(compiled)).instance;
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  return {
    exports,
    firstFree: /** @type {WebAssembly.Global} */ (exports.FIRST_FREE).value,

    /** Says whether the memory now reaches that far. @param {number} end */
    reserve(end) {
      try {
        memory.grow(Math.max(0, Math.ceil((end - memory.buffer.byteLength) / PAGE)));
        return true;
      } catch {
        return false;
      }
    },

    /** @type {(address: number, array: any) => void} */
    write(address, array) {
      withBytes(array, (/** @type {Uint8Array} */ bytes) => new Uint8Array(memory.buffer).set(bytes, address));
    },

    /** @type {(address: number, array: any) => void} */
    read(address, array) {
      withBytes(array, (/** @type {Uint8Array} */ bytes) =>
        bytes.set(new Uint8Array(memory.buffer, address, bytes.length)),
      );
    },
  };
}
