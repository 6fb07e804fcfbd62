// Starts Python in a worker, with these archives on its path.

import "./ipad.js"; // before Pyodide, which looks as it loads
import { loadPyodide } from "../python/pyodide.mjs";
import { BASE } from "./site.js";

const PACKAGES = "/lib/python3.14/site-packages";
const TAR_BLOCK = 512;

export async function bytesOf(path) {
  const response = await fetch(BASE + path);
  if (!response.ok) throw new Error(`${path} got ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function startPython(archives) {
  const [pyodide, ...fetched] = await Promise.all([
    loadPyodide({ indexURL: `${BASE}python/`, stdLibURL: `${BASE}python/standard.zip` }),
    ...archives.map(bytesOf),
  ]);
  for (const archive of fetched) unpack(pyodide.FS, archive);
  return pyodide;
}

/** Python's tarfile would take a second, and copy every file. */
export function unpack(FS, tar) {
  const [decoder, folders] = [new TextDecoder(), new Set()];
  for (let at = 0; tar[at];) {
    const field = (start, length) => decoder.decode(tar.subarray(at + start, at + start + length)).split("\0")[0];
    const path = [PACKAGES, field(345, 155), field(0, 100)].filter(Boolean).join("/");
    const [size, folder] = [parseInt(field(124, 12), 8), path.slice(0, path.lastIndexOf("/"))];
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    at += TAR_BLOCK;
    FS.writeFile(path, tar.subarray(at, at + size), { canOwn: true });
    at += Math.ceil(size / TAR_BLOCK) * TAR_BLOCK;
  }
}

/** A Python result as plain JavaScript, which can be posted. */
export function taken(proxy) {
  try {
    return proxy.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
  } finally {
    proxy.destroy();
  }
}
