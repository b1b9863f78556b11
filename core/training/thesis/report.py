"""The comparison as Markdown tables, which also read well in a terminal."""

from collections.abc import Sequence

from texture_scale.training.thesis.printed import Figure
from texture_scale.training.thesis.scoring import Comparison

_KEY = "Brackets are 95% bootstrap intervals. * marks a thesis figure outside our interval."
# Half of the last digit that the thesis prints.
_RMSE_ROUNDING, _R_ROUNDING = 0.05, 0.005


def markdown(comparison: Comparison) -> str:
    """The thesis's table 4.1, its alternative curves and mappings, and its table 4.3."""
    errors = [
        (
            row.method,
            _ours(row.whole),
            _printed_error(row.thesis_whole, row.whole),
            _ours(row.repeating),
            _ours(row.repeating_alone),
            _printed_error(row.thesis_repeating, row.repeating_alone),
        )
        for row in comparison.errors
    ]
    correlations = [
        (row.first, row.second, _ours(row.ours), _printed_correlation(row.thesis, row.ours))
        for row in comparison.correlations
    ]
    columns = ("Method", "All", "Thesis", "Repeating", "Repeating, fitted alone", "Thesis")
    parts = [
        _KEY,
        "### Leave-one-out RMSE in jnd",
        _table(columns, errors),
        "### Correlations",
        _table(("Between", "And", "r", "Thesis"), correlations),
    ]
    return "\n\n".join(parts) + "\n"


def _ours(figure: Figure | None) -> str:
    return "{:.2f} [{:.2f}, {:.2f}]".format(*figure) if figure else ""


def _printed_error(printed: Figure | None, ours: Figure | None) -> str:
    if printed is None or ours is None:
        return ""
    return "{:.1f} [{:.1f}, {:.1f}]".format(*printed) + _mark(printed.value, ours, _RMSE_ROUNDING)


def _printed_correlation(printed: float | None, ours: Figure) -> str:
    return "" if printed is None else f"{printed:.2f}{_mark(printed, ours, _R_ROUNDING)}"


def _mark(printed: float, ours: Figure, rounding: float) -> str:
    return "" if ours.low - rounding <= printed <= ours.high + rounding else " *"


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(columns, *rows, strict=True)]
    lines = [columns, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
