"""The options that `similar` and `evaluate-similarity` share. Nothing heavy is imported here."""

from collections.abc import Callable
from functools import reduce

import click

from texture_scale_app.batch.options import COLOUR, PIXEL_SIZE, SPECIMEN

MASK_FILE = click.Path(exists=True, dir_okay=False)

_SHARED = (
    click.option(
        "--descriptor",
        metavar="NAME",
        default="fusion",
        show_default=True,
        help="Or sdocs, a setting such as sdocs-36-7, bif-columns, chain-codes or lbp.",
    ),
    click.option(
        "--region", metavar="X,Y,SIZE", help="The part of every image. Or X,Y,WIDTH,HEIGHT."
    ),
    click.option("--mask", type=MASK_FILE, help="For every image: only its non-zero pixels count."),
    SPECIMEN,
    COLOUR,
    click.option(
        "--page", type=click.IntRange(1), metavar="N", help="The plane of every stack, from 1."
    ),
    PIXEL_SIZE,
    click.option(
        "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes. One for each core."
    ),
)


def matching_options(function: Callable[..., None]) -> Callable[..., None]:
    return reduce(lambda inner, option: option(inner), reversed(_SHARED), function)
