"""Numbers and physical lengths, as people type them and as we show them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from texture_scale.errors import InvalidNumber, InvalidPixelSize

# The units that lengths are shown in, largest first, with the micrometres in each.
DISPLAY_UNITS = (("m", 1e6), ("cm", 1e4), ("mm", 1e3), ("µm", 1.0), ("nm", 1e-3))

TENTHS_BELOW_PX = 20

_UNIT_NAMES = {
    1e-6: "pm picometre picometer",
    1e-4: "å angstrom ångström",
    1e-3: "nm nanometre nanometer",
    1.0: "um μm μ micron micrometre micrometer",
    1e3: "mm millimetre millimeter",
    1e4: "cm centimetre centimeter",
    25_400.0: 'in inch inches "',
    1e6: "m metre meter",
}
_UM_PER_UNIT = {name: um for um, names in _UNIT_NAMES.items() for name in names.split()}
_DENSITIES = {"dpi": "in", "ppi": "in", "dpcm": "cm", "ppcm": "cm", "dpmm": "mm", "ppmm": "mm"}
_PIXEL = r"(?:px|pix|pixels?)"
_PER = r"\s*(?:/|per\b)\s*"
_QUANTITY = re.compile(r"(\+?[0-9.,](?:[0-9.,' ’]*[0-9])?\.?(?:e[+-]?[0-9]{1,3})?)\s*(.*)", re.S)
_LENGTH_OVER_PIXELS = re.compile(rf"([^/]+?){_PER}([0-9.,][0-9., ]*?)\s*{_PIXEL}")
_NUMBER = re.compile(
    r"(?P<sign>[+-]?)"
    r"(?P<whole>[0-9]*|[1-9][0-9]{0,2}(?P<group>[.,' ’])[0-9]{3}(?:(?P=group)[0-9]{3})*)"
    r"(?:(?!(?P=group))[.,](?P<fraction>[0-9]*))?(?P<exponent>e[+-]?[0-9]{1,3})?"
)
_ONE_MARK = re.compile(r"([+-]?[1-9][0-9]{0,2})([.,])([0-9]{3})")
_DECIMAL_COMMA = re.compile(r"[-+−]?(0,\d|[\d. ]+,(\d\d?|\d{4,})(?![\d,.]))")
_LONGEST_TYPED = 100
_EXAMPLES = "for example 0.65um, 12 nm or 300dpi"
# From below an atom to a satellite's footprint.
_RANGE_UM = (1e-7, 1e11)


def parse_number(text: str, decimal_comma: bool = False, whole: bool = False) -> float:
    """A finite number, typed with a decimal point or comma and any marks between thousands.

    >>> parse_number("1,250.5"), parse_number("1.250,5"), parse_number("−0,65")
    (1250.5, 1250.5, -0.65)

    Three digits after a comma are thousands to some and decimals to others, so 1,250 is refused
    unless its neighbours show a `decimal_comma`. Among those, or where `whole` numbers are
    usual, 1.250 is as doubtful.
    """
    typed = _folded(text).replace("−", "-")
    if one := _ONE_MARK.fullmatch(typed):
        before, mark, after = one.groups()
        if whole or (mark == ",") != decimal_comma:
            decimal = f"{before}{',' if decimal_comma else '.'}{after}0"
            raise InvalidNumber(
                f"That could mean {before}{after} or {decimal}. Type it as one of those."
            )
    number = math.nan
    if (parts := _NUMBER.fullmatch(typed)) and (parts["whole"] or parts["fraction"]):
        digits = re.sub(r"\D", "", parts["whole"])
        number = float(f"{parts['sign']}{digits}.{parts['fraction'] or 0}{parts['exponent'] or ''}")
    if not math.isfinite(number) or len(text) > _LONGEST_TYPED:
        raise InvalidNumber("That is not a number. Type one such as 1250.5.")
    return number


def has_decimal_commas(texts: Iterable[str]) -> bool:
    """Whether any of a column's values, such as 0,65, shows that its commas are decimal."""
    return any(map(_DECIMAL_COMMA.match, texts))


