"""A texture's contour segments, coloured by direction."""

import cv2
import numpy as np
from PIL import Image, ImageColor

from texture_scale.image.frame import resample
from texture_scale.matching.contours import segment, trace
from texture_scale.matching.edges import skeleton, standardise
from texture_scale.specimen import Specimen

_SEGMENT_PX = 7
_ZOOM = 2
_SUBPIXEL_BITS = 4
_HUES = 36
_BACKGROUND = (16, 19, 24)


def draw_segments(square: Specimen, side_px: int) -> Image.Image:
    """The chords of the square's segments at `side_px` across, drawn at twice that size."""
    level = standardise(resample(square.grey, side_px, side_px))
    lines = skeleton(level)
    if square.valid is not None:
        lines &= resample(square.valid.astype(np.float32), side_px, side_px) > 0.5
    segments = segment(trace(lines), _SEGMENT_PX)
    angles = np.radians(segments.orientations_deg)
    # A little short, so that one segment can be told from the next.
    halves = np.column_stack((np.cos(angles), -np.sin(angles))) * _SEGMENT_PX * 0.33
    ends = segments.midpoints[:, None] + 0.5 + np.stack((-halves, halves), axis=1)
    ends = np.rint(ends * _ZOOM * 2**_SUBPIXEL_BITS).astype(np.int32)
    hues = np.rint(segments.orientations_deg * _HUES / 180) % _HUES
    canvas = np.full((side_px * _ZOOM, side_px * _ZOOM, 3), _BACKGROUND, np.uint8)
    for hue in range(_HUES):
        colour = ImageColor.getrgb(f"hsl({hue * 360 // _HUES}, 90%, 66%)")
        cv2.polylines(
            canvas, list(ends[hues == hue]), False, colour, 2, cv2.LINE_AA, _SUBPIXEL_BITS
        )
    return Image.fromarray(canvas)
