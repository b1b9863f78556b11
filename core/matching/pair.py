"""Compare one image with one other."""

from collections.abc import Iterator
from contextlib import contextmanager

from texture_scale.errors import TextureScaleError
from texture_scale.image.region import RegionLike
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR, find_descriptor
from texture_scale.matching.search import Match, compare, describe, ladder_of
from texture_scale.specimen import MaskLike, SpecimenLike, find_specimen


def similarity(
    a: SpecimenLike,
    b: SpecimenLike,
    descriptor: str = DEFAULT_DESCRIPTOR,
    *,
    region_a: RegionLike | None = None,
    region_b: RegionLike | None = None,
    page_a: int | None = None,
    page_b: int | None = None,
    pixel_size_a: str | float | None = None,
    pixel_size_b: str | float | None = None,
    mask_a: MaskLike | None = None,
    mask_b: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
) -> float:
    """How alike two textures look, from 0 to 1. Symmetric, and 1 for identical images.

    The largest square of each specimen is compared. Brightness, contrast and bit depth play no
    part. With both pixel sizes known, the two are compared at one physical scale.
    """
    with concerning("Image a"):
        first = find_specimen(a, region_a, page_a, pixel_size_a, mask_a, specimen, colour)
    with concerning("Image b"):
        second = find_specimen(b, region_b, page_b, pixel_size_b, mask_b, specimen, colour)
    return match(first, second, descriptor).similarity


def match(a: SpecimenLike, b: SpecimenLike, descriptor: str = DEFAULT_DESCRIPTOR) -> Match:
    """The `similarity` of two images, with its verdict, its basis and what was left out."""
    find_descriptor(descriptor)
    with concerning("Image b"):
        other = find_specimen(b)
    with concerning("Image a"):
        first = describe(a, descriptor, against=ladder_of(other, descriptor))
    with concerning("Image b"):
        second = describe(other, descriptor, against=first.ladder)
    return compare(first, [second])[0]


@contextmanager
def concerning(name: str) -> Iterator[None]:
    """Say which of several images an error is about."""
    try:
        yield
    except TextureScaleError as error:
        error.args = (f"{name}: {error}",)
        raise
