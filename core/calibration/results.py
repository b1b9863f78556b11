"""A study's table of results, matched to its images."""

from dataclasses import dataclass
from pathlib import Path

from texture_scale.errors import InvalidTable
from texture_scale.image.frame import FRAME_PX, jnd_of_window
from texture_scale.tables import Row, TableLike, read_rows

_DESIGNS = ("window", "pairs")
_ALIASES = {"file": "image", "jnd_sd": "sd"}
# Where one observer left no standard error: about how far one person is from the mean.
_LONE_OBSERVER_SD = 1.5
_WIDEST_JND = 40


@dataclass(frozen=True)
class RatedImage:
    """`sd` is the standard error of `jnd`."""

    path: Path
    jnd: float
    sd: float
    page: int | None = None


@dataclass(frozen=True)
class StudyResults:
    """A `pairs` design fixes only the differences between ratings; `window` fixes their zero."""

    design: str
    images: list[RatedImage]


def _locate(row: Row, folder: Path) -> Path:
    name = row["image"]
    for path in (folder / name, folder / name.replace("\\", "/")):
        if path.is_file():
            return path
    # Pairs collected elsewhere often name images without the extension.
    siblings = path.parent.iterdir() if path.parent.is_dir() else ()
    matches = [other for other in siblings if other.stem == path.name and other.is_file()]
    if len(matches) > 1:
        raise row.error(f"several files are called {name!r}. Add the extension.")
    if not matches:
        raise row.error(f"there is no image {name!r} in {folder}. Give the study's own folder.")
    return matches[0]


def _rated_image(row: Row, folder: Path, design: str) -> RatedImage:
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
    return RatedImage(_locate(row, folder), jnd, sd, None if page is None else int(page))


def read_results(table: TableLike, folder: str | Path) -> StudyResults:
    """Read a CSV with the columns `image`, `jnd`, `sd` and `design`, and optionally `page`.

    `image` is a path below `folder`. An empty `sd` counts as one observer's.
    """
    rows = read_rows(table, ("image", "jnd", "design"), _ALIASES)
    if not any("sd" in row.cells for row in rows):
        raise InvalidTable("The table needs a column sd: each jnd's standard error, or empty.")
    design = rows[0]["design"].lower()
    if design not in _DESIGNS:
        raise rows[0].error(f"design is {design[:40]!r}. Only window and pairs studies give jnd.")
    images: dict[tuple[Path, int], RatedImage] = {}
    for row in rows:
        image = _rated_image(row, Path(folder), design)
        # A repeat would sit on both sides of a fold, and flatter the cross-validation.
        if images.setdefault((image.path.resolve(), image.page or 1), image) is not image:
            raise row.error(f"{row['image']!r} is listed twice. Keep one rating of each image.")
    ratings = [image.jnd for image in images.values()]
    if max(ratings) - min(ratings) > _WIDEST_JND:
        raise InvalidTable(
            f"The ratings run from {min(ratings):g} to {max(ratings):g}, too far apart to be jnd. "
            "Check for a typing slip, or for pixels."
        )
    return StudyResults(design, list(images.values()))
