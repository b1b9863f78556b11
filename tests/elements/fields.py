"""Pictures of known elements that share no code with the training data."""

import math

import cv2
import numpy as np
from scipy.spatial import KDTree

from texture_scale import synthetic


def median_diameter(areas):
    """The area-weighted median of the diameters of circles with these areas."""
    areas = np.sort(areas).astype(float)
    middle = np.interp(areas.sum() / 2, areas.cumsum() - areas / 2, areas)
    return 2 * math.sqrt(middle / math.pi)


def whole_areas(labels):
    areas = np.bincount(labels.ravel())
    areas[np.concatenate([[0], labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = 0
    return areas[areas > 0]


def _pixels(side):
    return np.indices((side, side)).reshape(2, -1).T


def _smooth(rng, side, sigma):
    field = cv2.GaussianBlur(rng.standard_normal((side, side), np.float32), (0, 0), sigma)
    return field / field.std()


def _exposed(rng, grey, noise):
    grey = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.6)
    return grey + noise * rng.standard_normal(grey.shape, np.float32)


def cells(side, spacing_px, seed=0, wall=0.08):
    """Voronoi cells with walls `wall` spacings thick, and the areas of the whole ones."""
    rng = np.random.default_rng(seed)
    span = side + 4 * spacing_px
    sites = rng.uniform(0, span, (round(1.6 * (span / spacing_px) ** 2), 2)) - 2 * spacing_px
    sites = np.delete(
        sites, KDTree(sites).query_pairs(0.45 * spacing_px, output_type="ndarray")[:, 1], 0
    )
    distances, nearest = KDTree(sites).query(_pixels(side), 2)
    apart = np.hypot(*(sites[nearest[:, 0]] - sites[nearest[:, 1]]).T)
    to_wall = (distances[:, 1] ** 2 - distances[:, 0] ** 2) / (2 * apart)
    walls = (wall * spacing_px / 2 + 0.5 - to_wall).clip(0, 1)
    grey = rng.normal(0.7, 0.04, len(sites))[nearest[:, 0]] * (1 - 0.6 * walls)
    labels = nearest[:, 0].reshape(side, side) + 1
    return _exposed(rng, grey.reshape(side, side), 0.03), whole_areas(labels)


def discs(side, diameters_px, seed=0, apart=1):
    """Discs dropped without overlap, largest first, and their areas.

    With `apart` the same discs lie that many times further apart, in a larger picture.
    """
    rng = np.random.default_rng(seed)
    placed, count = np.empty((len(diameters_px), 3)), 0
    for radius in np.sort(diameters_px)[::-1] / 2:
        for x, y in rng.uniform(0, side, (100, 2)):
            xs, ys, radii = placed[:count].T
            if ((xs - x) ** 2 + (ys - y) ** 2 > (radii + radius) ** 2).all():
                placed[count], count = (x, y, radius), count + 1
                break
    placed = placed[:count]
    grey = np.full((side * apart,) * 2, 0.2)
    for x, y, radius in placed * [apart, apart, 1]:
        box = tuple(
            slice(max(0, int(at - radius) - 1), min(len(grey), int(at + radius) + 2))
            for at in (y, x)
        )
        rows, columns = np.ogrid[box]
        inside = (radius + 0.5 - np.hypot(columns - x, rows - y)).clip(0, 1)
        grey[box] += inside * (rng.uniform(0.6, 0.8) - grey[box])
    return _exposed(rng, grey, 0.03), math.pi * placed[:, 2] ** 2


def scattered(side, diameter_px, seed=0, apart=1, spread=0.2):
    """Log-normal discs that cover three tenths. The population's true size is `diameter_px`."""
    count = round(0.3 * side**2 / (math.pi / 4 * diameter_px**2) * math.exp(2 * spread**2))
    logs = np.random.default_rng([seed, 1]).normal(-2 * spread**2, spread, count)
    return discs(side, diameter_px * np.exp(logs), seed, apart)


def etched(side, spacing_px, seed=0):
    """An annealed, etched metal, and the areas of its whole grains, twins included.

    Grains nucleate over time and grow until they meet (Johnson and Mehl's model). The etch bites
    by the difference in orientation, so a boundary between like grains is faint or missing.
    """
    rng = np.random.default_rng(seed)
    span = side + 2 * spacing_px
    count = round(1.3 * (span / spacing_px) ** 2)
    sites, born = (
        rng.uniform(0, span, (count, 2)) - spacing_px,
        rng.uniform(0, 0.6 * spacing_px, count),
    )
    pixels = _pixels(side)
    distances, nearest = KDTree(sites).query(pixels, 6)
    arrival = distances + born[nearest]
    order = arrival.argsort(axis=1)[:, :2]
    first, second = np.take_along_axis(nearest, order, 1).T
    lead = np.diff(np.take_along_axis(arrival, order, 1))[:, 0]

    orientation = rng.uniform(0, math.pi, count)
    bite = (1.5 * np.abs(np.sin(orientation[first] - orientation[second]))).clip(0.1, 1)
    groove = bite * np.exp(-((lead / max(1.8, 0.05 * spacing_px)) ** 2))
    normal = np.column_stack([np.cos(orientation), np.sin(orientation)])
    depth = ((pixels - sites[first]) * normal[first]).sum(axis=1) / spacing_px
    shade = 0.7 + 0.05 * np.cos(4 * orientation)[first]
    for _ in range(2):
        middle, half = rng.uniform(-0.4, 0.4, count), rng.uniform(0.03, 0.14, count)
        twinned = (rng.random(count) < 0.4)[first]
        beyond = (np.abs(depth - middle[first]) - half[first]) * spacing_px
        shade += twinned * (beyond < 0) * rng.normal(0, 0.08, count)[first]
        groove = np.maximum(groove, 0.3 * twinned * np.exp(-(beyond**2)))
    grey = (shade - 0.35 * groove).reshape(side, side) + 0.015 * _smooth(rng, side, 2)
    grey -= 0.3 * (_smooth(rng, side, 1.2) > 3.1)
    return _exposed(rng, grey, 0.02), whole_areas(first.reshape(side, side) + 1)


def _clouds(side, length_px, seed):
    rng = np.random.default_rng(seed)
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))
    gain = (frequency + 0.1 / length_px) ** -rng.uniform(1, 2)
    field = np.fft.irfft2(np.fft.rfft2(rng.standard_normal((side, side))) * gain)
    return 0.5 + 0.12 * field / field.std()


def _wood(side, length_px, seed):
    rng = np.random.default_rng(seed)
    rings = (np.arange(side) / length_px + 0.5 * _smooth(rng, side, side / 8)) % 1
    fibres = cv2.resize(rng.standard_normal((side // 24, side // 2)), (side, side))
    return 0.6 - 0.3 * rings**3 + 0.05 * fibres


def _white(side, length_px, seed):
    return 0.5 + 0.1 * _smooth(np.random.default_rng(seed), side, length_px / 40)


def _turned(family):
    return lambda side, length_px, seed: family(side, length_px, seed, 37 * seed)


WITHOUT_ELEMENTS = {
    "clouds": _clouds,
    "wood": _wood,
    "noise": _white,
    "ripples": _turned(synthetic.noise),
    "stripes": _turned(synthetic.stripes),
    "labyrinth": _turned(synthetic.labyrinth),
    "weave": _turned(synthetic.weave),
}


def without_elements(name, side, length_px, seed):
    return synthetic.photograph(WITHOUT_ELEMENTS[name](side, length_px, seed), seed)
