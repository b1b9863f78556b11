"""The contact sheet that `similar` writes, marked so that a later search does not rank it."""

from collections.abc import Iterable
from pathlib import Path

from PIL.PngImagePlugin import PngInfo

from texture_scale.drawing.contact_sheet import TILE_PX, contact_sheet
from texture_scale.specimen import Specimen
from texture_scale_app import outputs

_SHEET_TITLE = "texture-scale contact sheet"


def is_contact_sheet(file: str) -> bool:
    """Whether an earlier search wrote this file, so that it is no sample."""
    if not file.lower().endswith(".png"):
        return False
    try:
        with Path(file).open("rb") as png:
            return f"Title\0{_SHEET_TITLE}".encode() in png.read(128)
    except OSError:
        return False


def write_contact_sheet(path: Path, tiles: Iterable[tuple[Specimen, str, str]]) -> None:
    """Shows the compared square of each specimen, over a heading and a name."""
    sheet = contact_sheet(
        [(found.square().backdrop(TILE_PX), heading, name) for found, heading, name in tiles]
    )
    title = PngInfo()
    title.add_text("Title", _SHEET_TITLE)
    with outputs.replacing(path) as draft:
        sheet.save(draft, "PNG", pnginfo=title)
