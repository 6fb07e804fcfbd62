// A camera for any engine. WebKitGTK plays no stream from a canvas, so this stands in for the <video> itself.
// Its clock is the page's: on a busy machine a deal is slower, but loses no frame. With `realTime` it is the true one.

const FRAME_MS = 1000 / 30;
const staged = (window.staged = { began: 0 });
const trueNow = performance.now.bind(performance);
const playing = new Set();
let [picture, watchers, film, frame, isRealTime, now] = [null, [], [], 0, false, 0];

const blobOf = (base64) => new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);

/** Takes JPEGs, as Blobs or in base64. */
staged.show = (jpegs, realTime = false) => {
  film = jpegs.map((jpeg) => (jpeg instanceof Blob ? jpeg : blobOf(jpeg)));
  [frame, isRealTime] = [-1, realTime];
  performance.now = realTime ? trueNow : () => now;
  staged.began = trueNow();
};

async function nextFrame() {
  const due = trueNow() + FRAME_MS;
  if (playing.size && film.length) {
    const wanted = Math.min(
      isRealTime ? Math.floor((trueNow() - staged.began) / FRAME_MS) : frame + 1,
      film.length - 1,
    );
    if (film[wanted] !== film[frame]) {
      const decoded = await createImageBitmap(film[wanted]);
      picture?.close();
      picture = decoded;
    }
    [frame, now] = [wanted, now + FRAME_MS];
    watchers.splice(0).forEach((watcher) => watcher());
  }
  setTimeout(nextFrame, due - trueNow());
}
nextFrame();

const track = { stop() {} };
const getUserMedia = async () => ({ getTracks: () => [track], getVideoTracks: () => [track] });
Object.defineProperty(navigator, "mediaDevices", { value: { getUserMedia } });
Object.defineProperties(HTMLVideoElement.prototype, {
  srcObject: {
    set(stream) {
      playing[stream ? "add" : "delete"](this);
    },
  },
  videoWidth: { get: () => picture?.width ?? 0 },
  videoHeight: { get: () => picture?.height ?? 0 },
  play: { value: async () => {} },
  requestVideoFrameCallback: { value: (watcher) => watchers.push(watcher) },
});

const { drawImage } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
  drawImage.call(this, playing.has(source) ? picture : source, ...place);
};
