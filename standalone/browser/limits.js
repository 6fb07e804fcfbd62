// Time limits. A phone freezes a page that is out of sight, so they count only the seconds in which it runs.

/**
 * Gives what `work` gives, or else fails with an error of this name.
 * @template T
 * @param {Promise<T>} work @param {number} seconds @param {string} name @param {string} message
 * @returns {Promise<T>}
 */
export function within(work, seconds, name, message) {
  return new Promise((resolve, reject) => {
    const clock = setInterval(() => {
      if (--seconds > 0) return;
      clearInterval(clock);
      reject(Object.assign(new Error(message), { name }));
    }, 1000);
    work.then(resolve, reject).finally(() => clearInterval(clock));
  });
}

const STORAGE_SECONDS = 10;
const SLOWEST_BYTES_A_SECOND = 500_000;

/** For reading or writing so many bytes of the phone's storage. @type {<T>(work: Promise<T>, bytes?: number) => Promise<T>} */
export const unlessStalled = (work, bytes = 0) =>
  within(work, STORAGE_SECONDS + Math.floor(bytes / SLOWEST_BYTES_A_SECOND), "Stalled", "The storage does not answer.");
