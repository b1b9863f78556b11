"""Everything that bad input can raise. Each message names the cause and the remedy."""

from typing import Any


class TextureScaleError(Exception):
    """Base class. `code` is stable for scripts, and `details` joins it in JSON."""

    code = "invalid_input"

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "message": str(self), **self.details}


class UnreadableImage(TextureScaleError):
    """The file is missing, empty, truncated or damaged."""

    code = "unreadable_image"


class UnsupportedFormat(TextureScaleError):
    """The file is not an image of a kind that can be read."""

    code = "unsupported_format"


class ImageTooSmall(TextureScaleError):
    code = "image_too_small"


class ImageTooLarge(TextureScaleError):
    code = "image_too_large"


class BlankImage(TextureScaleError):
    code = "blank_image"


class PageRequired(TextureScaleError):
    """The file holds several planes. `details["planes"]` lists them."""

    code = "page_required"


class InvalidPage(TextureScaleError):
    code = "invalid_page"


class InvalidRegion(TextureScaleError):
    code = "invalid_region"


class InvalidPixelSize(TextureScaleError):
    code = "invalid_pixel_size"


class InvalidMask(TextureScaleError):
    code = "invalid_mask"


class InvalidOption(TextureScaleError):
    code = "invalid_option"


class InvalidNumber(TextureScaleError):
    """Text is not a number, or could be either of two."""

    code = "invalid_number"


class UnknownMethod(TextureScaleError):
    code = "unknown_method"


class MissingExtra(TextureScaleError):
    """An optional dependency or download is needed. The message gives the command."""

    code = "missing_extra"


class InvalidModel(TextureScaleError):
    code = "invalid_model"


class InvalidTable(TextureScaleError):
    """A CSV is malformed or ambiguous."""

    code = "invalid_table"


class NoContours(TextureScaleError):
    code = "no_contours"


class StudyError(TextureScaleError):
    """A study's answers cannot be analysed as they stand."""

    code = "study_error"
