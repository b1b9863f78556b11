"""The picture of a `Structure`: its elements and repeats, or else its windows."""

import cmath
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from texture_scale.drawing.scalebar import (
    RED,
    draw_scale_bar,
    draw_text,
    text_size,
    text_width,
)
from texture_scale.elements import Circle
from texture_scale.units import length_text

if TYPE_CHECKING:
    from texture_scale.structure.result import Structure

# All but the red are Okabe and Ito's, which colour-blind readers can tell apart.
_WINDOW, _SKY, _YELLOW, _ORANGE = f"rgb{RED}", "#56b4e9", "#f0e442", "#e69f00"
_GREEN = "#00d69b"  # Theirs, lightened to read on black.
_DASHES = ((0, 0.16), (0.28, 0.44), (0.56, 0.72), (0.84, 1))
_SQUARE = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j)
_CIRCLE = [cmath.rect(0.5, turn * math.pi / 20) for turn in range(41)]
_OVERSAMPLING = 2
# Enough circles to judge by, and few enough to leave the specimen in view.
_MOST_CIRCLES, _MOST_COVER = 40, 0.25
_CIRCLES_BESIDE_A_REPEAT = 4

# Points are complex numbers, right + i·down, in the specimen's pixels.
Path = list[complex]


@dataclass(frozen=True)
class _Shape:
    colour: str
    label: str
    paths: list[Path]
    # Drawn round the shape before it, and not beside it.
    encloses: bool = False


def uncluttered(circles: list[Circle], area_px: float) -> list[Circle]:
    """The surest circles that keep clear of each other."""
    spacing = math.sqrt(area_px / _MOST_CIRCLES) / 2
    kept: list[Circle] = []
    room = _MOST_COVER * area_px
    for new in circles:
        if len(kept) == _MOST_CIRCLES or room < 0:
            break
        if all(
            math.hypot(new.x_px - old.x_px, new.y_px - old.y_px)
            > max(spacing, (new.diameter_px + old.diameter_px) / 2)
            for old in kept
        ):
            kept.append(new)
            room -= math.pi / 4 * new.diameter_px**2
    return kept


def draw_structure(canvas: Image.Image, found: "Structure") -> Image.Image:
    """Circle the elements and outline the repeats. With neither, show the windows."""
    region = found.specimen_region
    zoom = canvas.width / region.width
    outlines = _repeats(found, zoom)
    circles = _circles(found, _CIRCLES_BESIDE_A_REPEAT if outlines else _MOST_CIRCLES)
    if not outlines and not circles:
        outlines = _windows(found)
    shapes = [*circles, *_in_a_row(outlines, complex(region.width, region.height))]
    _draw_shapes(canvas, shapes, zoom)
    if shapes:
        _draw_key(canvas, shapes)
    if found.pixel_size_um:
        draw_scale_bar(canvas, found.pixel_size_um / zoom)
    return canvas


def _lengths(found: "Structure", *px: float) -> str:
    um = found.pixel_size_um
    return length_text([length * (um or 1) for length in px], "um" if um else "px", " x ")


def _circles(found: "Structure", most: int) -> list[_Shape]:
    """One shape for each population, of the circles that are nearest to its size."""
    sizes = [population.size_px for population in found.populations]
    shapes = [
        _Shape(colour, f"Elements {_lengths(found, size)}", [])
        for colour, size in zip((_SKY, _ORANGE), sizes, strict=False)
    ]
    for x, y, diameter in found.circles_px[:most]:
        nearest = min(range(len(shapes)), key=lambda i: abs(math.log(diameter / sizes[i])))
        shapes[nearest].paths.append([complex(x, y) + diameter * point for point in _CIRCLE])
    return shapes


def _repeats(found: "Structure", zoom: float) -> list[_Shape]:
    pattern, weave = (
        [complex(*vector) for vector in vectors]
        for vectors in (found.repeat_vectors_px, found.weave_repeat_vectors_px)
    )
    shapes = []
    if weave and weave != pattern:
        label = f"Weave {_lengths(found, *found.weave_repeat_px)}"
        shapes.append(_Shape("white", label, _lattice(weave, zoom)[:1]))
    if pattern:
        label = f"Repeat {_lengths(found, *found.repeat_px)}"
        shapes.append(_Shape(_YELLOW, label, _lattice(pattern, zoom)))
    if found.swatch_px:
        label = f"{'Likely swatch' if found.likely_repeat_px else 'Swatch'} "
        box = _box(*found.swatch_px)
        dashes = [[a + (b - a) * t for t in ends] for a, b in pairwise(box) for ends in _DASHES]
        label += _lengths(found, *found.swatch_px)
        shapes.append(_Shape(_GREEN, label, dashes, encloses=bool(pattern)))
    return shapes


