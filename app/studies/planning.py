"""Each pairs study's latest fit, kept so that most blocks of pairs are planned without one."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from texture_scale.study.adaptive import BLOCK, Planner
from texture_scale.types import Indices
from texture_scale_app.storage import trials
from texture_scale_app.storage.database import Database
from texture_scale_app.storage.studies import Study
from texture_scale_app.workers import limit_threads

# A planner of 500 images takes 6 MB.
_STUDIES_KEPT = 8


@dataclass
class _Desk:
    """Participants take turns here, so that a crowd keeps only one core busy."""

    turn: threading.Lock = field(default_factory=threading.Lock)
    planner: Planner | None = None


@lru_cache(_STUDIES_KEPT)
def _desk(link: str) -> _Desk:
    return _Desk()


def next_block(
    database: Database, study: Study, who: int, remaining: int, rng: np.random.Generator
) -> Indices:
    """The next few of the `remaining` pairs for one participant."""
    limit_threads()
    seen, desk = trials.pairs_seen(database, who), _desk(study.link)
    with desk.turn:
        if desk.planner is None or desk.planner.is_spent:
            desk.planner = Planner(study.images, *trials.pairs_so_far(database, study))
        return desk.planner.next_pairs(rng, min(BLOCK, remaining), seen)
