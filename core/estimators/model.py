"""Fitted weights with their error bar, and the JSON file that holds them."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import numpy as np

from texture_scale.errors import InvalidModel
from texture_scale.estimators import DEFAULT_METHOD, METHODS, feature_groups, find_method
from texture_scale.estimators.head import Adjustment, Head, Neighbours, Term
from texture_scale.image.frame import FRAME_PX, jnd_of_window
from texture_scale.types import Floats, Grey

# Format 2 added `widening` and the head's `adjustment`. A file of format 1 simply lacks them.
FORMAT_VERSION = 2
_FORMAT = "texture-scale model"
_REMEDY = "Make one with `texture-scale fit`."
_UPGRADE = "Upgrade texture-scale, or fit the model again."
_MAX_BYTES = 20_000_000
# An estimate may pass the ratings by this much, about a third in size.
_REACH_JND = 2.0
_FRAME_JND = jnd_of_window(FRAME_PX)


def measure(feature_set: str, square: Grey) -> Floats:
    """The features of a square of any size."""
    return np.concatenate([group.features(square) for group in feature_groups(feature_set)])


@dataclass(frozen=True, eq=False)
class Model:
    """All that `fit` learns for one method.

    `margin_jnd` is half the 90% prediction interval, and `rated_jnd` spans the ratings. `widening`
    multiplies that margin in each third of the span. Beyond `novelty_limit`, an image counts as
    unlike the rated ones.
    """

    method: str
    feature_set: str
    fitted_on: str
    margin_jnd: float
    novelty_limit: float
    rated_jnd: tuple[float, float]
    head: Head
    widening: Floats | None = None

    def measure(self, square: Grey) -> Floats:
        """The features that this model takes, of a square of any size."""
        return measure(self.feature_set, square)

    def jnd(self, features: Floats) -> Floats:
        """The estimate for each row of features, or for one vector, kept near the rated range."""
        least, most = self.rated_jnd
        highest = min(most + _REACH_JND, _FRAME_JND)
        return np.asarray(np.clip(self.head.predict(features), least - _REACH_JND, highest))

    def margin_at(self, jnd: Floats) -> Floats:
        """Half the interval round those estimates, for images like the rated ones."""
        widening = np.ones(1) if self.widening is None else self.widening
        middles = np.linspace(*self.rated_jnd, 2 * len(widening) + 1)[1::2]
        return np.asarray(self.margin_jnd * np.interp(jnd, middles, widening))

    def margin(self, features: Floats) -> Floats:
        """Half the interval. It grows, up to twofold, for images unlike the rated ones."""
        excess = self.head.novelty(features) / self.novelty_limit
        return np.asarray(self.margin_at(self.jnd(features)) * np.clip(np.sqrt(excess), 1, 2))

    def interval(self, features: Floats) -> tuple[float, float]:
        """The 90% prediction interval of one vector's estimate. No window passes the frame."""
        jnd, margin = float(self.jnd(features)), float(self.margin(features))
        return jnd - margin, min(jnd + margin, _FRAME_JND)

    def _fields(self) -> dict[str, Any]:
        """Those that format 1 lacks are left out when empty, so its models keep their names."""
        fields = asdict(self)
        for holder, name in ((fields, "widening"), (fields["head"], "adjustment")):
            if holder[name] is None:
                del holder[name]
        return fields

    @cached_property
    def version(self) -> str:
        """A name that changes whenever any fitted number does."""

        def digest(array: Floats) -> str:
            return hashlib.sha256(array.astype("<f4").tobytes()).hexdigest()

        summary = json.dumps(self._fields(), default=digest)
        return f"{self.method}-{hashlib.sha256(summary.encode()).hexdigest()[:8]}"

    def to_json(self) -> str:
        """One line to a field, so that the short ones can be read. Arrays are single precision."""

        def short(array: Floats) -> Any:
            return array.astype(np.float32).astype(str).astype(float).tolist()

        fields = {"format": _FORMAT, "format_version": FORMAT_VERSION, **self._fields()}
        lines = (
            f'"{key}": {json.dumps(value, default=short, separators=(",", ":"))}'
            for key, value in fields.items()
        )
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.to_json(), "utf-8")


