"""One run of `estimate`, `analyse` or `map`, from paths to outputs."""

import io
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

import click

from texture_scale.errors import TextureScaleError
from texture_scale.experiments.discovery import find_images
from texture_scale.experiments.groups import find_control
from texture_scale.experiments.parts import check_tile
from texture_scale.experiments.recipe import Recipe, recipe_of
from texture_scale.experiments.samples import Sample, samples_of, selection_of
from texture_scale.experiments.sheet import apply_sheet
from texture_scale.tables import BOM
from texture_scale_app.batch import work
from texture_scale_app.batch.journal import open_journal
from texture_scale_app.batch.options import Options
from texture_scale_app.batch.ownership import Ownership
from texture_scale_app.batch.pictures import PictureFolders
from texture_scale_app.batch.plan import Step, absolute, steps
from texture_scale_app.batch.progress import progress
from texture_scale_app.batch.results import Results, existing_figures
from texture_scale_app.batch.table import TableWriter, paragraph, verdicts
from texture_scale_app.batch.workers import Cluster, WorkerLost, Workers
from texture_scale_app.batch.writers import CsvWriter, JsonWriter, Writer
from texture_scale_app.outputs import claim, refuse_inputs, writing
from texture_scale_app.terminal import inert

_TOTALS = {
    "measured": "measured",
    "resumed": "of them kept from an earlier run",
    "failed": "failed",
    "empty": "empty tiles skipped",
    "skipped": "hidden or other files skipped",
    "unsaved": "files could not be saved",
}


def run(options: Options) -> bool:
    """Measure every plane and write every output. False if a row is an error or a file missing."""
    own = {"precision": options.precision, "length_range": options.length_range}
    recipe = recipe_of(options.command, options.method, options.model, None, **own)
    check_tile(options.tile, recipe.limits)
    samples, skipped = _samples(options)
    tally = Counter(skipped=skipped)

    with ExitStack() as cleanup:
        cleanup.callback(work.release)
        workers = cleanup.enter_context(_workers(options))
        ownership, pictures = _claim(options, recipe, samples, cleanup)
        results = Results(options, ownership, pictures, workers)

        def recall(step: Step) -> list[work.Outcome] | None:
            outcomes = ownership.recall(step)
            if not (outcomes and results.has_pictures(step, outcomes)):
                return None
            tally["resumed"] += sum(outcome.record is not None for outcome in outcomes)
            return outcomes

        with (
            _stream(options, ownership) as (stream, flush),
            progress(len(samples), shares_terminal=not options.output) as advance,
        ):
            writer = _writer(options, stream, samples)
            for step, answer in workers.map(
                _take, steps(samples, recipe, options, workers), recall
            ):
                outcomes = (
                    work.failures(step.task, answer) if isinstance(answer, WorkerLost) else answer
                )
                with advance(step.share):
                    saved = results.save_pictures(step, outcomes)
                    ownership.remember(step if saved else replace(step, pictures_in=()), outcomes)
                    for outcome in outcomes:
                        tally[_kind(outcome)] += 1
                        if outcome.record:
                            writer.add(step.sample.labels | outcome.record)
                    flush()
                results.add(step, outcomes)
            summary = results.summary()
            with advance(0):
                writer.finish(summary)
                flush()
        if summary:
            results.finish(summary)
            if options.control and (options.output or options.output_format != "table"):
                click.echo("".join(map(paragraph, verdicts(summary))), err=True)
    tally["unsaved"] = results.unsaved
    _say_totals(tally, options)
    return not (tally["failed"] or tally["unsaved"])


def _take(step: Step) -> list[work.Outcome]:
    return work.measure(step.task)


def _kind(outcome: work.Outcome) -> str:
    return "failed" if outcome.failed else "measured" if outcome.record else "empty"


def _samples(options: Options) -> tuple[list[Sample], int]:
    selection = selection_of(
        options.pixel_size, options.region, options.mask, options.specimen, options.colour
    )
    found = find_images(options.paths)
    samples, notes = apply_sheet(samples_of(found.files, selection), options.sheet, str(Path.cwd()))
    if not samples:
        raise TextureScaleError(
            f"No images were found. Hidden and other files skipped: {found.skipped}."
        )
    for note in notes:
        click.echo(inert(note), err=True)
    if options.control is not None:
        find_control(options.control, dict.fromkeys(sample.group for sample in samples))
    return samples, found.skipped


def _claim(
    options: Options, recipe: Recipe, samples: Sequence[Sample], cleanup: ExitStack
) -> tuple[Ownership, PictureFolders]:
    files = {absolute(sample.path) for sample in samples}
    masks = {str(sample.selection.mask) for sample in samples if sample.selection.mask}
    inputs = [*files, *masks, options.sheet, options.model]
    pictures = PictureFolders(options.command, options.picture_folders, files)
    documents = [path for path in (options.summary, options.report) if path]
    drawn = [*pictures.existing(), *existing_figures(options)]
    claim([options.output, *documents], inputs, overwrite=True)
    refuse_inputs(drawn, inputs)
    journal = None
    if options.output:
        with writing(options.output):
            options.output.parent.mkdir(parents=True, exist_ok=True)
        journal = cleanup.enter_context(open_journal(options.output))
    ownership = Ownership(options, journal)
    ownership.begin(recipe, files, documents, drawn)
    return ownership, pictures


def _workers(options: Options) -> Workers:
    if options.scheduler is None:
        return Workers(options.jobs)
    cluster = Cluster(options.scheduler)
    if not cluster.threads:
        click.echo("The scheduler has no workers yet. Waiting for some.", err=True)
    return cluster


@contextmanager
def _stream(options: Options, ownership: Ownership) -> Iterator[tuple[IO[str], Callable[[], None]]]:
    """Where rows are written, and the function that sends them on."""
    if not options.output:
        if isinstance(sys.stdout, io.TextIOWrapper) and options.output_format != "table":
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield sys.stdout, sys.stdout.flush
        return
    text = io.StringIO(newline="")
    text.write(BOM if options.output_format == "csv" else "")

    def flush() -> None:
        add(text.getvalue().encode(errors="backslashreplace"))
        text.seek(0)
        text.truncate()

    with ownership.rows(options.output) as add:
        yield text, flush


def _writer(options: Options, stream: IO[str], samples: Sequence[Sample]) -> Writer:
    if options.output_format == "table":
        return TableWriter(stream, options.command, (sample.name for sample in samples))
    return (
        CsvWriter(stream, options.command) if options.output_format == "csv" else JsonWriter(stream)
    )


def _say_totals(tally: Counter[str], options: Options) -> None:
    if tally.total() == 1 and not (options.output or tally["empty"]):
        return
    totals = ", ".join(f"{tally[key]:,} {text}" for key, text in _TOTALS.items() if tally[key])
    click.echo(
        f"{totals}." + (f" Rows are in {options.output}." if options.output else ""), err=True
    )
