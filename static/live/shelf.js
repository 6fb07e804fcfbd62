// What the phone keeps in IndexedDB. A browser may refuse to keep anything; then it lasts as long as the page.

const STALLED_MS = 4000;

/**
 * IndexedDB may never answer on an iPhone. The page goes on as if it had been refused.
 * @type {(work: Promise<any>) => Promise<any>}
 */
const unlessStalled = (work) => Promise.race([work, new Promise((goOn) => setTimeout(goOn, STALLED_MS, null))]);

/**
 * Gives a function that works on a database of one store, opened at its first use. Work that fails gives null.
 * @param {string} name
 * @param {string} store
 * @param {string} keyPath
 * @returns {(use: (database: import("idb").IDBPDatabase) => Promise<any>) => Promise<any>}
 */
export function shelf(name, store, keyPath) {
  /** @type {Promise<import("idb").IDBPDatabase> | undefined} */
  let database;
  return async (use) => {
    try {
      database ??= idb.openDB(name, 1, { upgrade: (it) => it.createObjectStore(store, { keyPath }) });
      return await unlessStalled(database.then(use));
    } catch {
      return null;
    }
  };
}
