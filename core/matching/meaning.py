"""What a score means, from the scores of same and different textures of the album."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

Verdict = Literal["close", "similar", "different"]

DATA_FILE = "similarity_scores.json"


@dataclass(frozen=True)
class Scores:
    """Of pairs of one kind: how many, their median score, and the share that gets each verdict."""

    count: int
    median: float
    shares: dict[Verdict, float]


@dataclass(frozen=True)
class Meaning:
    """One descriptor's lowest `close` and `similar` scores, and how the album's pairs fall."""

    close_from: float
    similar_from: float
    same: Scores
    different: Scores

    def verdict(self, score: float) -> Verdict:
        if score >= self.close_from:
            return "close"
        return "similar" if score >= self.similar_from else "different"


@cache
def meaning_of(descriptor: str) -> Meaning:
    stored = json.loads((files("texture_scale") / "data" / DATA_FILE).read_bytes())[descriptor]
    return Meaning(**stored | {kind: Scores(**stored[kind]) for kind in ("same", "different")})