def _windows(found: "Structure") -> list[_Shape]:
    if not found.window_px or not found.oriented_window_px:
        return []
    side, sides, angle = found.window_px, found.oriented_window_px, found.orientation_deg
    square = _Shape(_WINDOW, f"Window {_lengths(found, side)}", [_box(side, side)])
    label = f"Oriented {_lengths(found, *sides)} at {round(angle) % 180}°"
    return [square, _Shape(_SKY, label, [_box(*sides, angle)])] if found.directional else [square]


def _box(length: float, breadth: float, angle_deg: float = 0) -> Path:
    turn = cmath.rect(0.5, -math.radians(angle_deg))
    return [complex(corner.real * length, corner.imag * breadth) * turn for corner in _SQUARE]


def _lattice(vectors: list[complex], zoom: float) -> list[Path]:
    """One cell, or the two lines that bound one stripe, with an arrow along each vector."""
    first = vectors[0]
    if len(vectors) == 2:
        corner = -sum(vectors) / 2
        outline = [[corner + v for v in (0, first, sum(vectors), vectors[1], 0)]]
    else:
        corner, along = -first / 2, 1j * first * max(0.75, 20 / zoom / abs(first))
        outline = [[end - along, end + along] for end in (corner, -corner)]
    arrows: list[Path] = []
    for vector in vectors:
        tip, barb = corner + vector, vector * min(0.25, 10 / zoom / abs(vector))
        arrows += [[corner, tip], [tip - barb * (1 + 0.5j), tip, tip - barb * (1 - 0.5j)]]
    return [*outline, *arrows]


def _in_a_row(shapes: list[_Shape], size: complex) -> list[_Shape]:
    """Space shapes, each centred on zero, along the longer axis of a picture of that size."""
    axis, room = (1, size.real) if size.real >= size.imag else (1j, size.imag)
    groups: list[list[_Shape]] = []
    for shape in shapes:
        groups.append([*groups.pop(), shape] if shape.encloses else [shape])
    spans = [
        2
        * max(abs((point / axis).real) for shape in group for path in shape.paths for point in path)
        for group in groups
    ]
    gap = min((room - sum(spans)) / (len(spans) + 1), room / 12)
    start, placed = -(sum(spans) + gap * (len(spans) - 1)) / 2, []
    for group, span in zip(groups, spans, strict=True):
        slack = max(0, (0.99 * room - span) / 2)
        centre = size / 2 + axis * min(max(start + span / 2, -slack), slack)
        start += span + gap
        placed += [
            replace(s, paths=[[centre + p for p in path] for path in s.paths]) for s in group
        ]
    return placed


def _draw_shapes(canvas: Image.Image, shapes: list[_Shape], zoom: float) -> None:
    """Lines with a black edge, which show on any texture."""
    layer = Image.new("RGBA", (canvas.width * _OVERSAMPLING, canvas.height * _OVERSAMPLING))
    draw, zoom = ImageDraw.Draw(layer), zoom * _OVERSAMPLING
    stroke = max(2, max(layer.size) // 240)
    for shape in shapes:
        for ink, width in (("black", round(1.6 * stroke)), (shape.colour, stroke)):
            for path in shape.paths:
                draw.line([(zoom * p.real, zoom * p.imag) for p in path], ink, width, joint="curve")
    smooth = layer.reduce(_OVERSAMPLING)
    canvas.paste(smooth, mask=smooth)


def _draw_key(canvas: Image.Image, shapes: list[_Shape]) -> None:
    size = round(1.2 * text_size(canvas))  # Large enough for a phone.
    pad, line = size // 2, round(1.3 * size)
    width = max(text_width(shape.label, size) for shape in shapes)
    draw = ImageDraw.Draw(canvas, "RGBA")
    draw.rectangle((pad, pad, 3 * pad + width, 2 * pad + line * len(shapes)), (0, 0, 0, 215))
    for row, shape in enumerate(shapes, 1):
        draw_text(draw, 2 * pad, pad + row * line, shape.label, size, shape.colour)
