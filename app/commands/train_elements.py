"""`texture-scale train-elements`."""

from pathlib import Path

import click

from texture_scale.extras import require
from texture_scale_app import outputs, workers


@click.command("train-elements")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="elements.npz",
    show_default=True,
    help="The file of weights to write.",
)
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "--pictures",
    type=click.IntRange(1),
    default=50_000,
    show_default=True,
    help="How many pictures to generate. Each takes 30 kB of memory.",
)
@click.option("--steps", type=click.IntRange(1), default=20_000, show_default=True)
def command(output: Path, overwrite: bool, seed: int, pictures: int, steps: int) -> None:
    """Generate pictures of known elements, and train the element-size network on them.

    The defaults make the weights that ship as core/data/elements.npz.
    """
    require("training", "Training the element-size network")
    outputs.claim([output], overwrite=overwrite)
    workers.prepare_process()

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    from tqdm import tqdm

    from texture_scale.elements.network import save_weights
    from texture_scale.training.elements.examples import draw_examples
    from texture_scale.training.elements.fitting import train

    count, context = workers.worker_count(), get_context("spawn")
    with (
        ProcessPoolExecutor(count, context, workers.prepare_process) as pool,
        tqdm(desc="Drawing", total=pictures, disable=None) as bar,
    ):
        examples = draw_examples(seed, pictures, pool, bar.update)
    with tqdm(desc="Training", total=steps, disable=None) as bar:
        weights = train(examples, seed, steps, bar.update).weights()
    with outputs.replacing(output) as draft:
        save_weights(weights, draft)
    click.echo(f"Trained on {pictures:,} generated pictures for {steps:,} steps. Wrote {output}.")
