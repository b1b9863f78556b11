"""Woven cloths whose threads and pattern are known, and photographs of them at a slant."""

import cv2
import numpy as np

# Threads in a repeat, how many of them the warp passes over, and the step from row to row.
PLANS = {
    "plain": (2, 1, 1),
    "twill 2/1": (3, 2, 1),
    "twill 2/2": (4, 2, 1),
    "twill 3/1": (4, 3, -1),
    "satin": (5, 4, 2),
}


def places(size, angle_deg=0.0):
    """Each pixel's place across and down a cloth that is turned anticlockwise."""
    turned = (np.arange(size) + 1j * np.arange(size)[:, None]) * np.exp(1j * np.radians(angle_deg))
    return turned.real.astype(np.float32) + 2 * size, turned.imag.astype(np.float32) + 2 * size


def cloth(size, pitches, plan="plain", angle_deg=0.0, seed=0, herringbone=0):
    """Warp `pitches[0]` apart and weft `pitches[1]`. The seed sets the yarns and their faults.

    With `herringbone`, the twill turns back after that many warp threads.
    """
    rng = np.random.default_rng([seed, 4])
    count, over, step = PLANS[plan]
    contrast, gaps, unevenness, dye, crimp = rng.uniform(
        (0.05, 0.3, 0, 0, 0), (0.45, 0.9, 0.06, 0.04, 0.3)
    )
    across, down = (
        place / pitch for place, pitch in zip(places(size, angle_deg), pitches, strict=True)
    )
    across, down = (
        z + unevenness * rng.standard_normal(int(z.max()) + 1, np.float32)[z.astype(int)]
        for z in (across, down)
    )
    column, row = across.astype(int), down.astype(int)
    drawn = np.abs(column % (2 * herringbone) - herringbone) if herringbone else column
    warp_up = (drawn - step * row) % count < over
    warp, weft = (
        (shade + dye * rng.standard_normal(index.max() + 1, np.float32)[index])
        * (1 - gaps * (2 * (z % 1) - 1) ** 2)
        * (1 - crimp * (2 * (along % 1) - 1) ** 2)
        for shade, index, z, along in (
            (0.6 + contrast / 2, column, across, down),
            (0.6 - contrast / 2, row, down, across),
        )
    )
    return cv2.GaussianBlur(np.where(warp_up, warp, weft).astype(np.float32), (0, 0), 0.7)


def check(size, square_px, colours, angle_deg=0.0):
    """A gingham: bands of each colour in turn, with white between, crossing at right angles."""
    table = np.array([shade for colour in colours for shade in (colour, (1, 1, 1))], np.float32)
    bands = (table[(z // square_px).astype(int) % len(table)] for z in places(size, angle_deg))
    return cv2.GaussianBlur(sum(bands) / 2, (0, 0), 0.7)


def chevrons(size, width_px, height_px, angle_deg=0.0):
    """Zigzag bands from -1 to 1, which repeat every `width_px` across and `height_px` down."""
    across, down = places(size, angle_deg)
    zigzag = np.abs(across % width_px - width_px / 2)
    return np.tanh(4 * np.sin(2 * np.pi * (down + zigzag) / height_px))


def slanted(flat, keystone, side=640, towards_deg=90.0):
    """The middle of `flat`, with one edge `keystone` times as large as the opposite one."""
    tilt = 2 * (keystone - 1) / (keystone + 1) / side * np.exp(1j * np.radians(towards_deg))
    at = np.arange(side) + 1j * np.arange(side)[:, None] - (1 + 1j) * side / 2
    source = (at / (1 + (at * tilt.conjugate()).real) + (1 + 1j) * len(flat) / 2).astype("c8")
    return cv2.remap(flat, source.real.copy(), source.imag.copy(), cv2.INTER_CUBIC)
