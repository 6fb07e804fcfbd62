"""In place of `vision/codecs.py`: decodes and encodes images with browser/codecs.js."""

from typing import Any

import numpy as np
from browser import codecs
from numpy.typing import NDArray
from pyodide.ffi import JsException

from sweepkeeper.standalone.reader import constants as cv
from sweepkeeper.standalone.reader.colours import cvtColor, transform
from sweepkeeper.vision.errors import MAX_PIXELS, damaged, heic, not_a_photo, too_many_pixels
from sweepkeeper.vision.packs.pictures import is_whole_jpeg

_SMALLEST_REDUCED = 1800  # the longest side
_SMALL_SIDE = 2048  # MozJPEG keeps the memory of its largest picture
_RGBA_FROM_BGR = np.array([[0, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 255]])
_RGBA_FROM_GREY = np.array([[1, 0], [1, 0], [1, 0], [0, 255]])


def decode_photo(data: bytes, longest: int = _SMALL_SIDE) -> NDArray[Any]:
    """The browser has opened the request's photo, unless that is a viewfinder's frame. `longest` bounds a frame."""
    if not (size := tuple(codecs.photoSize(len(data)))):
        if data[4:11] in (b"ftyphei", b"ftypmif"):
            raise heic()
        if not data.startswith((b"\xff\xd8", b"\x89PNG")):
            raise not_a_photo()
        if not is_whole_jpeg(data, range(1, longest + 1)):
            raise damaged()
        return decode_jpeg(data)
    if size[0] * size[1] > MAX_PIXELS:
        raise too_many_pixels()
    part = max(1, max(size) // _SMALLEST_REDUCED)
    width, height = (-(-side // part) for side in size)
    image = np.empty((height, width, 3), np.uint8)
    codecs.takePhoto(image, width, height)
    return image


def encode_jpeg(image: NDArray[Any], quality: int) -> bytes:
    rgba = transform(image, _RGBA_FROM_GREY if image.ndim == 2 else _RGBA_FROM_BGR)
    return bytes(codecs.encodeJpeg(rgba, rgba.shape[1], rgba.shape[0], quality).to_bytes())


def decode_jpeg(data: bytes, flags: int = cv.IMREAD_COLOR) -> NDArray[Any]:
    if not is_whole_jpeg(data, range(1, _SMALL_SIDE + 1)):
        raise damaged()
    try:
        decoded = codecs.decodeJpeg(data)
    except JsException:
        raise damaged() from None
    image = np.empty((decoded.height, decoded.width, 3), np.uint8)
    codecs.takePixels(image, decoded)
    return cvtColor(image, cv.COLOR_BGR2GRAY) if flags == cv.IMREAD_GRAYSCALE else image
