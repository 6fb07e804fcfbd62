// A folder of Python's that lasts. Its files are in memory, and `save` puts the blocks that changed into IndexedDB, in one
// transaction: what is stored is always the folder as it was between two requests.
// Each save checks the stamp that the one before it left, and leaves another. So a tab whose copy is out of date cannot write.

import { unlessStalled } from "./limits.js";
import { NAME } from "./site.js";

const BLOCK = 16384;
const OPENING_BYTES = 5e6; // opening the database on a cold phone may take as long as reading these

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database = null;

/** Gives what `work` gave, once it is on the disk. Whatever fails, nothing of it is. */
async function inTransaction(work) {
  if (!database) {
    const opening = indexedDB.open(NAME, 1);
    opening.onupgradeneeded = () => ["notes", "blocks"].forEach((name) => opening.result.createObjectStore(name));
    database = await settled(opening);
    database.onversionchange = ({ target }) => target.close();
  }
  try {
    const transaction = database.transaction(["notes", "blocks"], "readwrite", { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("The transaction was aborted."));
    });
    const worked = work(transaction.objectStore("notes"), transaction.objectStore("blocks"));
    worked.catch(() => transaction.error || transaction.abort());
    return (await Promise.all([worked, committed]))[0];
  } catch (error) {
    database.close(); // iOS drops the connections of an app in the background, so the next try makes another
    database = null;
    throw error;
  }
}

let stamp; // of what this tab has in memory

async function checkStamp(notes) {
  if ((await settled(notes.get("stamp"))) !== stamp)
    throw Object.assign(new Error("Another tab has taken over."), { name: "Superseded" });
}

async function readAll(notes, blocks) {
  const [sizes = {}, keys, stored] = await Promise.all(
    [notes.get("sizes"), blocks.getAllKeys(), blocks.getAll()].map(settled),
  );
  const files = new Map(Object.entries(sizes).map(([name, size]) => [name, new Uint8Array(size)]));
  keys.forEach(([name, number], at) => files.get(name).set(stored[at], number * BLOCK));
  return files;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Gives the stored files. It writes nothing, so it works on a full phone. */
export async function load() {
  const sizes = await unlessStalled(
    inTransaction((notes) => settled(notes.get("sizes"))),
    OPENING_BYTES,
  );
  const loaded = inTransaction(async (notes, blocks) => {
    stamp = await settled(notes.get("stamp"));
    return readAll(notes, blocks);
  });
  return unlessStalled(loaded, OPENING_BYTES + sum(Object.values(sizes ?? {})));
}

export function lastingFolder(FS, folder, files) {
  const written = new Map(); // the numbers of the blocks that changed, by the file's node
  let saved = new Map(); // the node and size of each file, by its name

  FS.mkdirTree(folder);
  FS.mount({ mount: (mount) => watched(FS.filesystems.MEMFS.mount(mount)) }, {}, folder);
  fill(files);

  /** A file system in memory, which notes what is written. */
  function watched(node) {
    const [{ mknod }, { write }] = [node.node_ops, node.stream_ops];
    if (mknod) node.node_ops = { ...node.node_ops, mknod: (...given) => watched(mknod(...given)) };
    if (!write) return node;
    node.stream_ops = {
      ...node.stream_ops,
      write(stream, buffer, offset, length, position, canOwn) {
        if (!written.has(node)) written.set(node, new Set());
        for (let number = Math.floor(position / BLOCK); number * BLOCK < position + length; number++)
          written.get(node).add(number);
        return write(stream, buffer, offset, length, position, canOwn);
      },
    };
    return node;
  }

  function listing() {
    const entries = FS.readdir(folder).map((name) => ({ name, path: `${folder}/${name}` }));
    const plain = entries.filter(({ path }) => FS.isFile(FS.stat(path).mode));
    return new Map(
      plain.map(({ name, path }) => [name, { path, node: FS.lookupPath(path).node, size: FS.stat(path).size }]),
    );
  }

  function fill(stored) {
    for (const [name, { path }] of listing()) if (!stored.has(name)) FS.unlink(path);
    for (const [name, bytes] of stored) FS.writeFile(`${folder}/${name}`, bytes, { canOwn: true });
    saved = listing();
    written.clear();
  }

  function changedBlocks(name, { node, size }) {
    const before = saved.get(name)?.node === node ? saved.get(name).size : 0;
    const numbers = new Set(written.get(node));
    if (size !== before)
      for (let number = Math.floor(Math.min(before, size) / BLOCK); number * BLOCK < size; number++)
        numbers.add(number);
    return [...numbers].filter((number) => number * BLOCK < size);
  }

  /** Says whether there was anything to save. */
  async function save() {
    const now = listing();
    const changed = [...now].map(([name, file]) => ({ name, ...file, numbers: changedBlocks(name, file) }));
    const shrunk = [...saved].filter(([name, { size }]) => (now.get(name)?.size ?? 0) < size).map(([name]) => name);
    const bytes = BLOCK * sum(changed.map(({ numbers }) => numbers.length));
    const hasChanged = shrunk.length > 0 || bytes > 0;
    if (hasChanged) {
      const next = crypto.randomUUID();
      const committed = inTransaction(async (notes, blocks) => {
        await checkStamp(notes);
        notes.put(next, "stamp");
        for (const name of shrunk)
          blocks.delete(IDBKeyRange.bound([name, Math.ceil((now.get(name)?.size ?? 0) / BLOCK)], [name, Infinity]));
        for (const { name, path, size, numbers } of changed) {
          const stream = FS.open(path, "r");
          for (const number of numbers) {
            const block = new Uint8Array(Math.min(BLOCK, size - number * BLOCK));
            FS.read(stream, block, 0, block.length, number * BLOCK);
            blocks.put(block, [name, number]);
          }
          FS.close(stream);
        }
        notes.put(Object.fromEntries(changed.map(({ name, size }) => [name, size])), "sizes");
      });
      await unlessStalled(committed, bytes);
      stamp = next;
    }
    saved = now;
    written.clear();
    return hasChanged;
  }

  /** Forgets whatever is not saved. */
  async function revert() {
    const read = inTransaction((notes, blocks) => checkStamp(notes).then(() => readAll(notes, blocks)));
    fill(await unlessStalled(read, sum([...saved.values()].map(({ size }) => size))));
  }

  return { save: () => save().catch((error) => (error.name === "Stalled" ? Promise.reject(error) : save())), revert };
}
