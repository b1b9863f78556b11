"""A pairs study's answers as scales, with their deviations and a check of the model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import stdtrit

from texture_scale.errors import StudyError
from texture_scale.image.caution import Caution
from texture_scale.study import thurstone
from texture_scale.study.names import some_of
from texture_scale.study.thurstone import Scaling, Tally
from texture_scale.types import Floats

MAX_IMAGES = 2000

# With fewer simulated studies than this, the most extreme lies inside the middle 95%.
_FEWEST_FOR_QUANTILES = 40
# The fit's own tolerance: tiny studies tie with their simulations.
_DEVIANCE_MARGIN = 0.1
# Ten comparisons still leave a scale open by about a jnd.
_FEW_COMPARISONS = 10
# Over twice the 6.4% of the thesis's participants.
_MANY_LAPSES = 0.15


class DisconnectedPairs(StudyError):
    """No chain of comparisons joins all the images. `details["groups"]` lists the groups."""

    code = "disconnected_pairs"


@dataclass(frozen=True)
class Scale:
    """One image's scale and its standard error, in jnd. Pixels need an anchor."""

    jnd: float
    sd: float | None
    comparisons: int
    wins: int
    window_px_640: float | None = None


@dataclass(frozen=True)
class DevianceCheck:
    """The fit's deviance, against the middle 95% of those of studies simulated from it."""

    observed: float
    interval: tuple[float, float]
    accepted: bool


@dataclass(frozen=True)
class PairsResult:
    """Scales from largest to smallest. `anchor` says what fixed their zero point."""

    answers: int
    lapse: float
    lapse_sd: float | None
    scales: dict[str, Scale]
    deviance: DevianceCheck | None
    warnings: list[Caution]
    anchor: str = "The scales average zero, because comparisons fix only their differences."

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def fit_pairs(
    answers: Sequence[tuple[str, str]],
    bootstraps: int | None = 200,
    simulations: int = 200,
    seed: int = 0,
) -> PairsResult:
    """Fit Thurstone's case V to `answers`, each the names of the larger and the smaller image.

    `bootstraps` refits give each `sd`, and `simulations` the deviance check; 0 skips either.
    With `bootstraps=None`, each `sd` comes from the fit's curvature, which takes no refit.
    """
    names = sorted({name for answer in answers for name in answer})
    _check(names, answers)
    index = {name: number for number, name in enumerate(names)}
    tally = Tally.of(len(names), [(index[larger], index[smaller]) for larger, smaller in answers])
    _check_connected(names, tally)
    for_bootstraps, for_simulations = np.random.default_rng(seed).spawn(2)
    scaling = thurstone.fit(tally)
    # Resampling a few answers leaves the lapse rate at its prior's peak, as if that were certain.
    curved = thurstone.deviations(tally, scaling)
    sd = curved if bootstraps is None else _bootstrap(tally, scaling, bootstraps, for_bootstraps)
    check = _deviance_check(tally, scaling, simulations, for_simulations) if simulations else None
    wins, losses = (Counter(side) for side in zip(*answers, strict=True))
    scales = {
        names[i]: Scale(
            jnd=float(scaling.jnd[i]),
            sd=None if sd is None else float(sd[i]),
            comparisons=wins[names[i]] + losses[names[i]],
            wins=wins[names[i]],
        )
        for i in np.argsort(-scaling.jnd, kind="stable")
    }
    lapse_sd = None if sd is None else float(curved[-1])
    warnings = _cautions(scales, scaling.lapse, check)
    return PairsResult(len(answers), scaling.lapse, lapse_sd, scales, check, warnings)


def _check(names: Sequence[str], answers: Sequence[tuple[str, str]]) -> None:
    if not answers:
        raise StudyError("There are no answers yet.")
    if len(names) > MAX_IMAGES:
        raise StudyError(
            f"The answers name {len(names)} images, and at most {MAX_IMAGES} can be fitted. "
            "Check that both columns hold image names."
        )
    if alone := [larger for larger, smaller in answers if larger == smaller]:
        raise StudyError(f"{alone[0]} is compared with itself. Remove that answer.")


