"""Growing, labelling and boxing the true pixels of a mask."""

from typing import NamedTuple

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.types import Mask, Samples


def grown(pixels: Mask, margin: int) -> Mask:
    """Wider by `margin` all round, or narrower if that is negative."""
    change = cv2.dilate if margin > 0 else cv2.erode
    side = 2 * abs(margin) + 1
    return np.asarray(change(pixels.view(np.uint8), np.ones((side, side), np.uint8))).view(bool)


class Piece(NamedTuple):
    label: int
    area: int
    box: Box


def pieces(pixels: Mask) -> tuple[Samples, list[Piece]]:
    """A map of the connected pieces' labels, and the pieces, largest first."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(pixels.view(np.uint8))
    found = [
        Piece(label, area, Box(y, x, y + height, x + width))
        for label, (x, y, width, height, area) in enumerate(stats[1:].tolist(), 1)
    ]
    return labels, sorted(found, key=lambda piece: -piece.area)


def pixels_of(labels: Samples, chosen: list[Piece]) -> Mask:
    table = np.zeros(labels.max() + 1, bool)
    table[[piece.label for piece in chosen]] = True
    return table.take(labels)


def outlines_of(pixels: Samples, least_area: float = 0) -> list[Box]:
    """The boxes round connected pieces, in less time and memory than their labels take."""
    outlines, _ = cv2.findContours(
        pixels.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    boxes = map(cv2.boundingRect, outlines)
    return [Box(y, x, y + h, x + w) for x, y, w, h in boxes if w * h >= least_area]
