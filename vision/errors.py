"""What the reader refuses. Catching these loads no imaging library."""

from collections.abc import Mapping

from sweepkeeper.scorer.refusals import N_, Refusal

MAX_PIXELS = 64_000_000


class PhotoError(Refusal):
    """Why a file cannot be opened as a photo."""


class ClipError(Refusal):
    """Why a clip is not read."""


class PackError(Refusal):
    """Why a pack cannot be opened or taught."""

    @property
    def details(self) -> Mapping[str, object]:
        return self.data


def too_many_pixels(megapixels: int = MAX_PIXELS // 1_000_000) -> PhotoError:
    template = N_("That photo has more than %(most)s megapixels. Send a smaller copy.")
    return PhotoError("too-many-pixels", template, most=megapixels)


def heic() -> PhotoError:
    template = N_(
        "That photo is HEIC, which cannot be read here. Have the camera save JPEG: on an iPhone, choose “Most "
        "Compatible” under Formats; on a Samsung, turn off HEIF or “High efficiency” pictures."
    )
    return PhotoError("heic", template)


def damaged() -> PhotoError:
    return PhotoError("damaged", N_("That photo is damaged or cut short. Take or send it again."))


def not_a_photo() -> PhotoError:
    return PhotoError("not-a-photo", N_("That file is not a photo. Send a JPEG, PNG, WebP or AVIF."))


def damaged_clip() -> ClipError:
    return ClipError("damaged", N_("That clip is damaged, cut short or has no picture. Film or send it again."))
