"""Which file a name in a table means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from texture_scale.tables import Row

_Parts = tuple[str, ...]


class FileNames:
    """Finds a file by the end of its path, with or without the extension.

    Case and the direction of slashes count only where nothing else tells two files apart.
    Relative `paths` start at `base`. Answers are indices into `paths`.

    >>> FileNames(["day1/a.tif", "day1/007.png"]).find("7", line=2)
    1
    """

    def __init__(self, paths: Sequence[str], base: str = "") -> None:
        self._paths = paths
        self._by_ending: dict[_Parts, list[int]] = defaultdict(list)
        self._by_short_ending: dict[_Parts, list[int]] = defaultdict(list)
        self._by_path: dict[_Parts, list[int]] = defaultdict(list)
        self._parts = [_parts(path) for path in paths]
        levels = zip(*(parts[:-1] for parts in self._parts), strict=False)
        self._shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
        for index, parts in enumerate(self._parts):
            self._by_path[parts].append(index)
            for *folders, name in _endings(_parts(base) + parts):
                self._by_ending[(*folders, name)].append(index)
                stem = name.rpartition(".")[0]
                for short in {stem, stem.removesuffix(".ome"), _plain_number(stem)}:
                    self._by_short_ending[(*folders, short)].append(index)

    def __contains__(self, name: str) -> bool:
        return bool(self._named(name))

    def find(self, name: str, line: int) -> int:
        """The one file that `name`, from that line of the table, means."""
        found = self._named(name) or self._ended(name)
        if not found:
            raise Row(line, {}).error(
                f"there is no image called {name[:80]!r}. Check the name, and the folder."
            )
        return self._only(found, name, line)

    def rows_by_file(self, rows: Iterable[Row], column: str) -> dict[int, list[Row]]:
        """The rows that name each file. Those that name none are left out."""
        named: dict[int, list[Row]] = {}
        ended: dict[int, list[Row]] = {}
        for row in rows:
            exact = self._named(row[column])
            if found := exact or self._ended(row[column]):
                index = self._only(found, row[column], row.line)
                (named if exact else ended).setdefault(index, []).append(row)
        return ended | named

    def _named(self, name: str) -> list[int]:
        *folders, last = _parts(name) or ("",)
        return (
            self._by_ending.get((*folders, last))
            or self._by_short_ending.get((*folders, last))
            or self._by_short_ending.get((*folders, _plain_number(last)), [])
        )

    def _ended(self, name: str) -> list[int]:
        """A table from another computer can give more of a path than we have."""
        return next(filter(None, map(self._by_path.get, _endings(_parts(name)))), [])

    def _only(self, found: list[int], name: str, line: int) -> int:
        # a.tif is the one beside the folder x, and not x/a.tif.
        depth = len(_parts(name))
        whole = [i for i in found if len(self._parts[i]) - depth in (0, self._shared)] or found
        found = [i for i in whole if self._paths[i].endswith(name)] or whole
        if len(found) > 1:
            raise Row(line, {}).error(
                f"{name[:80]} could be {self._paths[found[0]]} or {self._paths[found[1]]}. "
                "Give its folder and extension too."
            )
        return found[0]


def _parts(path: str) -> _Parts:
    # macOS stores accents apart from their letters, and spreadsheets join them.
    parts = re.split(r"[\\/]", unicodedata.normalize("NFKC", path).casefold())
    return tuple(" ".join(part.split()) for part in parts if part not in ("", ".", ".."))


def _endings(parts: _Parts) -> list[_Parts]:
    return [parts[start:] for start in range(len(parts))]


def _plain_number(name: str) -> str:
    """Spreadsheets save 007 as 7, pandas as 7.0, and NumPy as 7.000e+00."""
    if re.fullmatch(r"\d(\.\d+)?e\+0\d", name):
        return f"{float(name):.9g}"
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", name)
