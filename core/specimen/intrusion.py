"""What the searches for bars, surrounds, marks and rulers share."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.tones import sample_of
from texture_scale.types import Grey, Mask, Samples

# The middle of a picture, this far in from each side, is taken to show the specimen's tones.
MARGIN = 0.3


@dataclass(frozen=True, eq=False)
class Intrusion:
    """Something that is not specimen. It fills `box`, or else the `pixels` of that box."""

    kind: str
    box: Box
    pixels: Mask | None = None

    def placed(self, factor: int, within: Box) -> "Intrusion":
        """From a copy of `within` that was reduced by `factor`, to the grid that holds `within`."""
        rows, columns = within.shape
        top, left, bottom, right = (factor * edge for edge in self.box)
        # A reduced copy lacks the last few rows and columns.
        bottom = rows if rows - bottom < factor else bottom
        right = columns if columns - right < factor else right
        box, pixels = Box(top, left, bottom, right), self.pixels
        if pixels is not None:
            size = box.shape[::-1]
            pixels = cv2.resize(pixels.view(np.uint8), size, interpolation=cv2.INTER_NEAREST) > 0
        return Intrusion(self.kind, box.moved(within.top, within.left), pixels)


def intrusion_at(kind: str, pixels: Mask) -> Intrusion:
    box = Box.around(pixels)
    return Intrusion(kind, box, np.ascontiguousarray(pixels[box.slices]))


class Tones:
    """The values in the middle of a picture, against which anything else looks foreign."""

    def __init__(self, grey: Grey) -> None:
        down, right = (int(MARGIN * side) for side in grey.shape)
        self.sorted = np.sort(sample_of(grey[down : -down or None, right : -right or None]))
        self.median = self.quantile(0.5)
        self.span = self.quantile(0.99) - self.quantile(0.01) or float(np.ptp(grey))

    def quantile(self, share: float) -> float:
        return float(self.sorted[round(share * (self.sorted.size - 1))])

    def share_near(self, levels: Grey, tolerances: Grey) -> Grey:
        below = np.searchsorted(self.sorted, levels - tolerances, "left")
        upto = np.searchsorted(self.sorted, levels + tolerances, "right")
        return np.asarray((upto - below) / self.sorted.size, np.float32)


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
