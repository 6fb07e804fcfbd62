"""Decodes and encodes image files, within bounds on the memory that it takes."""

import io
import math
import struct
import warnings
from contextlib import suppress

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from sweepkeeper.scorer.refusals import N_
from sweepkeeper.vision.errors import MAX_PIXELS, PhotoError, damaged, heic, not_a_photo, too_many_pixels

MAX_SIDE = 30_000  # a picture one pixel wide costs more for its rows than for its pixels
# Only a JPEG can be decoded small. Of the others, this many megapixels take about 250 MB.
MAX_MEGAPIXELS = {"PNG": 51, "BMP": 51, "GIF": 51, "HEIF": 25, "WEBP": 16, "AVIF": 16}

_SMALLEST_REDUCED = 1800  # the longest side, for a photo of 4:3
_ORIENTATION = ExifTags.Base.Orientation
_FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "BMP", "GIF"]
_STRIP_PIXELS = 500_000
_MAX_COEFFICIENTS = 105_000_000  # of two bytes each
_END_OF_IMAGE = b"\xff\xd9"
_STRAY_BYTES = b"".join(bytes([*range(90, 250, 3), 0xFF, restart]) for restart in (*range(0xD0, 0xD8), 0xD0))
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_REDUCED = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}
_DECODING_FAULTS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, cv2.error)

# Pillow warns from 89 megapixels on, and such a photo is refused here anyway.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

with suppress(ImportError):  # the `heic` extra
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    _FORMATS.append("HEIF")


def decode_photo(data: bytes, longest: int = MAX_SIDE) -> cv2.typing.MatLike:
    """Upright, in BGR of 8 bits, and reduced if it is very large."""
    try:
        with Image.open(file := io.BytesIO(data), formats=_FORMATS) as header:
            _check_size(header, data[: file.tell()], longest)
            is_jpeg = isinstance(header, JpegImagePlugin.JpegImageFile)
            return _decode_reduced(data, header.size) if is_jpeg else _decode_other(header)
    except PhotoError:
        raise
    except Image.DecompressionBombError:
        raise too_many_pixels() from None
    except UnidentifiedImageError:
        if data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS:
            raise (damaged() if "HEIF" in _FORMATS else heic()) from None
        raise not_a_photo() from None
    except _DECODING_FAULTS:
        raise damaged() from None


def encode_jpeg(image: cv2.typing.MatLike, quality: int) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def decode_jpeg(data: bytes, flags: int = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION) -> cv2.typing.MatLike:
    """For crops and a pack's pictures, whose size is known. Any other file goes through `open_photo`."""
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if image is None:
        raise damaged()
    return image


def _check_size(header: Image.Image, head: bytes, longest: int) -> None:
    """`head` is the file as far as its pixels."""
    most = MAX_MEGAPIXELS.get(header.format or "", MAX_PIXELS // 1_000_000)
    if isinstance(header, JpegImagePlugin.JpegImageFile) and _has_several_scans(header, head):
        samples = [across * down for _, across, down, _ in header.layer]
        most = min(most, _MAX_COEFFICIENTS * max(samples) // max(1, sum(samples)) // 1_000_000)
    if header.width * header.height > most * 1_000_000:
        raise too_many_pixels(most)
    if max(header.size) > longest:
        template = N_("That photo is more than %(most)s pixels long. Send a smaller copy.")
        raise PhotoError("too-many-pixels", template, most=longest)


def _has_several_scans(header: JpegImagePlugin.JpegImageFile, head: bytes) -> bool:
    """Such a JPEG is held whole while it is decoded, however small: it is progressive, or sends its colours in turn."""
    partial_scans = (bytes([0xFF, 0xDA, 0, 6 + 2 * colours, colours]) for colours in range(1, len(header.layer)))
    return "progressive" in header.info or any(start in head for start in partial_scans)


def _decode_reduced(data: bytes, size: tuple[int, int]) -> cv2.typing.MatLike:
    """A JPEG can be decoded at a fraction of its size, for less time and memory."""
    longest = max(*size, math.sqrt(size[0] * size[1] * 4 / 3))  # a squarer photo holds as much in a shorter side
    part = next((part for part in _REDUCED if longest / part >= _SMALLEST_REDUCED), 1)
    flags = _REDUCED.get(part, cv2.IMREAD_COLOR)
    with suppress(PhotoError):
        return decode_jpeg(data, flags)
    unended = data.removesuffix(b"\xff")
    # A decoder skips whatever follows the last pixel, so stray bytes show only in a picture that was cut short.
    if _pixels(unended + _END_OF_IMAGE, part) != _pixels(unended + _STRAY_BYTES + _END_OF_IMAGE, part):
        raise damaged()
    return decode_jpeg(unended + _END_OF_IMAGE, flags)


def _pixels(jpeg: bytes, part: int) -> bytes:
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as picture:
        picture.draft(None, (max(1, picture.width // part), max(1, picture.height // part)))
        return picture.tobytes()


def _decode_other(header: Image.Image) -> cv2.typing.MatLike:
    """Converted in strips, so that a large picture is in memory once only."""
    part = max(1, max(header.size) // _SMALLEST_REDUCED)
    rows = part * max(1, _STRIP_PIXELS // (part * header.width))
    strips = [
        _flattened(header.crop((0, top, header.width, min(top + rows, header.height)))).reduce(part)
        for top in range(0, header.height, rows)
    ]
    orientation = header.getexif().get(_ORIENTATION, 1)
    header.close()
    picture = Image.fromarray(np.vstack([np.asarray(strip) for strip in strips]))
    picture.getexif()[_ORIENTATION] = orientation
    return cv2.cvtColor(np.asarray(ImageOps.exif_transpose(picture)), cv2.COLOR_RGB2BGR)


def _flattened(strip: Image.Image) -> Image.Image:
    """In 8-bit RGB, with white behind anything transparent."""
    if strip.mode.startswith("I"):
        strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
    if strip.has_transparency_data:
        strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
    return strip.convert("RGB")
