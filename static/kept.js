// What the phone keeps through a reload: small notes.
// A browser may refuse to keep anything; then they last as long as the page.

const refused = new Map();

export function recall(name) {
  try {
    return refused.has(name) ? refused.get(name) : JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

/** The names of the notes that begin like this. */
export function notesUnder(start) {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(start));
  } catch {
    return [];
  }
}

export function note(name, value) {
  try {
    if (value === null) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
    refused.delete(name);
  } catch {
    refused.set(name, value);
  }
}