ModelLike = Model | str | Path


def _numbers(values: Any, *shape: int) -> Floats:
    array = np.array(values, float)
    if array.shape != shape or not (np.abs(array) < 1e12).all():
        raise ValueError("a number is missing or out of range")
    return array


def _term(fields: dict[str, Any], count: int, textures: int) -> Term:
    weights, pulls = _numbers(fields["weights"], count), _numbers(fields["pulls"], textures)
    return Term(weights, float(_numbers(fields["intercept"])), pulls)


def _head(fields: dict[str, Any]) -> Head:
    count, neighbours, adjustment = len(fields["weights"]), None, None
    if (near := fields["neighbours"]) is not None:
        width, textures = min(len(near["scale"]), count), len(near["pulls"])
        neighbours = Neighbours(
            _numbers(near["scale"], width),
            _numbers(near["centres"], textures, width),
            _numbers(near["pulls"], textures),
        )
        if terms := fields.get("adjustment"):
            adjustment = Adjustment(*(_term(terms[k], count, textures) for k in ("shift", "share")))
    low, high, weights = (_numbers(fields[name], count) for name in ("low", "high", "weights"))
    return Head(low, high, weights, float(_numbers(fields["intercept"])), neighbours, adjustment)


def _model(fields: dict[str, Any]) -> Model:
    head = _head(fields["head"])
    margin, limit = _numbers([fields["margin_jnd"], fields["novelty_limit"]], 2).tolist()
    least, most = _numbers(fields["rated_jnd"], 2).tolist()
    in_order = -50 < least < min(most, _FRAME_JND) and most < 50 and (head.low <= head.high).all()
    if not (in_order and 0 < margin < 50 and limit > 0):
        raise ValueError("a range is empty or absurd")
    method, feature_set, source = (str(fields[k]) for k in ("method", "feature_set", "fitted_on"))
    widening = _numbers(fields["widening"], 3) if "widening" in fields else None
    if widening is not None and not ((widening > 0) & (widening * margin < 50)).all():
        raise ValueError("a margin is absurd")
    return Model(method, feature_set, source, margin, limit, (least, most), head, widening)


def _read(path: str | Path) -> Model:
    try:
        with Path(path).open("rb") as file:
            fields = json.loads(file.read(_MAX_BYTES))
    except OSError as error:
        raise InvalidModel(f"Cannot read the model file {path}: {error.strerror}.") from error
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise InvalidModel(f"{path} is not a model file, or is cut short. {_REMEDY}")
    if fields.get("format_version") not in (1, FORMAT_VERSION):
        raise InvalidModel(f"{path} is in a format that this version cannot read. {_UPGRADE}")
    try:
        return _model(fields)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InvalidModel(f"The model file {path} is damaged ({error}). {_REMEDY}") from error


def load_model(path: str | Path) -> Model:
    """Read a file that `texture-scale fit` wrote, and check that its method can use it here."""
    model = _read(path)
    if model.method not in METHODS:
        raise InvalidModel(f"{path} is for an unknown method, {model.method[:40]!r}. {_REMEDY}")
    method = find_method(model.method)
    known = model.feature_set in (method.feature_set, *method.earlier_feature_sets)
    groups = feature_groups(model.feature_set) if known else []
    if not known or len(model.head.weights) != sum(group.FEATURE_COUNT for group in groups):
        raise InvalidModel(f"{path} needs features that this version lacks. {_UPGRADE}")
    return model


@cache
def stock_model(method: str) -> Model:
    """The model that comes with the package, fitted on the rated sets."""
    name = find_method(method).name
    with as_file(files("texture_scale") / "data" / "models" / f"{name}.json") as path:
        return load_model(path)


def choose_model(method: str | None, model: ModelLike | None = None) -> Model:
    """The given model, or else the method's stock one. Given both, they must agree."""
    if model is None:
        return stock_model(DEFAULT_METHOD if method is None else method)
    loaded = model if isinstance(model, Model) else load_model(model)
    if method is not None and find_method(method).name != loaded.method:
        raise InvalidModel(
            f"The model is for the {loaded.method} method, not {method}. Leave the method out."
        )
    return loaded
