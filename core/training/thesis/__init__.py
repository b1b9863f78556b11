"""The thesis's comparison of methods, regenerated. It needs the `[research]` extra."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from texture_scale import extras
from texture_scale.tables import BOM, csv_text
from texture_scale.training.album import Album
from texture_scale.types import Floats

if TYPE_CHECKING:
    from texture_scale.training.thesis.scoring import Comparison


def compare(album: Album, ours: Mapping[str, Floats] | None = None) -> "Comparison":
    """Score every method in the thesis on the album, leaving out each texture in turn.

    `ours` adds methods by name, each with leave-one-out jnd in the album's order.
    """
    extras.require("research", "The thesis's comparison")
    from texture_scale.training.thesis.contenders import measure_contenders
    from texture_scale.training.thesis.scoring import score

    return score(album, measure_contenders(album.frames), ours or {})


def write_comparison(album: Album, ours: Mapping[str, Floats], out_dir: Path) -> str:
    """Run `compare` and return its tables as Markdown.

    `out_dir` gets comparison.md, predictions.csv, by_regularity.png and by_isotropy.png.
    """
    extras.require("research", "The thesis's comparison")
    from texture_scale.training.thesis import plots, printed, report

    out_dir.mkdir(parents=True, exist_ok=True)
    comparison, ratings = compare(album, ours), album.ratings
    text = report.markdown(comparison)
    (out_dir / "comparison.md").write_text(text, "utf-8")

    columns = {"rated_jnd": ratings.jnd, **comparison.predictions}
    rows = (
        {"texture": texture} | {name: round(float(jnd[row]), 3) for name, jnd in columns.items()}
        for row, texture in enumerate(ratings.names)
    )
    table = BOM + csv_text(["texture", *columns], rows)
    (out_dir / "predictions.csv").write_text(table, "utf-8", newline="")

    shown = {name: columns[name] for name in (*printed.ESTIMATORS, *ours)}
    for title, groups in plots.groupings(ratings).items():
        plots.scatter(ratings.jnd, shown, title, groups).savefig(
            out_dir / f"by_{title}.png", dpi=150
        )
    return text
