"""Finding a texture's other quarters in the album: the measure of a descriptor's accuracy."""

import numpy as np
from numpy.typing import NDArray

from texture_scale import matching
from texture_scale.matching.meaning import Meaning, Scores
from texture_scale.matching.measures import nearest
from texture_scale.training.album import load_album

QUARTER_PX = 320
TEXTURES = np.arange(448) // 4
# Alternate runs of 14, because neighbouring numbers are often one material.
CHOOSING = TEXTURES // 14 % 2 == 0


def quarters(album: str) -> list[np.ndarray]:
    corners = [(y, x) for y in (0, QUARTER_PX) for x in (0, QUARTER_PX)]
    frames = load_album(album).frames
    return [frame[y : y + QUARTER_PX, x : x + QUARTER_PX] for frame in frames for y, x in corners]


def describe_all(images: list[np.ndarray], descriptor: str) -> list[matching.Description]:
    """Of every pixel, so that the figures are the descriptor's own."""
    ladder = matching.describe(images[0], descriptor, specimen="all").ladder
    return [matching.describe(one, descriptor, against=ladder, specimen="all") for one in images]


def album_scores(album: str, descriptor: str) -> np.ndarray:
    return matching.similarity_matrix(describe_all(quarters(album), descriptor))


def same_class_hits(scores: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    """For each image, how many of its `count` nearest are of its own class."""
    return (classes[nearest(scores, count)] == classes[:, None]).sum(axis=1)


def misses(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each texture of the choosing half among that half alone, and of the other among all."""
    choosing = same_class_hits(scores[np.ix_(CHOOSING, CHOOSING)], TEXTURES[CHOOSING], 3)
    held_out = same_class_hits(scores, TEXTURES, 3)[~CHOOSING]
    return 12 - choosing.reshape(-1, 4).sum(axis=1), 12 - held_out.reshape(-1, 4).sum(axis=1)


def held_out_meaning(scores: np.ndarray) -> Meaning:
    pairs = np.triu(np.outer(~CHOOSING, ~CHOOSING), 1)
    same = TEXTURES[:, None] == TEXTURES
    return measure_meaning(scores[pairs & same], scores[pairs & ~same])


def measure_meaning(same: NDArray[np.float64], different: NDArray[np.float64]) -> Meaning:
    """`close` beats all but 1 in 500 pairs of different textures, and `similar` all but 1 in 20."""
    similar_from, close_from = np.quantile(different, [0.95, 0.998]).round(3).tolist()

    def pairs(scores: NDArray[np.float64]) -> Scores:
        counts = np.bincount(np.digitize(scores, [similar_from, close_from]), minlength=3)
        unlike, similar, close = (counts / scores.size).round(4).tolist()
        median = round(float(np.median(scores)), 3)
        return Scores(
            scores.size, median, {"close": close, "similar": similar, "different": unlike}
        )

    return Meaning(close_from, similar_from, pairs(same), pairs(different))
