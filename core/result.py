"""What every result can do: become JSON, and draw itself."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, Self

from PIL import Image

from texture_scale.drawing.backdrop import backdrop, png_bytes
from texture_scale.image.frame import FRAME_PX
from texture_scale.types import Grey

_THUMBNAIL_PX = FRAME_PX // 2


@dataclass(frozen=True)
class Caution:
    """A reason to doubt a result, and what to do about it."""

    code: str
    message: str


@dataclass(frozen=True)
class Result(ABC):
    """Base of the frozen dataclasses whose fields are the JSON's keys."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def with_thumbnail(self, analysed: Grey) -> Self:
        """Keep a small copy of the analysed pixels to draw on, outside the fields."""
        vars(self)["_thumbnail"] = backdrop(analysed, _THUMBNAIL_PX)
        return self

    def overlay(self, analysed: Grey | None = None) -> Image.Image:
        """The result drawn over the pixels that were analysed, or else over their thumbnail."""
        under = vars(self)["_thumbnail"] if analysed is None else backdrop(analysed, FRAME_PX)
        return self._draw(under.convert("RGB"))

    @abstractmethod
    def _draw(self, canvas: Image.Image) -> Image.Image:
        """Draw on `canvas`, which shows exactly the analysed area at any zoom."""

    def _repr_png_(self) -> bytes:
        return png_bytes(self.overlay())