def _check_connected(names: Sequence[str], tally: Tally) -> None:
    graph = coo_array((tally.total, (tally.first, tally.second)), shape=(tally.size, tally.size))
    count, labels = connected_components(graph, directed=False)
    if count > 1:
        groups = [[names[i] for i in np.flatnonzero(labels == g).tolist()] for g in range(count)]
        groups.sort(key=len)
        raise DisconnectedPairs(
            f"The comparisons are disconnected: they form {count} groups that were never compared "
            f"with each other, so they share no scale. The groups are "
            f"{some_of([f'({some_of(group)})' for group in groups])}. "
            "Collect comparisons between them, or fit each group alone.",
            groups=groups,
        )


def _bootstrap(
    tally: Tally, scaling: Scaling, count: int, rng: np.random.Generator
) -> Floats | None:
    """Deviations of the centred scales over resampled answers."""
    if count < 2:
        return None
    counts = np.stack([tally.wins, tally.total - tally.wins])
    fits = []
    for _ in range(count):
        wins, losses = rng.multinomial(counts.sum(), counts.ravel() / counts.sum()).reshape(2, -1)
        drawn = wins + losses > 0
        won, lost = wins[drawn].astype(float), losses[drawn].astype(float)
        resampled = Tally(tally.size, tally.first[drawn], tally.second[drawn], won, won + lost)
        # An unbeaten image is unbeaten in every resample, and would look certain. Redrawing the
        # prior's centre too shows how much of its scale the answers leave open.
        centre = rng.normal(0, thurstone.PRIOR_SD_JND, tally.size)
        refit = thurstone.fit(resampled, scaling, centre - centre.mean())
        fits.append(refit.jnd - refit.jnd.mean())
    return np.asarray(np.std(fits, axis=0, ddof=1))


def _deviance_check(
    tally: Tally, scaling: Scaling, count: int, rng: np.random.Generator
) -> DevianceCheck:
    chance = scaling.chance(tally.first, tally.second)
    simulated = []
    for _ in range(count):
        study = replace(tally, wins=rng.binomial(tally.total.astype(int), chance).astype(float))
        # Fitting lowered the observed deviance, so each simulated study is fitted too.
        simulated.append(thurstone.deviance(study, thurstone.fit(study, scaling)))
    low, high = _middle_95(simulated)
    observed = thurstone.deviance(tally, scaling)
    accepted = low - _DEVIANCE_MARGIN <= observed <= high + _DEVIANCE_MARGIN
    return DevianceCheck(observed, (low, high), accepted)


def _middle_95(values: list[float]) -> list[float]:
    """Where one more such value would fall. From only a few, by Student's prediction interval."""
    count = len(values)
    if not 1 < count < _FEWEST_FOR_QUANTILES:
        return [float(end) for end in np.quantile(values, [0.025, 0.975])]
    reach = stdtrit(count - 1, 0.975) * np.std(values, ddof=1) * np.sqrt(1 + 1 / count)
    return [float(np.mean(values) + side * reach) for side in (-1, 1)]


def _cautions(scales: dict[str, Scale], lapse: float, check: DevianceCheck | None) -> list[Caution]:
    found = {}
    if few := [name for name, scale in scales.items() if scale.comparisons < _FEW_COMPARISONS]:
        found["few_comparisons"] = (
            f"Fewer than {_FEW_COMPARISONS} comparisons for {some_of(few)}. "
            "Collect more before relying on them."
        )
    if bare := [name for name, scale in scales.items() if scale.wins in (0, scale.comparisons)]:
        found["one_sided"] = (
            f"Every comparison went the same way for {some_of(bare)}. The answers bound such a "
            "scale on one side only, and the prior decides how far out it lies."
        )
    if lapse > _MANY_LAPSES:
        found["many_lapses"] = (
            f"About {lapse:.0%} of even the easiest pairs are answered wrongly. Some participants "
            "may have guessed, or misread the question."
        )
    if check and check.observed > check.interval[1] and not check.accepted:
        found["poor_fit"] = (
            "The answers contradict each other more than one scale can explain. Participants may "
            "be judging different things. This also happens by chance in one study of 40."
        )
    return [Caution(code, message) for code, message in found.items()]
