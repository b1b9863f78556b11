"""Describe each image once, then compare the descriptions."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from texture_scale.errors import NoContours, TextureScaleError
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.caution import Caution
from texture_scale.image.region import Region, RegionLike
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR, find_descriptor
from texture_scale.matching.edges import require_contours
from texture_scale.matching.framing import Basis, Framing, Ladder
from texture_scale.matching.meaning import Verdict, meaning_of
from texture_scale.specimen import Exclusion, MaskLike, Specimen, SpecimenLike, find_specimen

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
    ladder: Ladder
    features: dict[Framing, Any]
    excluded: tuple[Exclusion, ...] = ()


@dataclass(frozen=True)
class PairExclusion(Exclusion):
    """Something that was left out of one of two images, unasked.

    Attributes:
        image: `a` for the first image, which is a search's query, or `b` for the second.
    """

    image: Literal["a", "b"]


@dataclass(frozen=True)
class Match:
    """How alike two textures are.

    Attributes:
        similarity: From 0 to 1, where 1 is identical.
        verdict: `close`, `similar` or `different`: how the score stands among those of known pairs.
        descriptor: The way in which the textures were described.
        basis: `pixels` if the two were compared pixel for pixel, `view` if they were first resized
            to one size, and `physical` if to one pixel size.
        warnings: Reasons to doubt the score.
        excluded: What was left out of either image unasked, such as a scale bar.
    """

    similarity: float
    verdict: Verdict
    descriptor: str
    basis: Basis
    warnings: list[Caution]
    excluded: list[PairExclusion]


def ladder_of(found: Specimen, descriptor: str) -> Ladder:
    side_px, method = len(found.square().grey), find_descriptor(descriptor)
    return Ladder(side_px, found.picture.pixel_size_um, method.longest_px, method.overview_px)


@default_arithmetic
def describe(
    image: SpecimenLike,
    descriptor: str = DEFAULT_DESCRIPTOR,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
    against: Ladder | None = None,
    *,
    mask: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
) -> Description:
    """Describe the largest square of the specimen. Raises NoContours if it is blank.

    Giving another description's ladder as `against` skips what is not needed to compare with it.
    """
    method = find_descriptor(descriptor)
    found = find_specimen(image, region, page, pixel_size, mask, specimen, colour)
    square, ladder = found.square(), ladder_of(found, descriptor)
    require_contours(ladder.frame(square.grey, ladder.own))
    features: dict[Framing, Any] = {}
    for framing in ladder.shared_framings(against) if against else ladder.framings():
        features[framing] = None
        framed = ladder.frame(square.grey, framing)
        # A texture can vanish at one magnification, and then has no features there.
        with suppress(NoContours):
            if framing != ladder.own:
                require_contours(framed)
            features[framing] = method.extract(framed)
    return Description(method.name, square.region, ladder, features, found.excluded)


@default_arithmetic
def compare(query: Description, candidates: Sequence[Description]) -> list[Match]:
    """The query's match with each candidate, in their order."""
    meaning = meaning_of(query.descriptor)
    matches = []
    for candidate, (score, basis) in zip(candidates, _best(query, candidates), strict=True):
        measured = query.ladder.pixel_size_um and candidate.ladder.pixel_size_um
        warnings = [_SCALES_APART] if measured and basis == "view" else []
        basis = "physical" if measured and not warnings else basis
        excluded = [PairExclusion(**vars(part), image="a") for part in query.excluded]
        excluded += [PairExclusion(**vars(part), image="b") for part in candidate.excluded]
        verdict = meaning.verdict(score)
        matches.append(Match(score, verdict, query.descriptor, basis, warnings, excluded))
    return matches


@default_arithmetic
def similarity_matrix(descriptions: Sequence[Description]) -> NDArray[np.float64]:
    """(n, n) scores of every pair: symmetric, with ones on the diagonal."""
    matrix = np.eye(len(descriptions))
    for row, query in enumerate(descriptions):
        matrix[row, :row] = matrix[:row, row] = [
            score for score, _ in _best(query, descriptions[:row])
        ]
    return matrix


def _best(query: Description, others: Sequence[Description]) -> list[tuple[float, Basis]]:
    """Each of the others' score under its best lineup, and that lineup's basis."""
    best = []
    for other, scores in zip(others, _scores(query, others), strict=True):
        options = []
        for lineup in query.ladder.lineups(other.ladder):
            lowest = min((scores[framing] for framing in lineup if framing in scores), default=0.0)
            options.append((lowest, lineup[0].basis))
        best.append(max(options, key=lambda option: option[0]))
    return best


def _scores(query: Description, others: Sequence[Description]) -> list[dict[Framing, float]]:
    """Each of the others' scores, at the shared framings in which either image has contours."""
    scores: list[dict[Framing, float]] = [{} for _ in others]
    batches = defaultdict(list)
    for index, other in enumerate(others):
        shared = query.ladder.shared_framings(other.ladder)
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
