"""A pairs study's answers as scales, with their deviations and a check of the model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from texture_scale.errors import StudyError
from texture_scale.result import Caution
from texture_scale.study import thurstone
from texture_scale.study.names import some_of
from texture_scale.study.thurstone import Observer, Tally
from texture_scale.types import Floats

MAX_IMAGES = 2000


class DisconnectedPairs(StudyError):
    """No chain of comparisons joins all the images. `details["groups"]` lists the groups."""

    code = "disconnected_pairs"


@dataclass(frozen=True)
class Scale:
    """One image's scale and its bootstrap deviation, in jnd. Pixels need an anchor."""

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
    answers: Sequence[tuple[str, str]], bootstraps: int = 200, simulations: int = 200, seed: int = 0
) -> PairsResult:
    """Fit Thurstone's case V to `answers`, each the names of the larger and the smaller image.

    `bootstraps` refits give each `sd`, and `simulations` the deviance check; 0 skips either.
    """
    names = sorted({name for answer in answers for name in answer})
    _check(names, answers)
    index = {name: number for number, name in enumerate(names)}
    tally = Tally.of(len(names), [(index[larger], index[smaller]) for larger, smaller in answers])
    _check_connected(names, tally)
    for_bootstraps, for_simulations = np.random.default_rng(seed).spawn(2)
    # Threads only slow down matrices this small.
    with threadpool_limits(1):
        model = thurstone.fit(tally)
        sd = _bootstrap(tally, model, bootstraps, for_bootstraps) if bootstraps > 1 else None
        check = _deviance_check(tally, model, simulations, for_simulations) if simulations else None
    wins, losses = (Counter(side) for side in zip(*answers, strict=True))
    scales = {
        names[i]: Scale(
            jnd=float(model.jnd[i]),
            sd=None if sd is None else float(sd[i]),
            comparisons=wins[names[i]] + losses[names[i]],
            wins=wins[names[i]],
        )
        for i in np.argsort(-model.jnd, kind="stable")
    }
    lapse_sd = None if sd is None else float(sd[-1])
    warnings = _cautions(scales, model.lapse, check)
    return PairsResult(len(answers), model.lapse, lapse_sd, scales, check, warnings)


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


def _bootstrap(tally: Tally, model: Observer, count: int, rng: np.random.Generator) -> Floats:
    """Deviations of the centred scales, then of the lapse rate, over resampled answers."""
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
        refit = thurstone.fit(resampled, model, centre - centre.mean())
        fits.append(np.append(refit.jnd - refit.jnd.mean(), refit.lapse))
    return np.asarray(np.std(fits, axis=0, ddof=1))


def _deviance_check(
    tally: Tally, model: Observer, count: int, rng: np.random.Generator
) -> DevianceCheck:
    chance = model.chance(tally.first, tally.second)
    simulated = []
    for _ in range(count):
        study = replace(tally, wins=rng.binomial(tally.total.astype(int), chance).astype(float))
        # Fitting lowered the observed deviance, so each simulated study is fitted too.
        simulated.append(thurstone.deviance(study, thurstone.fit(study, model)))
    low, high = map(float, np.quantile(simulated, [0.025, 0.975]))
    observed = thurstone.deviance(tally, model)
    # The margin is the fit's own tolerance: tiny studies tie with their simulations.
    return DevianceCheck(observed, (low, high), low - 0.1 <= observed <= high + 0.1)


def _cautions(scales: dict[str, Scale], lapse: float, check: DevianceCheck | None) -> list[Caution]:
    found = {}
    if few := [name for name, scale in scales.items() if scale.comparisons < 10]:
        found["few_comparisons"] = (
            f"Fewer than 10 comparisons for {some_of(few)}. Collect more before relying on them."
        )
    if bare := [name for name, scale in scales.items() if scale.wins in (0, scale.comparisons)]:
        found["one_sided"] = (
            f"Every comparison went the same way for {some_of(bare)}. The answers bound such a "
            "scale on one side only, and the prior decides how far out it lies."
        )
    if lapse > 0.15:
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
