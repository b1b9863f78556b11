"""Leading one participant through a study."""

import numpy as np

from texture_scale.study import schedule, stimuli
from texture_scale_app.storage import studies, trials
from texture_scale_app.storage.database import Database
from texture_scale_app.storage.studies import NotFound, Study
from texture_scale_app.storage.trials import Trial


def advance(database: Database, study: Study, who: int) -> int:
    """How many trials `who` has answered. The next one, if any is due, exists on return."""
    answered, planned = trials.progress(database, who)
    if answered == planned < study.trials:
        trials.plan(database, who, planned, _plan(database, study, who, study.trials - planned))
    return answered


def picture(database: Database, study: Study, who: int, position: int, side: int) -> bytes:
    """One of a trial's pictures. Turn and window are in the pixels, and nowhere else."""
    trial = trials.trial(database, who, position)
    number, turns = (trial.other, trial.other_turns) if side else (trial.image, trial.turns)
    if number is None or turns is None:
        raise NotFound("This trial has one picture only.")
    image = studies.image(database, study, number)
    window_px = None if trial.factor is None else trial.factor * image.estimate_px_640
    return stimuli.stimulus_png(image.frame, turns, window_px)


def _plan(database: Database, study: Study, who: int, remaining: int) -> list[Trial]:
    # Seeded by the system, so nothing that the browser knows predicts the plan.
    rng = np.random.default_rng()

    def turns() -> int:
        return int(rng.integers(4))

    if study.design == "pairs":
        # SciPy's solvers are slow to load, and most services never run a pairs study.
        from texture_scale_app.studies.planning import next_block

        pairs = next_block(database, study, who, remaining, rng)
        return [Trial(a, turns(), b, turns()) for a, b in pairs.tolist()]
    order = schedule.rounds(study.images, remaining, rng)
    if study.design == "window":
        return [Trial(image, turns()) for image in order]
    factors = schedule.factors(remaining, rng)
    return [Trial(image, turns(), factor=f) for image, f in zip(order, factors, strict=True)]
