"""Frames written as a clip."""

from itertools import chain
from pathlib import Path

import cv2

FRAME_RATE = 30

# OpenCV's wheels cannot write H.264, and browsers cannot play MPEG-4 Part 2, so an MP4 holds VP9.
_CODECS = {".y4m": "I420", ".webm": "VP80", ".mp4": "vp09"}


def write_clip(frames, path, codec=None, frame_rate=FRAME_RATE):
    """Gives the path. A .y4m is for Chromium's fake camera. The codec "mp4v" is quicker, but not for pages."""
    path, frames = Path(path), iter(frames)
    first = next(frames)
    fourcc = cv2.VideoWriter.fourcc(*(codec or _CODECS[path.suffix]))
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, fourcc, frame_rate, first.shape[1::-1])
    assert writer.isOpened(), f"OpenCV cannot write {path.name}"
    for frame in chain([first], frames):
        writer.write(frame)
    writer.release()
    return path
