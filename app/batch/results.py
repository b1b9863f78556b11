"""Where a run's outcomes go besides its rows: pictures, the summary, figures and the report."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from texture_scale.errors import TextureScaleError
from texture_scale.experiments.measures import MEASURES
from texture_scale.experiments.rows import FlatRow, flatten
from texture_scale.experiments.summary import READ_COLUMNS, Summary, summarise
from texture_scale_app.batch.options import Options, format_of
from texture_scale_app.batch.ownership import Ownership
from texture_scale_app.batch.pictures import PictureFolders
from texture_scale_app.batch.plan import Step
from texture_scale_app.batch.report import Report
from texture_scale_app.batch.slides import Slide, draw_slide
from texture_scale_app.batch.wording import plane_words, warning_words
from texture_scale_app.batch.work import Outcome
from texture_scale_app.batch.workers import Workers
from texture_scale_app.batch.writers import summary_text
from texture_scale_app.outputs import writing
from texture_scale_app.terminal import inert

_PROBLEMS_NAMED = 10


def existing_figures(options: Options) -> Iterator[Path]:
    """The files that this run's figures could replace."""
    for measure in MEASURES[options.command] if options.figures else ():
        assert options.figures is not None
        yield from options.figures.glob(f"{measure.name}.*svg")


class Results:
    """A file that cannot be saved is named and counted in `unsaved`, and the run goes on."""

    def __init__(
        self, options: Options, ownership: Ownership, pictures: PictureFolders, workers: Workers
    ) -> None:
        self._options, self._ownership = options, ownership
        self._pictures, self._workers = pictures, workers
        self._report = Report(options.command) if options.report else None
        self._rows: list[FlatRow] = []
        self._tiles: dict[int, list[FlatRow]] = defaultdict(list)
        self.unsaved = 0

    def has_pictures(self, step: Step, outcomes: Sequence[Outcome]) -> bool:
        paths = (self._picture(step, o, kind) for o in outcomes for kind in step.task.pictures)
        return all(map(os.path.isfile, paths))

    def save_pictures(self, step: Step, outcomes: Sequence[Outcome]) -> bool:
        """False if any could not be."""
        before = self.unsaved
        for outcome in outcomes:
            for extension, content in outcome.files.items():
                self._save(self._picture(step, outcome, extension), content, is_named=False)
        return self.unsaved == before

    def add(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        options = self._options
        draws_tiles = options.tile and (options.overlays or options.report)
        for outcome in outcomes if options.needs_summary or draws_tiles else ():
            if outcome.record is None:
                continue
            row = flatten(options.command, step.sample.labels | outcome.record)
            if options.needs_summary:
                self._rows.append({c: row[c] for c in READ_COLUMNS if row.get(c) is not None})
            if self._report:
                plane = plane_words(row, outcome.planes_in_file)
                self._report.add(row, plane, outcome.thumbnail, warning_words(outcome.record))
            if draws_tiles and not outcome.failed:
                self._tiles[outcome.record["page"]].append(row)
        if step.ends_file and self._tiles:
            self._draw_tiles(step, max(outcome.planes_in_file for outcome in outcomes))

    def summary(self) -> Summary | None:
        options = self._options
        return summarise(self._rows, options.control) if options.needs_summary else None

    def finish(self, summary: Summary) -> None:
        options = self._options
        if options.summary:
            self._save(options.summary, summary_text(summary, format_of(options.summary)))
        if options.figures:
            for name, svg in summary.figures.items():
                self._save(options.figures / name, svg, is_named=False)
        if options.report and self._report:
            self._save(options.report, self._report.html(summary))

    def _draw_tiles(self, step: Step, planes: int) -> None:
        path, side = step.task.source.path, self._options.tile or 0
        slides = [Slide(path, page, side, rows) for page, rows in self._tiles.items()]
        self._tiles.clear()
        for slide, drawn in self._workers.map(draw_slide, slides):
            name = step.sample.name + (f" (page {slide.page})" if planes > 1 else "")
            if isinstance(drawn, TextureScaleError):
                self._complain(f"{name} cannot be drawn. {drawn}")
                continue
            if self._options.overlays:
                self._save(
                    self._pictures.path(path, slide.page, planes, "png"), drawn[0], is_named=False
                )
            if self._report:
                self._report.add_slide(name, drawn[1])

    def _picture(self, step: Step, outcome: Outcome, extension: str) -> Path:
        assert outcome.record is not None
        path, page = step.task.source.path, outcome.record["page"]
        return self._pictures.path(path, page, outcome.planes_in_file, extension)

    def _save(self, path: Path, content: str | bytes, is_named: bool = True) -> None:
        """A link is followed only if the user named it."""
        try:
            if self._options.overwrite and not is_named:
                with writing(path):
                    if path.is_symlink():
                        path.unlink()
            self._ownership.save(path, content)
        except TextureScaleError as error:
            self._complain(str(error))

    def _complain(self, problem: str) -> None:
        self.unsaved += 1
        if self.unsaved <= _PROBLEMS_NAMED:
            click.echo(inert(problem), err=True)
