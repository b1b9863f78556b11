"""Describe each image once, then compare the descriptions."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_scale.errors import NoContours, TextureScaleError
from texture_scale.image.picture import Picture
from texture_scale.image.region import Region, RegionLike
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR, find_descriptor
from texture_scale.matching.edges import require_contours
from texture_scale.matching.framing import Basis, Extent, Framing
from texture_scale.matching.meaning import Verdict, meaning_of
from texture_scale.reading import ImageLike, load
from texture_scale.result import Caution

_DECIMALS = 6
_SCALES_APART = Caution(
    "magnifications_too_far_apart",
    "The pixel sizes are too far apart for the two images to show the same detail, so they were "
    "compared as pictures, whatever their physical size. Use closer magnifications.",
)


@dataclass(frozen=True, eq=False)
class Description:
    """All that is needed to compare an image with any other. It can be pickled."""

    descriptor: str
    region: Region
    extent: Extent
    features: dict[Framing, Any]


@dataclass(frozen=True)
class Match:
    """How alike two textures are.

    `similarity` runs from 0 to 1, and `verdict` places it among the scores of known pairs.
    `basis` is `pixels` if the two were compared pixel for pixel, `view` if they were first
    resized to one size, and `physical` if to one pixel size.
    """

    similarity: float
    verdict: Verdict
    descriptor: str
    basis: Basis
    warnings: list[Caution]


def extent_of(picture: Picture, region: RegionLike | None, descriptor: str) -> Extent:
    side_px, method = picture.square(region)[0].size, find_descriptor(descriptor)
    return Extent(side_px, picture.pixel_size_um, method.longest_px, method.overview_px)


def describe(
    image: ImageLike,
    descriptor: str = DEFAULT_DESCRIPTOR,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
    against: Extent | None = None,
) -> Description:
    """Describe `region`, or else the largest central square. Raises NoContours if it is blank.

    Giving another description's extent as `against` skips what is not needed to compare with it.
    """
    method = find_descriptor(descriptor)
    picture = load(image, page, pixel_size)
    chosen, square = picture.square(region)
    extent = extent_of(picture, chosen, descriptor)
    require_contours(extent.frame(square, extent.own))
    features: dict[Framing, Any] = {}
    for framing in extent.shared_framings(against) if against else extent.framings():
        features[framing] = None
        framed = extent.frame(square, framing)
        # A texture can vanish at one magnification, and then has no features there.
        with suppress(NoContours):
            if framing != extent.own:
                require_contours(framed)
            features[framing] = method.extract(framed)
    return Description(method.name, chosen, extent, features)


def compare(query: Description, candidates: Sequence[Description]) -> list[Match]:
    """The query's match with each candidate, in their order."""
    meaning = meaning_of(query.descriptor)
    matches = []
    for candidate, (score, basis) in zip(candidates, _best(query, candidates), strict=True):
        measured = query.extent.pixel_size_um and candidate.extent.pixel_size_um
        warnings = [_SCALES_APART] if measured and basis == "view" else []
        basis = "physical" if measured and not warnings else basis
        matches.append(Match(score, meaning.verdict(score), query.descriptor, basis, warnings))
    return matches


def similarity_matrix(descriptions: Sequence[Description]) -> NDArray[np.float64]:
    """(n, n) scores of every pair: symmetric, with ones on the diagonal."""
    matrix = np.eye(len(descriptions))
    for row, query in enumerate(descriptions):
        matrix[row, :row] = matrix[:row, row] = [
            score for score, _ in _best(query, descriptions[:row])
        ]
    return matrix


def _best(query: Description, others: Sequence[Description]) -> list[tuple[float, Basis]]:
    """Each of the others' score under its best reading, and that reading's basis."""
    best = []
    for other, scores in zip(others, _scores(query, others), strict=True):
        options = []
        for reading in query.extent.readings(other.extent):
            lowest = min((scores[framing] for framing in reading if framing in scores), default=0.0)
            options.append((lowest, reading[0].basis))
        best.append(max(options, key=lambda option: option[0]))
    return best


def _scores(query: Description, others: Sequence[Description]) -> list[dict[Framing, float]]:
    """Each of the others' scores, at the shared framings in which either image has contours."""
    scores: list[dict[Framing, float]] = [{} for _ in others]
    batches = defaultdict(list)
    for index, other in enumerate(others):
        shared = query.extent.shared_framings(other.extent)
        described = query.features.keys() & other.features.keys()
        if other.descriptor != query.descriptor or not described.issuperset(shared):
            raise TextureScaleError(
                "These descriptions cannot be compared. Describe both images with the same "
                "descriptor, and without `against`."
            )
        for framing in shared:
            blanks = (query.features[framing] is None) + (other.features[framing] is None)
            if blanks == 1:
                scores[index][framing] = 0.0
            elif blanks == 0:
                batches[framing].append(index)
    rate = find_descriptor(query.descriptor).scores
    for framing, indices in batches.items():
        rated = rate(query.features[framing], [others[i].features[framing] for i in indices])
        for index, score in zip(indices, rated.round(_DECIMALS).tolist(), strict=True):
            scores[index][framing] = score
    return scores
