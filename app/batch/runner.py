"""One run of `estimate`, `analyse` or `map`, from paths to outputs."""

import io
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

import click

from texture_scale.errors import TextureScaleError
from texture_scale.estimators.model import choose_model
from texture_scale.tables import BOM
from texture_scale_app.batch.claim import claim_outputs
from texture_scale_app.batch.discovery import find_images
from texture_scale_app.batch.options import Options
from texture_scale_app.batch.pictures import PictureFolders
from texture_scale_app.batch.plan import Step, absolute, steps, take
from texture_scale_app.batch.progress import progress
from texture_scale_app.batch.report import CARDS_PER_GROUP, Report
from texture_scale_app.batch.samples import Sample, apply_sheet, samples_of
from texture_scale_app.batch.table import TableWriter
from texture_scale_app.batch.work import Outcome, Recipe, failure
from texture_scale_app.batch.workers import Cluster, WorkerLost, Workers
from texture_scale_app.batch.writers import CsvWriter, JsonWriter, Writer
from texture_scale_app.outputs import write
from texture_scale_app.terminal import inert


def run(options: Options) -> bool:
    """Measure every plane and write every output. False if any row is an error."""
    recipe = _recipe(options)
    samples, skipped = _samples(options)
    files = {absolute(sample.path) for sample in samples}
    pictures = PictureFolders(options.command, options.picture_folders, files)
    report = Report(options.command) if options.report else None
    tally = Counter(skipped=skipped)

    with ExitStack() as cleanup:
        workers = cleanup.enter_context(_workers(options))
        journal = claim_outputs(options, recipe, files, pictures, cleanup)
        stream = cleanup.enter_context(_stream(options))
        writer = _writer(options, stream, samples)
        advance = cleanup.enter_context(progress(len(samples), shares_terminal=not options.output))

        def recall(step: Step) -> list[Outcome] | None:
            outcomes = journal.recall(step.task, step.stamp) if journal else None
            if outcomes and all(pictures.holds(absolute(step.sample.path), o) for o in outcomes):
                tally["resumed"] += len(outcomes)
                return outcomes
            return None

        todo = steps(samples, recipe, options.page, CARDS_PER_GROUP if report else 0, workers)
        for step, answer in workers.map(take, todo, recall):
            outcomes = _lost(step, answer) if isinstance(answer, WorkerLost) else answer
            for outcome in outcomes:
                pictures.save(absolute(step.sample.path), outcome)
            if journal:
                journal.remember(step.task, step.stamp, outcomes)
            with advance(step.share):
                for outcome in outcomes:
                    record = {"file": step.sample.name, "group": step.sample.group} | outcome.record
                    tally["failed" if "error" in record else "measured"] += 1
                    writer.add(record)
                    if report:
                        report.add(replace(outcome, record=record))
                stream.flush()
        with advance(0):
            writer.finish()
            stream.flush()
        if report and options.report:
            write(options.report, report.html())
        if journal:
            journal.finish()
    _say_totals(tally, options)
    return not tally["failed"]


def _recipe(options: Options) -> Recipe:
    model = choose_model(options.method, options.model)
    return Recipe(
        options.command,
        model.method,
        model.version,
        model if options.model else None,
        overlay=options.overlays is not None,
        tiff=options.tiffs is not None,
    )


def _samples(options: Options) -> tuple[list[Sample], int]:
    found = find_images(options.paths)
    if not found.files:
        raise TextureScaleError(
            f"No images were found. Hidden and other files skipped: {found.skipped}."
        )
    samples = samples_of(found.files, options.pixel_size, options.region)
    if options.sheet:
        try:
            samples, notes = apply_sheet(samples, options.sheet, str(Path.cwd()))
        except TextureScaleError as error:
            raise type(error)(f"{options.sheet}: {error}") from None
        for note in notes:
            click.echo(inert(note), err=True)
    return samples, found.skipped


def _workers(options: Options) -> Workers:
    if options.scheduler is None:
        return Workers(options.jobs)
    cluster = Cluster(options.scheduler)
    if not cluster.threads:
        click.echo("The scheduler has no workers yet. Waiting for some.", err=True)
    return cluster


@contextmanager
def _stream(options: Options) -> Iterator[IO[str]]:
    if options.output:
        with options.output.open("w", encoding="utf-8", newline="") as file:
            file.write(BOM if options.output_format == "csv" else "")
            yield file
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        if options.output_format == "table":
            sys.stdout.reconfigure(errors="replace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", newline="")
    yield sys.stdout


def _writer(options: Options, stream: IO[str], samples: Sequence[Sample]) -> Writer:
    if options.output_format == "table":
        return TableWriter(stream, options.command, (sample.name for sample in samples))
    return (
        CsvWriter(stream, options.command) if options.output_format == "csv" else JsonWriter(stream)
    )


def _lost(step: Step, error: WorkerLost) -> list[Outcome]:
    return [failure(error, page) for page in step.task.pages or ()] or [failure(error)]


def _say_totals(tally: Counter[str], options: Options) -> None:
    if tally.total() == 1 and not options.output:
        return
    words = {
        "measured": "measured",
        "resumed": "of them kept from an earlier run",
        "failed": "failed",
        "skipped": "hidden or other files skipped",
    }
    totals = ", ".join(f"{tally[key]:,} {text}" for key, text in words.items() if tally[key])
    click.echo(
        f"{totals}." + (f" Rows are in {options.output}." if options.output else ""), err=True
    )
