"""A folder's images in order of their likeness to a query."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from texture_scale.errors import TextureScaleError
from texture_scale.image.choices import EXCLUSION_WORDS
from texture_scale.matching.meaning import meaning_of
from texture_scale.matching.pair import concerning
from texture_scale.matching.search import Description, Match, compare, similarity_matrix
from texture_scale.tables import csv_line, csv_text
from texture_scale_app.matching.folder import Entry, describe_all
from texture_scale_app.terminal import aligned, inert

_COLUMNS = ("rank", "file", "page", "similarity", "verdict", "descriptor", "basis")
_CSV_COLUMNS = (*_COLUMNS, "warnings", "error", "excluded")


@dataclass(frozen=True)
class Ranking:
    """`described` starts with the query, and keeps the folder's order. `ranked` is best first."""

    described: list[tuple[Entry, Description]]
    ranked: list[tuple[Entry, Match]]
    failed: list[tuple[Entry, TextureScaleError]]

    def first(self, count: int | None) -> "Ranking":
        return replace(self, ranked=self.ranked[:count])

    def text(self, format: str) -> str:
        if format == "table":
            return self._table()
        records = self._records()
        if format == "json":
            return json.dumps(records, indent=2) + "\n"
        for record in records:
            record["warnings"] = " ".join(found["code"] for found in record.get("warnings", ()))
            record["error"] = record.get("error", {}).get("message")
            own = (part["kind"] for part in record.get("excluded", ()) if part["image"] == "b")
            record["excluded"] = " ".join(own)
        return csv_text(_CSV_COLUMNS, records)

    def matrix_text(self) -> str:
        """Every image against every other, as CSV."""
        names = [entry.name for entry, _ in self.described]
        matrix = similarity_matrix([description for _, description in self.described]).tolist()
        rows = ([name, *row] for name, row in zip(names, matrix, strict=True))
        return "".join(map(csv_line, [["file", *names], *rows]))

    def _records(self) -> list[dict[str, Any]]:
        found = [
            {"rank": rank, "file": entry.file, "page": entry.page, **asdict(match)}
            for rank, (entry, match) in enumerate(self.ranked, 1)
        ]
        return found + [
            {"file": entry.file, "page": entry.page, "error": error.to_dict()}
            for entry, error in self.failed
        ]

    def _table(self) -> str:
        rows: list[tuple[object, ...]] = [("Rank", "Similarity", "Verdict", "Basis", "File")]
        notes = []
        for rank, (entry, match) in enumerate(self.ranked, 1):
            rows.append((rank, f"{match.similarity:.3f}", match.verdict, match.basis, entry.name))
            notes += [f"{entry.name}: {caution.message}" for caution in match.warnings]
        listed = {self.described[0][0], *(entry for entry, _ in self.ranked)}
        for entry, description in self.described:
            if description.excluded and entry in listed:
                kinds = dict.fromkeys(EXCLUSION_WORDS[part.kind] for part in description.excluded)
                notes.append(f"{entry.name}: left out its {', '.join(kinds)}.")
        notes += [f"{entry.name} was not compared: {error}" for entry, error in self.failed]
        meaning = meaning_of(self.described[0][1].descriptor)
        notes.append(
            f"Close is {meaning.close_from:.3f} or more. Among reference textures, "
            f"{meaning.same.shares['close']:.0%} of pairs cut from one texture reach it, "
            f"and {meaning.different.shares['close']:.1%} of other pairs."
        )
        return "\n".join([aligned(rows), "", *map(inert, notes), ""])


def rank(
    query: Entry, candidates: list[Entry], descriptor: str, jobs: int | None, all_pairs: bool
) -> Ranking:
    """With `all_pairs`, the descriptions can also be compared with one another."""
    with concerning(inert(query.file)):
        asked = query.describe(descriptor)
    candidates = [entry for entry in candidates if not _is_same(entry, query)]
    if not candidates:
        raise TextureScaleError("The folder holds no image other than the query.")
    answers = describe_all(candidates, descriptor, jobs, None if all_pairs else asked.ladder)
    pairs = list(zip(candidates, answers, strict=True))
    described = [(entry, answer) for entry, answer in pairs if isinstance(answer, Description)]
    failed = [(entry, answer) for entry, answer in pairs if not isinstance(answer, Description)]
    matches = compare(asked, [description for _, description in described])
    ranked = [(entry, match) for (entry, _), match in zip(described, matches, strict=True)]
    ranked.sort(key=lambda pair: -pair[1].similarity)
    return Ranking([(query, asked), *described], ranked, failed)


def _is_same(entry: Entry, query: Entry) -> bool:
    return (entry.page, entry.region) == (query.page, query.region) and (
        Path(entry.file).resolve() == Path(query.file).resolve()
    )
