// A camera that shows what the test gives it, and then holds still. Its clock is the page's, so that on a busy machine
// a deal is slower but loses no frame. It has a torch, and notes the sounds that the page makes.
{
  const canvas = Object.assign(document.createElement("canvas"), { width: 480, height: 640 });
  const pen = canvas.getContext("2d");
  const staged = { canvas, tracks: [], waiting: [], sounds: [], torch: false, refuses: false };
  let [picture, now] = [null, 0];

  staged.show = async (jpegs) => {
    for (const jpeg of jpegs) {
      const bytes = Uint8Array.from(atob(jpeg), (letter) => letter.charCodeAt(0));
      staged.waiting.push(await createImageBitmap(new Blob([bytes])));
    }
  };
  staged.isOn = () => staged.tracks.some((track) => track.readyState === "live");

  setInterval(() => {
    if (!staged.isOn()) return;
    now += 1000 / 30;
    picture = staged.waiting.shift() ?? picture;
    if (picture && picture.width !== canvas.width) Object.assign(canvas, { width: picture.width, height: picture.height });
    if (picture) pen.drawImage(picture, 0, 0);
    else pen.fillRect(0, 0, canvas.width, canvas.height);
  }, 1000 / 30);

  async function getUserMedia() {
    if (staged.refuses) throw new DOMException("Permission denied", "NotAllowedError");
    const stream = canvas.captureStream();
    const [track] = stream.getVideoTracks();
    track.getCapabilities = () => ({ torch: true });
    track.applyConstraints = async ({ advanced: [{ torch }] }) => (staged.torch = torch);
    staged.tracks.push(track);
    return stream;
  }

  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (when) {
    staged.sounds.push(this.type);
    start.call(this, when);
  };
  performance.now = () => now;
  Object.defineProperty(navigator, "mediaDevices", { value: { getUserMedia } });
  window.staged = staged;
}
