"""Compare one image with one other."""

from collections.abc import Iterator
from contextlib import contextmanager

from texture_scale.errors import TextureScaleError
from texture_scale.image.picture import Picture
from texture_scale.image.region import RegionLike
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR, find_descriptor
from texture_scale.matching.search import Match, compare, describe, extent_of
from texture_scale.reading import ImageLike, load


def similarity(
    a: ImageLike,
    b: ImageLike,
    descriptor: str = DEFAULT_DESCRIPTOR,
    *,
    region_a: RegionLike | None = None,
    region_b: RegionLike | None = None,
    page_a: int | None = None,
    page_b: int | None = None,
    pixel_size_a: str | float | None = None,
    pixel_size_b: str | float | None = None,
) -> float:
    """How alike two textures look, from 0 to 1. Symmetric, and 1 for identical images.

    Each image is its region, or else its largest central square. Brightness, contrast and bit
    depth play no part. With both pixel sizes known, the two are compared at one physical scale.
    """
    with concerning("Image a"):
        first = load(a, page_a, pixel_size_a)
    with concerning("Image b"):
        second = load(b, page_b, pixel_size_b)
    return match(first, second, descriptor, region_a, region_b).similarity


def match(
    a: Picture,
    b: Picture,
    descriptor: str = DEFAULT_DESCRIPTOR,
    region_a: RegionLike | None = None,
    region_b: RegionLike | None = None,
) -> Match:
    """The `similarity` of two loaded images, with its verdict and basis."""
    find_descriptor(descriptor)
    with concerning("Image b"):
        extent_b = extent_of(b, region_b, descriptor)
    with concerning("Image a"):
        first = describe(a, descriptor, region_a, against=extent_b)
    with concerning("Image b"):
        second = describe(b, descriptor, region_b, against=first.extent)
    return compare(first, [second])[0]


@contextmanager
def concerning(name: str) -> Iterator[None]:
    """Say which of several images an error is about."""
    try:
        yield
    except TextureScaleError as error:
        error.args = (f"{name}: {error}",)
        raise
