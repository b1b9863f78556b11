"""Study data that was collected elsewhere, as CSV."""

import unicodedata

from texture_scale.tables import Row, TableLike, read_rows

_COUNTED = ("", "0", "no", "false", "na", "nan")


def read_pairs(table: TableLike) -> list[tuple[str, str]]:
    """The `larger,smaller` columns, one answer a row. Rows with a `left_out` reason are skipped."""
    spellings: dict[str, tuple[str, int]] = {}
    answers = []
    for row in read_rows(table, required=["larger", "smaller"]):
        if row["left_out"].casefold() not in _COUNTED:
            continue
        larger, smaller = (_name(row, column, spellings) for column in ("larger", "smaller"))
        if larger == smaller:
            raise row.error(f"{larger} is compared with itself. Correct or delete the line.")
        answers.append((larger, smaller))
    return answers


def read_windows(table: TableLike) -> dict[str, float]:
    """The `image,window_px_640` columns, as in a window study's export."""
    windows: dict[str, float] = {}
    spellings: dict[str, tuple[str, int]] = {}
    for row in read_rows(table, required=["image", "window_px_640"]):
        image, size = _name(row, "image", spellings), row.number("window_px_640")
        if image in windows:
            raise row.error(f"{image} is listed twice. Keep one line.")
        if size <= 0:
            raise row.error("window_px_640 must be above zero.")
        windows[image] = size
    return windows


def _name(row: Row, column: str, spellings: dict[str, tuple[str, int]]) -> str:
    """A slip in typing would otherwise split one image's answers between two names."""
    name = unicodedata.normalize("NFC", " ".join(row[column].split()))
    gist = unicodedata.normalize("NFKC", name).casefold().rstrip(".,;")
    known, line = spellings.setdefault(gist, (name, row.line))
    if known != name:
        raise row.error(
            f"'{name}' is nearly the same name as '{known}' on line {line}. "
            "Spell them alike if they are one image, or rename one."
        )
    return name
