// Hands a backup or an export to the player. In an iPhone's home-screen app a download can fail without a word, or
// open a preview with no way back. So the share sheet comes first, wherever it takes the file.

const LINK_MS = 60000;

const root = document.documentElement;

/** @type {File | null} One that took so long to make that the share sheet wants another tap. */
let waiting = null;

/** @param {File | null} file */
function hold(file) {
  waiting = file;
  root.toggleAttribute("data-file", Boolean(file));
}

/** @param {File} file */
function download(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_MS);
}

/** @param {File} file */
async function save(file) {
  if (!navigator.canShare?.({ files: [file] })) return download(file);
  if (navigator.userActivation?.isActive === false) return hold(file);
  try {
    await navigator.share({ files: [file] });
  } catch (/** @type {any} */ error) {
    if (error.name !== "AbortError") download(file); // Chrome refuses most kinds of file only now
  }
}

/** @param {Response} response */
function nameOf(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const found = /filename\*=UTF-8''(.+)/.exec(disposition) ?? /filename="?([^";]+)/.exec(disposition);
  return found && decodeURIComponent(found[1]);
}

/**
 * For each click on a page. A browser would fetch a link's file from the host, not through the service worker.
 * @param {MouseEvent} event
 */
export async function saveLinked(event) {
  hold(null);
  const link = /** @type {HTMLAnchorElement | null} */ (/** @type {Element} */ (event.target).closest("a[download]"));
  if (!link) return;
  event.preventDefault();
  const response = await fetch(link.href);
  if (!response.ok) return link.ownerDocument.location.assign(link.href); // which says why
  const blob = await response.blob();
  await save(new File([blob], nameOf(response) ?? link.download, { type: blob.type.split(";")[0] }));
}

document.querySelector("[data-save-file]")?.addEventListener("click", () => {
  const file = waiting;
  hold(null);
  if (file) save(file);
});
