// Serves the phone's own browser/kernels.js over pipes to kernels.py, which runs it beside a copy of that folder.
// Each request is its length, JSON of a function's name and arguments, and the bytes of any array that is written.

import { readFileSync, readSync, writeSync } from "node:fs";
import { startKernels } from "./browser/kernels.js";

const kernels = await startKernels(readFileSync(process.argv[2]));
const lent = (data) => ({ getBuffer: () => ({ data, release() {} }) });

function receive(size) {
  const bytes = Buffer.alloc(size);
  for (let done = 0; done < size;) done += readSync(0, bytes, done, size - done) || process.exit();
  return bytes;
}

function send(data) {
  const bytes = Buffer.from(data);
  for (let done = 0; done < bytes.length;) done += writeSync(1, bytes, done);
}

send(`${kernels.firstFree}\n`);
for (;;) {
  const [name, ...numbers] = JSON.parse(receive(receive(4).readUInt32LE()));
  const [address, size] = numbers.map(Number);
  if (name === "write") {
    kernels.write(address, lent(receive(size)));
  } else if (name === "read") {
    const bytes = new Uint8Array(size);
    kernels.read(address, lent(bytes));
    send(bytes);
  } else {
    send(`${(kernels.exports[name] ?? kernels[name])(...numbers.map(Number)) ?? null}\n`);
  }
}
