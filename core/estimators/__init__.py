"""The methods, the features that each measures, and their fitted models.

A new method is a line in `METHODS` and one in `training.recipes.RECIPES`. New features are a module
in this folder and a line in `_GROUPS`. Importing this package loads no numerical library, so help
texts can list the methods.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from texture_scale import extras
from texture_scale.errors import UnknownMethod

if TYPE_CHECKING:
    from texture_scale.types import Floats, Grey


class FeatureGroup(Protocol):
    """What a module of features defines."""

    FEATURE_COUNT: int

    def features(self, square: "Grey") -> "Floats":
        """The feature vector of a square of any size."""


# Users' model files name their groups, so what a name computes may never change.
_GROUPS = {
    "shape/1": "shape",
    "shape/2": "detail",
    "dinov2-small/1": "tokens",
    "thv-725/1": "complete",
    "thv-mean-at-4/1": "simplified",
}


def feature_groups(feature_set: str) -> list[FeatureGroup]:
    """The groups of a feature set, whose name is theirs joined by plus signs."""
    modules = (f"{__name__}.{_GROUPS[name]}" for name in feature_set.split("+"))
    return [cast(FeatureGroup, import_module(module)) for module in modules]


@dataclass(frozen=True)
class Method:
    """`feature_set` is what its stock model measures. Labs' models may use an earlier one."""

    name: str
    description: str
    feature_set: str
    extra: str | None = None
    earlier_feature_sets: tuple[str, ...] = ()

    @property
    def available(self) -> bool:
        return self.extra is None or extras.is_installed(self.extra)


METHODS = {
    method.name: method
    for method in (
        Method(
            "robust",
            "Fast, and unmoved by brightness, contrast or swapping dark and light.",
            "shape/2",
            earlier_feature_sets=("shape/1",),
        ),
        Method(
            "neural",
            "The closest to people's ratings, but slower. It uses a pretrained network.",
            "shape/2+dinov2-small/1",
            extra="neural",
            earlier_feature_sets=("shape/1+dinov2-small/1",),
        ),
        Method(
            "complete",
            "The original published method, in full. Its answer changes with the image's contrast.",
            "thv-725/1",
        ),
        Method(
            "simplified",
            "The original published method, cut down to one measurement. "
            "Its answer changes with the image's contrast.",
            "thv-mean-at-4/1",
        ),
    )
}
DEFAULT_METHOD = "robust"


def find_method(name: str) -> Method:
    """The method of that name, if it can run here."""
    if name not in METHODS:
        raise UnknownMethod(f"There is no method '{name}'. Choose from: {', '.join(METHODS)}.")
    method = METHODS[name]
    if method.extra:
        extras.require(method.extra, f"The {name} method")
    return method
