"""A record, which is a plane's JSON, as one flat row. A new column is one line here."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from numbers import Real
from typing import Any

Record = dict[str, Any]
Cell = str | int | float | None
FlatRow = dict[str, Cell]

# Each column, and the steps that lead to its value in the record: keys, indices or functions.
_Step = str | int | Callable[[Any], Any]
_Paths = dict[str, tuple[_Step, ...]]

# Nothing that is measured here lies beyond these, and sums and logarithms are safe within them.
SMALLEST, LARGEST = 1e-12, 1e15


def _plain(*names: str) -> _Paths:
    return {name: (name,) for name in names}


def _lengths(column: str, field: str | None = None, *index: int) -> _Paths:
    return {f"{column}_{unit}": (f"{field or column}_{unit}", *index) for unit in ("px", "um")}


def _pair(name: str) -> _Paths:
    return _lengths(f"{name}_1", name, 0) | _lengths(f"{name}_2", name, 1)


def _interval(name: str) -> _Paths:
    field = f"{name}_interval"
    return _lengths(name) | _lengths(f"{name}_low", field, 0) | _lengths(f"{name}_high", field, 1)


def _box(column: str, field: str, *names: str) -> _Paths:
    return {f"{column}_{name}_px": (field, name) for name in names}


def _each(field: str, key: str) -> tuple[_Step, ...]:
    return field, lambda items: " ".join(dict.fromkeys(item[key] for item in items))


def _sampled(quantity: str) -> Callable[[list[Record]], list[Record]]:
    return lambda sampling: [entry for entry in sampling if entry["quantity"] == quantity]


def _sampling(quantity: str, **fields: tuple[_Step, ...]) -> _Paths:
    """How much to image, where there is just one entry for `quantity`."""
    fields |= {name: (name,) for name in ("side_px", "side_um", "fields")}
    only: tuple[_Step, ...] = "sampling", _sampled(quantity), lambda e: len(e) == 1 and e[0]
    return {f"{quantity}_{name}".removesuffix("_value"): (*only, *p) for name, p in fields.items()}


def _phases(entries: list[Record]) -> str | None:
    return " ".join(f"{e['label']:g}={e['value']:.4f}" for e in entries) if entries[1:] else None


_FIRST: _Paths = {
    **_plain("file", "group", "replicate", "page", "series", "channel", "z", "t"),
    **_plain("depth_um", "time_s"),
    **_box("tile", "tile", "x", "y"),
}
_LAST: _Paths = {
    **_lengths("blur"),
    **_plain("pixel_size_um", "pixel_size_source", "image_width_px", "image_height_px"),
    **_box("region", "region", "x", "y", "size", "width", "height"),
    **_box("specimen", "specimen_region", "x", "y", "width", "height"),
    "excluded": _each("excluded", "kind"),
    **_plain("colour", "method", "model_version"),
    "warnings": _each("warnings", "code"),
    "error_code": ("error", "code"),
    "error": ("error", "message"),
}
_MEASURED: dict[str, _Paths] = {
    "estimate": {
        **_plain("jnd"),
        "jnd_low": ("jnd_interval", 0),
        "jnd_high": ("jnd_interval", 1),
        **_interval("window"),
        **_plain("window_px_640"),
        **_lengths("feature_length"),
    },
    "analyse": {
        **_interval("element_size"),
        **_plain("element_count"),
        **_sampling("element_size"),
        **_lengths("feature_length"),
        **_plain("orientation_deg", "elongation", "directional"),
        **_pair("repeat"),
        **_lengths("swatch_width", "swatch", 0),
        **_lengths("swatch_height", "swatch", 1),
        **_pair("weave_repeat"),
        **_pair("thread_pitch"),
        "threads_per_cm_1": ("threads_per_cm", 0),
        "threads_per_cm_2": ("threads_per_cm", 1),
        **_sampling("phase_fraction", value=("value",), low=("interval", 0), high=("interval", 1)),
        "phase_fractions": ("sampling", _sampled("phase_fraction"), _phases),
        **_plain("precision"),
        **{
            f"level_{level + 1}_{field.removeprefix('length_')}": ("levels", level, field)
            for level in range(3)
            for field in ("length_px", "length_um", "strength")
        },
        **_lengths("window"),
    },
    "map": {
        **_plain("median_jnd"),
        **_lengths("window"),
        **_lengths("resolution"),
        **_plain("textured_fraction"),
    },
}
_COLUMNS = {command: _FIRST | measured | _LAST for command, measured in _MEASURED.items()}
COMMANDS = tuple(_COLUMNS)


def columns(command: str) -> list[str]:
    return list(_COLUMNS[command])


def flatten(command: str, record: Mapping[str, Any]) -> FlatRow:
    return {name: rounded(reduce(_step, path, record)) for name, path in _COLUMNS[command].items()}


def number(row: Mapping[str, Any], column: str, least: float = -LARGEST) -> float | None:
    """A cell of a row that may have been through pandas or a browser, if it is a usable number."""
    value = row.get(column)
    return float(value) if isinstance(value, Real) and least < value < LARGEST else None  # type: ignore[operator]


def label(row: Mapping[str, Any], column: str) -> str:
    """A cell as text. pandas has NaN for an empty one."""
    value = row.get(column)
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def _step(value: Any, step: _Step) -> Any:
    if not value:
        return None
    if isinstance(step, int):
        return value[step] if step < len(value) else None
    return value.get(step) if isinstance(step, str) else step(value)


def rounded(value: Any) -> Cell:
    if isinstance(value, float):
        # Whole numbers lose their point, which they would not keep through a browser's JSON.
        rounded = float(f"{value:.6g}")
        return int(rounded) if rounded.is_integer() else rounded
    cell: Cell = value
    return cell
