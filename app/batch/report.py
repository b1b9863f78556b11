"""A summary as HTML, alone for the batch page or in a one-file report with a contact sheet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from texture_scale.experiments import prose
from texture_scale.experiments.figures import figures_of
from texture_scale.experiments.measures import Row
from texture_scale.experiments.rows import label
from texture_scale.experiments.summary import Summary
from texture_scale_app.batch.wording import cells, left_out

# A browser cannot open a page of a million pictures. The summary still covers every row.
CARDS_PER_GROUP = 500
_FAILURES_LISTED = 500


@dataclass(frozen=True)
class _Card:
    name: str
    plane: str
    thumbnail: str
    cells: dict[str, str]
    left_out: str
    warnings: Sequence[tuple[str, str]]


class Report:
    def __init__(self, command: str) -> None:
        self._command = command
        self._cards: dict[str, list[_Card]] = defaultdict(list)
        self._slides: list[tuple[str, str]] = []
        self._rows: Counter[str] = Counter()
        self._failures: list[tuple[str, str]] = []

    def add(
        self, row: Row, plane: str, thumbnail: str | None, warnings: Sequence[tuple[str, str]]
    ) -> None:
        file, group = label(row, "file"), label(row, "group")
        if label(row, "error_code"):
            if len(self._failures) < _FAILURES_LISTED:
                self._failures.append((file + (plane and f" ({plane})"), label(row, "error")))
            return
        self._rows[group] += 1
        if thumbnail and len(self._cards[group]) < CARDS_PER_GROUP:
            texts = {h: cell.text for h, cell in cells(self._command, row).items() if cell.text}
            name = file.removeprefix(f"{group}/")
            self._cards[group].append(_Card(name, plane, thumbnail, texts, left_out(row), warnings))

    def add_slide(self, name: str, picture: str) -> None:
        """A tiled image's overview, as a data URL."""
        if len(self._slides) < CARDS_PER_GROUP:
            self._slides.append((name, picture))

    def html(self, summary: Summary) -> str:
        return _render(
            "batch/report.html",
            summary,
            command=self._command,
            cards=self._cards,
            slides=self._slides,
            rows=self._rows,
            failures=self._failures,
            version=version("texture-scale"),
        )


def summary_html(summary: Summary) -> str:
    return _render("batch/summary.html", summary)


def _render(template: str, summary: Summary, **values: Any) -> str:
    from importlib.resources import files

    from jinja2 import Environment, PackageLoader, StrictUndefined

    def stylesheet(name: str) -> str:
        return (files("texture_scale_app.static") / "css" / name).read_text("utf-8")

    loader = PackageLoader("texture_scale_app.templates", "")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template(template).render(
        summary=summary,
        design=summary.design,
        prose=prose,
        figures_of=figures_of,
        stylesheet=stylesheet,
        **values,
    )
