"""Whether a run may write its outputs: afresh, by resuming, or not at all."""

from contextlib import ExitStack
from importlib.metadata import version
from typing import Any

from texture_scale_app.batch.journal import Journal, open_journal
from texture_scale_app.batch.options import Options
from texture_scale_app.batch.pictures import PictureFolders
from texture_scale_app.batch.plan import absolute
from texture_scale_app.batch.work import Recipe
from texture_scale_app.outputs import START_AFRESH, OutputConflict, claim, writing


def claim_outputs(
    options: Options, recipe: Recipe, files: set[str], pictures: PictureFolders, cleanup: ExitStack
) -> Journal | None:
    """Refuse, before anything is written, to replace a file that is not this run's own."""
    claim([options.output, options.report], [*files, options.sheet, options.model], overwrite=True)
    if options.output:
        with writing(options.output):
            options.output.parent.mkdir(parents=True, exist_ok=True)
    settings = _settings(options, recipe)
    journal = cleanup.enter_context(open_journal(options.output)) if options.output else None
    resume = bool(journal and not options.overwrite and journal.can_resume(settings, files))
    if options.report and options.report.exists() and not (resume or options.overwrite):
        raise OutputConflict(f"{options.report} already exists. {START_AFRESH}")
    pictures.refuse_to_replace(may_replace_pictures=resume or options.overwrite)
    if journal:
        journal.begin(settings, resume)
    return journal


def _settings(options: Options, recipe: Recipe) -> dict[str, Any]:
    """What must be the same for a run to continue another."""
    folders = {"--overlays": options.overlays, "--tiffs": options.tiffs, "--report": options.report}
    return {
        "the command": options.command,
        "--method": recipe.method,
        "the model": recipe.model_version,
        "texture-scale's version": version("texture-scale"),
        "--region": options.region,
        "--page": options.page,
        "--pixel-size": options.pixel_size,
        "--sheet": options.sheet and "set",
        "--format": options.output_format,
        **{name: path and absolute(path) for name, path in folders.items()},
    }
