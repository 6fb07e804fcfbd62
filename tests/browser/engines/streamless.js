// WebKitGTK gives no picture from a canvas's stream, and tells of no frame. So the page draws from the staged camera's
// own canvas, and looks by a timer, as on an older iPhone.
{
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
    drawImage.call(this, source.srcObject ? staged.canvas : source, ...place);
  };
  delete HTMLVideoElement.prototype.requestVideoFrameCallback;
}
