"""The picture of a `Structure`: its square and oriented windows, and its repeat."""

import cmath
import math
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from texture_scale.drawing.scalebar import (
    RED,
    draw_scale_bar,
    draw_text,
    length_label,
    text_size,
    text_width,
)

if TYPE_CHECKING:
    from texture_scale.structure.result import Structure

# The blue and yellow are Okabe and Ito's, which colour-blind readers can tell from the red.
_WINDOW, _ORIENTED, _REPEAT = f"rgb{RED}", "#56b4e9", "#f0e442"
_SQUARE = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j)
_OVERSAMPLING = 2

# Points are complex numbers, right + i·down.
Path = list[complex]


def draw_structure(canvas: Image.Image, found: "Structure") -> Image.Image:
    """Lay the shapes side by side, at the image's own scale, with a key."""
    zoom = canvas.width / (found.region.size if found.region else found.image_width_px)

    def lengths(*px: float) -> str:
        return " x ".join(length_label(length, found.pixel_size_um) for length in px)

    square = [corner * found.window_px / 2 for corner in _SQUARE]
    shapes = [(_WINDOW, f"Window {lengths(found.window_px)}", [square])]
    if found.directional:
        length, breadth = found.oriented_window_px
        turn = cmath.rect(0.5, -math.radians(found.orientation_deg))
        box = [complex(c.real * length, c.imag * breadth) * turn for c in _SQUARE]
        label = f"Oriented {lengths(length, breadth)} at {round(found.orientation_deg) % 180}°"
        shapes.append((_ORIENTED, label, [box]))
    if found.repeat_px:
        vectors = [complex(*vector) for vector in found.repeat_vectors_px]
        shapes.append((_REPEAT, f"Repeat {lengths(*found.repeat_px)}", _lattice(vectors, zoom)))
    # Dimmed, so that the lines stand out on any texture.
    canvas = canvas.point([round(0.72 * level) for level in range(256)] * 3)
    _draw_row(canvas, [(colour, paths) for colour, _, paths in shapes], zoom)
    _draw_key(canvas, [(colour, label) for colour, label, _ in shapes])
    if found.pixel_size_um:
        draw_scale_bar(canvas, found.pixel_size_um / zoom)
    return canvas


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


def _draw_row(canvas: Image.Image, shapes: list[tuple[str, list[Path]]], zoom: float) -> None:
    """Space shapes, each centred on zero, along the canvas's longer axis."""
    layer = Image.new("RGBA", (canvas.width * _OVERSAMPLING, canvas.height * _OVERSAMPLING))
    draw, zoom = ImageDraw.Draw(layer), zoom * _OVERSAMPLING
    axis, room = (1, layer.width) if layer.width >= layer.height else (1j, layer.height)
    spans = [2 * zoom * max(abs((p / axis).real) for path in s for p in path) for _, s in shapes]
    gap = min((room - sum(spans)) / (len(spans) + 1), room / 12)
    start = -(sum(spans) + gap * (len(spans) - 1)) / 2
    stroke = max(3, max(layer.size) // 280)
    for (colour, paths), span in zip(shapes, spans, strict=True):
        slack = max(0, (room - span) / 2 - stroke)
        centre = complex(*layer.size) / 2 + axis * min(max(start + span / 2, -slack), slack)
        start += span + gap
        for ink, width in (("black", 2 * stroke), (colour, stroke)):
            for path in paths:
                points = [centre + zoom * point for point in path]
                draw.line([(p.real, p.imag) for p in points], ink, width, joint="curve")
    smooth = layer.reduce(_OVERSAMPLING)
    canvas.paste(smooth, mask=smooth)


def _draw_key(canvas: Image.Image, entries: list[tuple[str, str]]) -> None:
    size = text_size(canvas)
    pad, line = size // 2, round(1.3 * size)
    width = max(text_width(label, size) for _, label in entries)
    draw = ImageDraw.Draw(canvas, "RGBA")
    draw.rectangle((pad, pad, 3 * pad + width, 2 * pad + line * len(entries)), (0, 0, 0, 215))
    for row, (colour, label) in enumerate(entries, 1):
        draw_text(draw, 2 * pad, pad + row * line, label, size, colour)
