"""The registry of estimators. A new one is a module in this folder and a line in `METHODS`.

Importing this package loads no numerical library, so help texts can list the methods.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from texture_scale import extras
from texture_scale.errors import UnknownMethod

if TYPE_CHECKING:
    from texture_scale.estimators.head import Training
    from texture_scale.training.album import Album
    from texture_scale.types import Floats, Grey


class Estimator(Protocol):
    """What an estimator's module defines."""

    SIDE: int
    """The side to which the analysed square is resampled."""

    FEATURE_COUNT: int

    FEATURE_SET: str
    """Names what `features` computes. Users' model files rely on it, so neither may change."""

    def features(self, square: "Grey") -> "Floats":
        """The feature vector of one square of side `SIDE`."""

    def training(self, album: "Album") -> "Training":
        """The album's features, and a way to fit a head to any subset of them."""


@dataclass(frozen=True)
class Method:
    name: str
    description: str
    extra: str | None = None

    @property
    def available(self) -> bool:
        return self.extra is None or extras.is_installed(self.extra)

    @property
    def estimator(self) -> Estimator:
        return cast(Estimator, import_module(f"{__name__}.{self.name}"))


METHODS = {
    method.name: method
    for method in (
        Method("robust", "Fast, and unmoved by brightness, contrast or inversion."),
        Method("neural", "The closest to people's ratings, from a pretrained network.", "neural"),
        Method("complete", "The thesis's full method. Sensitive to contrast and inversion."),
        Method("simplified", "The thesis's one-number method. Sensitive in the same ways."),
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
