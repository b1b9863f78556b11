"""What is the same for every image of an experiment: the measure, and its options."""

from dataclasses import dataclass, field, replace
from typing import Any

from texture_scale.errors import InvalidModel, InvalidOption
from texture_scale.estimators.model import Model, ModelLike, choose_model
from texture_scale.experiments.rows import COMMANDS
from texture_scale.image.picture import MIN_SIDE_FOR_LENGTHS
from texture_scale.reading.limits import DEFAULT_LIMITS, Limits
from texture_scale.result import Measurement
from texture_scale.specimen import Specimen


@dataclass(frozen=True)
class Recipe:
    """`model` is None for the method's stock one. `options` are those of the command alone."""

    command: str
    method: str
    model_version: str
    model: Model | None
    limits: Limits
    options: dict[str, Any] = field(default_factory=dict)

    def apply(self, found: Specimen) -> Measurement:
        model = choose_model(self.method, self.model)
        if model.version != self.model_version:
            raise InvalidModel(
                f"A worker has model {model.version}, not {self.model_version}. "
                "Install the same version of texture-scale everywhere."
            )
        # Each measure takes a while to import, and a run needs one.
        if self.command == "estimate":
            from texture_scale.estimation.window import estimate

            return estimate(found, model=model)
        if self.command == "analyse":
            from texture_scale.structure.analysis import analyse

            return analyse(found, model=model, **self.options)
        from texture_scale.mapping.mapper import scale_map

        return scale_map(found, model=model)


def check_command(command: str) -> None:
    if command not in COMMANDS:
        raise InvalidOption(f"command cannot be '{command}'. Choose from: {', '.join(COMMANDS)}.")


def recipe_of(
    command: str,
    method: str | None = None,
    model: ModelLike | None = None,
    limits: Limits | None = None,
    **options: Any,
) -> Recipe:
    """Refuses a mistyped option before any image is read. Those that are None are left out."""
    check_command(command)
    options = {name: value for name, value in options.items() if value is not None}
    if options:
        from texture_scale.structure.options import parse_length_range, parse_precision

        if command != "analyse":
            raise InvalidOption(f"Only analyse takes {' and '.join(options)}. Leave it out.")
        for name, value in options.items():
            (parse_precision if name == "precision" else parse_length_range)(value)
    if limits is None:
        limits = DEFAULT_LIMITS
        if command == "analyse":
            limits = replace(limits, min_side=MIN_SIDE_FOR_LENGTHS)
    chosen = choose_model(method, model)
    own = None if model is None else chosen
    return Recipe(command, chosen.method, chosen.version, own, limits, options)
