"""From samples to tasks: a file is one task, and a long stack or a slide is several."""

import os
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from texture_scale.experiments.recipe import Recipe
from texture_scale.experiments.samples import Sample
from texture_scale_app.batch.options import Options
from texture_scale_app.batch.report import CARDS_PER_GROUP
from texture_scale_app.batch.work import Source, Survey, Task, survey
from texture_scale_app.batch.workers import WorkerLost, Workers

_SURVEYED_AT_ONCE = 32
_PARTS_AT_ONCE = 8


@dataclass(frozen=True)
class Step:
    """A task, what identified its file before that was measured, and the share of it covered."""

    task: Task
    sample: Sample
    content: str | None
    share: float
    ends_file: bool
    pictures_in: tuple[str, ...]


def absolute(path: str | os.PathLike[str]) -> str:
    """Workers elsewhere have another current folder. Links keep their own names."""
    return os.path.abspath(path)  # noqa: PTH100


def steps(
    samples: Sequence[Sample], recipe: Recipe, options: Options, workers: Workers
) -> Iterator[Step]:
    cards: Counter[str] = Counter()
    # A slide has one picture, of all its tiles.
    pictures = () if options.tile else tuple(options.picture_folders)
    folders = tuple(absolute(options.picture_folders[extension]) for extension in pictures)
    for sample, (source, found) in zip(samples, _surveys(samples, options, workers), strict=True):
        parts = found.parts or []
        runs = [parts[i : i + _PARTS_AT_ONCE] for i in range(0, len(parts), _PARTS_AT_ONCE)] or [[]]
        series = secrets.token_hex() if len(runs) > 1 else None
        for run in runs:
            card = bool(options.report) and not options.tile
            thumbnail = card and cards[sample.group] < CARDS_PER_GROUP
            cards[sample.group] += len(run)
            task = Task(recipe, source, run or None, pictures, thumbnail, series)
            yield Step(task, sample, found.content, 1 / len(runs), run is runs[-1], folders)


def _surveys(
    samples: Sequence[Sample], options: Options, workers: Workers
) -> Iterator[tuple[Source, Survey]]:
    def source(sample: Sample) -> Source:
        selection = sample.selection
        if isinstance(selection.mask, str):
            selection = replace(selection, mask=absolute(selection.mask))
        return Source(absolute(sample.path), selection, options.page, options.tile)

    batches = (
        [source(sample) for sample in samples[start : start + _SURVEYED_AT_ONCE]]
        for start in range(0, len(samples), _SURVEYED_AT_ONCE)
    )
    look = partial(survey, options.output is not None)
    for sources, found in workers.map(look, batches):
        if isinstance(found, WorkerLost):
            found = [Survey()] * len(sources)
        yield from zip(sources, found, strict=True)
