"""The one picture of a tiled plane: its tiles' values over a thumbnail."""

from dataclasses import dataclass

from texture_scale.drawing.backdrop import png_bytes
from texture_scale.errors import TextureScaleError
from texture_scale.experiments.overview import draw_tiles
from texture_scale.experiments.rows import FlatRow
from texture_scale.reading import open_image
from texture_scale_app.batch.work import release, thumbnail_url

_IN_REPORT_PX = 640


@dataclass(frozen=True)
class Slide:
    path: str
    page: int
    side: int
    rows: list[FlatRow]


def draw_slide(slide: Slide) -> tuple[bytes, str] | TextureScaleError:
    """As a PNG, and as a smaller data URL."""
    release()
    try:
        with open_image(slide.path) as image:
            picture = draw_tiles(image, slide.page, slide.side, slide.rows)
    except TextureScaleError as error:
        return error
    return png_bytes(picture), thumbnail_url(picture, _IN_REPORT_PX)
