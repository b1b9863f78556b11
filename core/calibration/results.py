"""A study's table of results, matched to its images."""

from dataclasses import dataclass
from pathlib import Path

from texture_scale.errors import InvalidTable
from texture_scale.experiments.discovery import find_images
from texture_scale.image.frame import FRAME_PX, jnd_of_window
from texture_scale.tables import Row, TableLike, read_rows
from texture_scale.tables.names import FileNames

_DESIGNS = ("window", "pairs")
_ALIASES = {"file": "image", "jnd_sd": "sd"}
# Where one observer left no standard error: about how far one person is from the mean.
_LONE_OBSERVER_SD = 1.5
_WIDEST_JND = 40


@dataclass(frozen=True)
class RatedImage:
    """`sd` is the standard error of `jnd`. The fields after it say what people were shown."""

    path: Path
    jnd: float
    sd: float
    page: int | None = None
    region: str | None = None
    specimen: str = "auto"
    colour: str = "auto"


@dataclass(frozen=True)
class StudyResults:
    """A `pairs` design fixes only the differences between ratings; `window` fixes their zero."""

    design: str
    images: list[RatedImage]


def _rated_image(row: Row, path: Path, design: str) -> RatedImage:
    if row["design"].lower() != design:
        raise row.error(f"the design changes from {design} to {row['design']!r}. Fit one study.")
    jnd = row.number("jnd")
    if design == "window" and not jnd_of_window(2) <= jnd <= jnd_of_window(FRAME_PX + 1):
        raise row.error(f"jnd is {jnd:g}, but no window in the frame has that. Is it in pixels?")
    sd = row.number("sd") if row["sd"] else _LONE_OBSERVER_SD
    if not 0 <= sd <= _WIDEST_JND:
        raise row.error(f"sd is {sd:g}. Give the standard error in jnd, or leave it empty.")
    page = row.number("page") if row["page"] else None
    if page is not None and (page < 1 or page % 1):
        raise row.error(f"page is {page:g}. Pages are whole numbers from 1.")
    options = {name: row[name] for name in ("region", "specimen", "colour") if row[name]}
    return RatedImage(path, jnd, sd, None if page is None else int(page), **options)


def read_results(table: TableLike, folder: str | Path) -> StudyResults:
    """Read a CSV with the columns `image`, `jnd`, `sd` and `design`.

    `image` is a path below `folder`. An empty `sd` counts as one observer's. Any columns `page`,
    `region`, `specimen` and `colour` are those options of `estimate`.
    """
    rows = read_rows(table, ("image", "jnd", "design"), _ALIASES)
    if not any("sd" in row.cells for row in rows):
        raise InvalidTable("The table needs a column sd: each jnd's standard error, or empty.")
    design = rows[0]["design"].lower()
    if design not in _DESIGNS:
        raise rows[0].error(f"design is {design[:40]!r}. Only window and pairs studies give jnd.")
    files = find_images([folder]).files
    names, images = FileNames(files), dict[tuple[Path, int, str | None], RatedImage]()
    for row in rows:
        image = _rated_image(row, Path(files[names.find(row["image"], row.line)]), design)
        # A repeat would sit on both sides of a fold, and flatter the cross-validation.
        shown = image.path.resolve(), image.page or 1, image.region
        if images.setdefault(shown, image) is not image:
            raise row.error(f"{row['image']!r} is listed twice. Keep one rating of each image.")
    ratings = [image.jnd for image in images.values()]
    if max(ratings) - min(ratings) > _WIDEST_JND:
        raise InvalidTable(
            f"The ratings run from {min(ratings):g} to {max(ratings):g}, too far apart to be jnd. "
            "Check for a typing slip, or for pixels."
        )
    return StudyResults(design, list(images.values()))
