"""A row in a few words, for the tables of the terminal, the page and the report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from texture_scale.experiments.measures import Row
from texture_scale.experiments.rows import SMALLEST, Record, label, number
from texture_scale.image.choices import EXCLUSION_WORDS
from texture_scale.units import length_text


@dataclass(frozen=True)
class Cell:
    """A value in words, and what qualifies it. `rank` sorts it: lengths rank in one unit only."""

    text: str = ""
    hint: str = ""
    rank: tuple[bool, float] | None = None


@dataclass(frozen=True)
class Column:
    """Widths are the terminal's. One without a `width` is rare, and goes into the notes there."""

    heading: str
    cell: Callable[[Row], Cell]
    width: int = 0
    hint_heading: str = ""


def plane_words(row: Row, planes_in_file: int = 1) -> str:
    """Which part of its file the row is, or nothing if there is only one."""
    names = {"series": "series", "channel": "channel", "z": "depth", "t": "time"}
    words = [f"{word} {label(row, key)}" for key, word in names.items() if label(row, key)]
    if not words and planes_in_file > 1:
        words.append(f"page {row['page']}")
    if label(row, "tile_x_px"):
        words.append(f"tile at {row['tile_x_px']},{row['tile_y_px']}")
    return ", ".join(words)


def left_out(row: Row) -> str:
    kinds = [EXCLUSION_WORDS.get(kind, kind) for kind in label(row, "excluded").split()]
    return f"left out: {', '.join(kinds)}" if kinds else ""


def warning_words(record: Record) -> list[tuple[str, str]]:
    """Each one's heading and message."""
    return [(w["code"].replace("_", " "), w["message"]) for w in record.get("warnings", ())]


def cells(command: str, row: Row) -> dict[str, Cell]:
    return {column.heading: column.cell(row) for column in COLUMNS[command]}


def _lengths(row: Row, names: Iterable[str], separator: str) -> str:
    unit = "um" if row.get("pixel_size_um") else "px"
    values = [value for name in names if (value := number(row, f"{name}_{unit}", SMALLEST))]
    return length_text(values, unit, separator) if values else ""


def _length(*names: str) -> Callable[[Row], Cell]:
    def cell(row: Row) -> Cell:
        um, px = number(row, f"{names[0]}_um"), number(row, f"{names[0]}_px")
        interval = _lengths(row, (f"{names[0]}_low", f"{names[0]}_high"), " to ")
        rank = (um is None, um or px) if px else None
        return Cell(_lengths(row, names, ", "), interval, rank)

    return cell


def _plain(*names: str, text: str, separator: str = "") -> Callable[[Row], Cell]:
    def cell(row: Row) -> Cell:
        values = [value for name in names if (value := number(row, name)) is not None]
        ends = [number(row, f"{names[0]}_{end}") for end in ("low", "high")]
        interval = " to ".join(text.format(end) for end in ends if end is not None)
        rank = (False, values[0]) if values else None
        return Cell(separator.join(map(text.format, values)), interval, rank)

    return cell


def _direction(row: Row) -> Cell:
    return _plain("orientation_deg", text="{:.0f}°")(row) if row.get("directional") else Cell()


def _phases(row: Row) -> Cell:
    if several := label(row, "phase_fractions"):
        return Cell(several.replace(" ", ", ").replace("=", ": "))
    return _plain("phase_fraction", text="{:.1%}")(row)


def _thread_spacing(row: Row) -> Cell:
    """All that can be said of threads without a pixel size. Rows of particles are no threads."""
    if row.get("pixel_size_um") or row.get("element_size_px"):
        return Cell()
    return _length("thread_pitch_1", "thread_pitch_2")(row)


def _to_image(row: Row) -> Cell:
    fields = number(row, "element_size_fields") or number(row, "phase_fraction_fields")
    precision = number(row, "precision")
    if not (fields and precision):
        return Cell()
    text = f"{fields:,.0f} field{'s' * (fields != 1)} for ±{100 * precision:.3g}%"
    return Cell(text, rank=(False, fields))


_FEATURE_LENGTH = Column("Feature length", _length("feature_length"), 14)
COLUMNS = {
    "estimate": (
        Column("Scale (jnd)", _plain("jnd", text="{:.2f}"), 11),
        Column("Window", _length("window"), 8, "90% interval"),
        _FEATURE_LENGTH,
    ),
    "analyse": (
        Column("Element size", _length("element_size"), 12, "95% interval"),
        Column("Phase fraction", _phases),
        Column("To image", _to_image, 17),
        _FEATURE_LENGTH,
        Column("Repeat", _length("repeat_1", "repeat_2")),
        Column(
            "Threads per cm",
            _plain("threads_per_cm_1", "threads_per_cm_2", text="{:.1f}", separator=" × "),
        ),
        Column("Thread spacing", _thread_spacing),
        Column("Direction", _direction),
        Column("Elongation", _plain("elongation", text="{:.2f}"), 10),
    ),
    "map": (
        Column("Median (jnd)", _plain("median_jnd", text="{:.2f}"), 12),
        Column("Window", _length("window"), 8),
        Column("Textured", _plain("textured_fraction", text="{:.0%}"), 8),
        Column("Resolution", _length("resolution"), 10),
    ),
}
