"""`texture-scale study`."""

import click

from texture_scale_app.commands.study import manage
from texture_scale_app.commands.study.create import create
from texture_scale_app.commands.study.fit_pairs import fit_pairs

command = click.Group(
    "study",
    [create, fit_pairs, *manage.COMMANDS],
    help="Collect and analyse people's judgements of your own images.",
)
