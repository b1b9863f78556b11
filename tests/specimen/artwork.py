"""Pictures that are all specimen, though parts of them look like frames or marks."""

import cv2
import numpy as np

from texture_scale import synthetic


def _grid(side):
    return np.indices((side, side))


def broad_stripes(side, rng):
    widths = rng.integers(side // 24, side // 5, rng.integers(2, 6))
    row = np.resize(np.repeat(rng.permutation([0, 255, 60, 130, 200])[: len(widths)], widths), side)
    return np.rot90(np.tile(row, (side, 1)), rng.integers(2))


def chessboard(side, rng):
    y, x = (_grid(side) + rng.integers(2) * rng.integers(side)) // (side // rng.integers(2, 17))
    return (x + y) % 2 * 255


def tartan(side, rng):
    stripes = broad_stripes(side, rng)
    y, x = _grid(side)
    return (
        np.where((x // 2 + y // 2) % 4 < 2, stripes, stripes.T)
        if rng.integers(2)
        else ((stripes + stripes.T) / 2)
    )


def woven_check(side, rng):
    period = side / rng.uniform(2.5, 9)
    y, x = (_grid(side) / period) % 1 < 0.5
    return synthetic.weave(side, rng.uniform(4, 8), rng.integers(99)) * (110 + 70.0 * x + 70 * y)


def striped_cloth(side, rng):
    y = _grid(side)[0] + rng.integers(side)
    satin = y % (side // rng.integers(3, 7)) < side // 16
    return np.where(satin, 230, 200 * synthetic.weave(side, rng.uniform(5, 10), rng.integers(99)))


def grid_paper(side, rng):
    y, x = (_grid(side) + rng.integers(side)) % (side // rng.integers(3, 20))
    return 255 * (np.minimum(x, y) > rng.integers(5))


def dashes(side, rng):
    picture = np.zeros((side, side), np.uint8)
    for x, y in rng.integers(side, size=(rng.integers(25, 80), 2)):
        picture[y : y + side // 80 + 1, x : x + side // 10] = 255
    return picture


def sparse_cells(side, rng):
    picture = np.zeros((side, side), np.float32)
    for x, y in rng.integers(side, size=(rng.integers(6, 60), 2)).tolist():
        axes = (side * rng.uniform(0.012, 0.04, 2)).astype(int).tolist()
        cv2.ellipse(picture, (x, y), axes, rng.uniform(0, 180), 0, 360, rng.uniform(90, 330), -1)
    picture *= 0.7 + 0.6 * synthetic.noise(side, 8, rng.integers(99))
    picture = cv2.GaussianBlur(picture, (0, 0), rng.choice([0.3, 1.5]))
    return picture + rng.integers(2) * rng.normal(rng.choice([-2, 10]), 2, picture.shape)


def fibres(side, rng):
    picture = np.zeros((side, side), np.uint8)
    for _ in range(rng.integers(15, 120)):
        start = rng.integers(side, size=2)
        end = start + rng.normal(0, side / 5, 2).astype(int)
        cv2.line(picture, start.tolist(), end.tolist(), 255, int(rng.integers(1, 6)), cv2.LINE_AA)
    return picture if rng.integers(2) else 255 - picture


def phases(side, rng):
    field = synthetic.noise(side, side / rng.uniform(4, 30), rng.integers(99))
    return np.digitize(field, np.quantile(field, np.sort(rng.uniform(0.05, 0.95, 2)))) * 127


def porous(side, rng):
    solid = synthetic.noise(side, side / rng.uniform(5, 20), rng.integers(99)) > rng.uniform(
        0.3, 0.6
    )
    return solid * (60 + 190 * synthetic.noise(side, 5, rng.integers(99)))


def drawn(side, rng):
    family = synthetic.FAMILIES[rng.choice(list(synthetic.FAMILIES))]
    element_px, angle_deg = side / rng.uniform(3, 40), rng.choice([0, 0, 30])
    picture = family(side, element_px, rng.integers(99), angle_deg)
    return 255 * (synthetic.photograph(picture, rng.integers(99)) if rng.integers(2) else picture)


def overexposed(side, rng):
    light = np.linspace(1, rng.uniform(1.5, 3), side)
    return 255 * light * synthetic.noise(side, rng.uniform(8, 40), rng.integers(99))


KINDS = [
    broad_stripes,
    chessboard,
    tartan,
    woven_check,
    striped_cloth,
    grid_paper,
    dashes,
    sparse_cells,
    fibres,
    phases,
    porous,
    drawn,
    overexposed,
]


def artwork(kind, side, seed):
    return np.clip(kind(side, np.random.default_rng(seed)), 0, 255).round().astype(np.uint8)
