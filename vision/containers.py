"""Knows a clip by its first bytes, with no imaging library.

FFmpeg also guesses a file's kind, and some kinds are lists of other files and addresses. What passes here it takes for
MP4 or Matroska with full certainty. That matters where its options do not arrive, as in OpenCV 4.11.
"""

HEAD_BYTES = 64

_EBML = b"\x1a\x45\xdf\xa3"
_OLD_QUICKTIME = (b"moov", b"mdat", b"wide")
_PHOTO_BRANDS = (b"avif", b"avis", b"hei", b"hevc", b"hevx", b"mif1", b"msf1", b"crx ")  # in the same boxes as an MP4


def is_clip(data: bytes) -> bool:
    """Whether a file that begins so is an MP4, a MOV or a WebM."""
    head = data[:HEAD_BYTES]
    return _is_mp4(head) or _is_webm(head)


def _is_mp4(head: bytes) -> bool:
    if not head.startswith(b"\0"):  # no list of files does
        return False
    if head[4:8] == b"ftyp":
        brands = head[8 : int.from_bytes(head[:4])]
        return not any(brand in brands for brand in _PHOTO_BRANDS)
    return head[4:8] in _OLD_QUICKTIME


def _is_webm(head: bytes) -> bool:
    if not head.startswith(_EBML) or head[4:5] in (b"", b"\0"):
        return False
    digits = 9 - head[4].bit_length()  # of the header's size, whose first set bit says how many there are
    size = int.from_bytes(head[4 : 4 + digits]) % 2 ** (7 * digits)
    header = head[4 + digits :][:size]
    return len(header) == size and (b"webm" in header or b"matroska" in header)
