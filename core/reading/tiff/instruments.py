"""The pixel size that electron microscopes and slide scanners write into tags of their own."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from tifffile import RESUNIT, TiffPage

from texture_scale.reading.pixels import UM_PER_METRE, PixelShape, measured_pixel
from texture_scale.reading.stated import length_um, number

_TESCAN_TAG = 50431
# Zeiss's header gives the pixel of an image this wide, whatever was stored.
_ZEISS_REFERENCE_WIDTH = 1024
# Its other statement of the size has four figures.
_AGREEING_WITHIN = 0.01


@dataclass(frozen=True)
class _Stated:
    """A pixel's size in an image of `columns` by `rows`, above a bar of `bar_rows`."""

    source: str
    width_um: float
    height_um: float = math.nan
    columns: float = math.nan
    rows: float = math.nan
    bar_rows: float = 0


def instrument_pixel(key: TiffPage) -> tuple[PixelShape | None, int]:
    """The pixel as it is stored, if a known instrument made the page, and the rows of its bar."""
    stated = next(filter(None, (read(key) for read in _READERS)), None)
    if stated is None:
        return None, 0
    # Editors keep tags that they do not understand when they resize or crop an image.
    columns = stated.columns if stated.columns > 0 else key.imagewidth
    zoom = key.imagewidth / columns
    bar_rows = stated.bar_rows if 0 < stated.bar_rows < math.inf else 0
    heights = (stated.rows, stated.rows + bar_rows)
    if zoom != 1 and not any(abs(rows * zoom - key.imagelength) <= 1 for rows in heights):
        return PixelShape(), 0
    if 0 < stated.rows < math.inf:
        bar_rows = max(0, key.imagelength - round(stated.rows * zoom))
    pixel = measured_pixel(stated.width_um / zoom, stated.height_um / zoom, stated.source)
    return pixel, int(bar_rows)


def _fei(key: TiffPage) -> _Stated | None:
    sections = key.tags.valueof("FEI_HELIOS") or key.tags.valueof("FEI_SFEG")
    if not isinstance(sections, dict):
        return None

    def value(section: str, name: str) -> float:
        return number(sections.get(section, {}).get(name))

    width_um, height_um = (value("Scan", f"Pixel{s}") * UM_PER_METRE for s in ("Width", "Height"))
    columns, rows = (value("Image", f"Resolution{axis}") for axis in "XY")
    return _Stated("fei", width_um, height_um, columns, rows, value("PrivateFei", "DatabarHeight"))


def _phenom(key: TiffPage) -> _Stated | None:
    xml = _text(key, "FEI_TITAN")
    if not (size := re.search(r'<pixelWidth unit="(\w+)">([^<]+)', xml)):
        return None
    columns, rows, bar = (_find(f"<{name}>", xml) for name in ("right", "bottom", "databarHeight"))
    return _Stated("fei", length_um(size[2], size[1]), math.nan, columns, rows, bar)


def _zeiss(key: TiffPage) -> _Stated | None:
    values = key.tags.valueof("CZ_SEM")
    if not isinstance(values, dict):
        return None
    store = re.search(r"(\d+) \* (\d+)", str(values.get("dp_image_store")))
    columns, rows = map(float, store.groups()) if store else (key.imagewidth, key.imagelength)
    header = [*values[""], *[None] * 4]
    width_um = number(header[3]) * UM_PER_METRE * _ZEISS_REFERENCE_WIDTH / max(columns, 1)
    _, *shown = values.get("ap_image_pixel_size", ("",))
    if len(shown) == 2 and not math.isclose(length_um(*shown), width_um, rel_tol=_AGREEING_WITHIN):
        width_um = length_um(*shown) if math.isnan(width_um) else math.nan
    return _Stated("zeiss", width_um, math.nan, columns, rows)


def _tescan(key: TiffPage) -> _Stated | None:
    if not (text := _text(key, _TESCAN_TAG)):
        return None
    width_um, height_um = (_find(f"PixelSize{axis}=", text) * UM_PER_METRE for axis in "XY")
    return _Stated("tescan", width_um, height_um, bar_rows=_find("ImageStripSize=", text))


def _tvips(key: TiffPage) -> _Stated | None:
    header = key.tags.valueof("TVIPS")
    if not isinstance(header, dict):
        return None
    width_um, height_um = (length_um(header.get(f"PixelSize{axis}"), "nm") for axis in "XY")
    columns, rows = (number(header.get(f"ImageSize{axis}")) for axis in "XY")
    return _Stated("tvips", width_um, height_um, columns, rows)


def _hitachi(key: TiffPage) -> _Stated | None:
    text = _text(key, "ImageDescription", "XPComment")
    if "[SemImageFile]" not in text:
        return None
    columns, rows = _find("DataSize=", text), _find(r"DataSize=\d+x", text)
    return _Stated(
        "hitachi", length_um(_find(r"\bPixelSize=", text), "nm"), math.nan, columns, rows
    )


def _jeol(key: TiffPage) -> _Stated | None:
    text = _text(key, "ImageDescription", "XPComment")
    if marker := re.search(r"\$\$SM_MICRON_MARKER +([\d.]+) *(\S+)", text):
        width_um = length_um(*marker.groups()) / (_find("SM_MICRON_BAR ", text) or math.nan)
        columns, rows = _find("CM_FULL_SIZE ", text), _find(r"CM_FULL_SIZE +\d+ ", text)
        return _Stated("jeol", width_um, math.nan, columns, rows)
    # SightX gives the camera's pixel, which is a length in the specimen only when magnifying.
    if "<TemReporter" in text:
        forming = text.partition("<ImageFormingSystem")[2]
        imaging = ">eosTEM<" in text and "<ModeString>MAG<" in forming
        magnification = _find("<SelectorValue>", forming) if imaging else math.nan
        return _Stated("jeol", *(um / (magnification or math.nan) for um in _resolution_um(key)))
    return None


def _olympus(key: TiffPage) -> _Stated | None:
    values = key.tags.valueof("OlympusSIS")
    # It writes one metre where it has no size.
    if not isinstance(values, dict) or not number(values.get("pixelsizex")) < 1:
        return None
    width_um, height_um = (number(values.get(f"pixelsize{a}")) * UM_PER_METRE for a in "xy")
    return _Stated("olympus", width_um, height_um)


def _slide(key: TiffPage) -> _Stated | None:
    if key.is_svs:
        return _Stated("aperio", _find(r"\|MPP ?=", key.description))
    return _Stated("hamamatsu", *_resolution_um(key)) if key.is_ndpi else None


def _resolution_um(key: TiffPage) -> tuple[float, float]:
    unit = {RESUNIT.INCH: "inch", RESUNIT.CENTIMETER: "cm"}.get(RESUNIT(key.resolutionunit))
    across, down = key.get_resolution()
    return length_um(1, unit) / (across or math.nan), length_um(1, unit) / (down or math.nan)


def _text(key: TiffPage, *tags: str | int) -> str:
    """ASCII or UTF-16, as far as it is ASCII."""
    values = filter(None, map(key.tags.valueof, tags))
    texts = (v.decode("latin-1") if isinstance(v, bytes) else str(v) for v in values)
    return "\n".join(texts).replace("\0", "")


def _find(before: str, text: str) -> float:
    found = re.search(before + r" *([0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?)", text)
    return number(found and found[1])


_READERS: tuple[Callable[[TiffPage], _Stated | None], ...] = (
    *(_fei, _phenom, _zeiss, _tescan, _tvips),
    *(_hitachi, _jeol, _olympus, _slide),
)