def _folded(text: str) -> str:
    # NFKC joins the micro sign with the letter mu, the angstrom sign with the letter Å, and
    # no-break spaces with plain ones.
    return unicodedata.normalize("NFKC", text[:_LONGEST_TYPED]).strip().lower()


def unit_um(name: str) -> float | None:
    """Micrometres in one of the named unit, or None if it is no unit of length."""
    name = _folded(name).removesuffix(".")
    return _UM_PER_UNIT.get(name) or _UM_PER_UNIT.get(
        name.removesuffix("s") if len(name) > 4 else name
    )


def is_plausible(pixel_size_um: float) -> bool:
    return _RANGE_UM[0] <= pixel_size_um <= _RANGE_UM[1]


def parse_pixel_size(pixel_size: str | float, decimal_comma: bool = False) -> float:
    """The width of one pixel in micrometres.

    A number is already in micrometres. Text is a number, as for `parse_number`, and a unit:

    >>> parse_pixel_size("0,65 µm"), parse_pixel_size("12 nm/px"), parse_pixel_size("254dpi")
    (0.65, 0.012, 100.0)
    """
    try:
        if isinstance(pixel_size, str):
            um = _parse_text(pixel_size, decimal_comma)
        else:
            um = float(pixel_size)
    except InvalidNumber as error:
        raise InvalidPixelSize(f"The pixel size is {str(pixel_size)[:40]!r}. {error}") from None
    except (TypeError, ValueError, OverflowError, ZeroDivisionError):
        um = math.nan
    if isinstance(pixel_size, bool) or not is_plausible(um):
        raise InvalidPixelSize(
            f"{str(pixel_size)[:40]!r} is not a pixel size. Give a positive number and a unit: "
            f"{_EXAMPLES}."
        )
    return um


def _parse_text(text: str, decimal_comma: bool) -> float:
    if line := _LENGTH_OVER_PIXELS.fullmatch(_folded(text)):
        length_um = _parse_text(line[1], decimal_comma)
        return _rounded(length_um / parse_number(line[2], decimal_comma))
    match = _QUANTITY.fullmatch(_folded(text))
    if not match:
        return math.nan
    digits, unit = match.groups("")
    if not unit:
        raise InvalidPixelSize(f"The pixel size {text.strip()} has no unit. Add one: {_EXAMPLES}.")
    density = re.fullmatch(f"{_PIXEL}{_PER}(.+)", unit)
    per = density[1] if density else _DENSITIES.get(unit)
    um = unit_um(per or re.sub(f"{_PER}{_PIXEL}$", "", unit))
    if um is None:
        return math.nan
    number = parse_number(digits, decimal_comma, whole=unit in _DENSITIES)
    return _rounded(um / number if per else um * number)


def _rounded(um: float) -> float:
    """Without the binary noise of a product, so that 650 nm is 0.65 exactly."""
    return float(f"{um:.12g}")


def display_unit(length_um: float) -> tuple[str, float]:
    """The unit that suits a length, and the micrometres in one of it."""
    rounded = float(f"{length_um:.3g}")
    return next((unit for unit in DISPLAY_UNITS if rounded >= unit[1]), DISPLAY_UNITS[-1])


def format_pixels(px: float) -> str:
    return f"{px:.1f} px" if px < TENTHS_BELOW_PX else f"{px:.0f} px"


def format_length(length_um: float) -> str:
    """Three significant figures in a unit that suits the size: 1200 gives "1.2 mm"."""
    name, um = display_unit(length_um)
    return f"{float(f'{length_um / um:.3g}'):g} {name}"


def length_text(values: Sequence[float], unit: str, separator: str) -> str:
    """Lengths in `um` or `px`, to the three figures that tell close sizes apart, with one unit."""
    name, size = display_unit(min(values)) if unit == "um" else (unit, 1.0)
    return f"{figures_text([value / size for value in values], separator)} {name}"


def figures_text(values: Sequence[float], separator: str) -> str:
    """Positive numbers, all with the decimals that give the smallest three figures."""
    decimals = max(0, 2 - math.floor(math.log10(min(values))))
    return separator.join(f"{value:.{decimals}f}" for value in values)
