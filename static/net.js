// Requests to our own server.

/** A request that failed. `message` is our server's sentence, and is empty if the answer did not come from there. */
class Problem extends Error {
  constructor(status, body) {
    super(body?.detail ?? "");
    this.status = status;
    this.code = body?.code;
  }

  /** Whether the very same request may succeed later, or after a reload has brought a new CSRF token. */
  get passing() {
    return !this.message || this.code === "csrf" || this.status === 429 || this.status >= 500;
  }
}

/** The JSON in an answer. A view that refuses a form draws its page again, and then the sentence is taken from that. */
function read({ status, responseText }) {
  try {
    return JSON.parse(responseText);
  } catch {
    const alert = status >= 400 && new DOMParser().parseFromString(responseText, "text/html").querySelector(".notice[role=alert]");
    return alert ? { detail: alert.textContent } : null;
  }
}

const TIMEOUT_MS = 8000; // on bad Wi-Fi a request hangs rather than fails
const UPLOAD_TIMEOUT_MS = 120000;
const ON_PHONE = "onPhone" in document.documentElement.dataset; // then there is no connection to lose, only a wait

/** Send `json` or `body` by POST, or else GET, and give the JSON answer. */
export function ask(url, { json, body, onProgress, timeout } = {}) {
  // Only XMLHttpRequest reports an upload's progress.
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(json || body ? "POST" : "GET", url);
    request.timeout = ON_PHONE ? 0 : (timeout ?? (body ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS));
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-CSRFToken", document.querySelector("meta[name=csrf-token]").content);
    if (json) request.setRequestHeader("Content-Type", "application/json");
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () => {
      const [status, response] = [request.status, read(request)];
      if (status < 200 || status >= 300) reject(new Problem(status, response));
      else if (response === null) reject(new Problem(0)); // a café's sign-in page, not our server
      else resolve(response);
    };
    request.send(json ? JSON.stringify(json) : body);
  });
}

/** A chosen file's bytes, to be sent in its place: through a service worker, an iPhone may send the file itself as nothing. */
export const inMemory = async (file) => new Blob([await file.arrayBuffer()], { type: file.type });

/** A name that no other phone will make up. `crypto.randomUUID` is missing over plain HTTP. */
export function randomName() {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
