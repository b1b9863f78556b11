"""Nikon ND2: frames along loops of time, position and depth, each with all of its channels."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

import nd2
import numpy as np

from texture_scale.errors import UnsupportedFormat
from texture_scale.image.box import Box
from texture_scale.reading.formats import FROM_FIJI
from texture_scale.reading.limits import Limits, check_plane_count
from texture_scale.reading.makers.guarded import StrictFile, check_unpacking
from texture_scale.reading.pixels import PixelShape, measured_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack
from texture_scale.reading.stated import seconds
from texture_scale.types import Samples

_LETTERS = {"TimeLoop": "T", "NETimeLoop": "T", "ZStackLoop": "Z", "XYPosLoop": "P"}
_TIME_STAMP_BYTES = 8


def open_nd2(file: IO[bytes]) -> Stack:
    strict = StrictFile(file)
    reader = nd2.ND2File(strict)
    about = reader.attributes
    if about.compressionType == "lossy":
        raise UnsupportedFormat(f"This ND2 file has Nikon's lossy compression. {FROM_FIJI}")
    width, height, stated = about.widthPx or 0, about.heightPx, about.channelCount or 1
    channels = stated if reader.is_rgb else about.componentCount
    loops = [(_LETTERS.get(loop.type, "I"), loop.count) for loop in reader.experiment]
    shape = [count for _, count in loops]
    check_plane_count(math.prod(shape) * channels)
    pixel, layout = _describe(reader)

    def raster(frame: int, channel: int) -> Raster:
        def read(_: Box, limits: Limits) -> Samples:
            size = height * max(about.widthBytes or 0, width * about.componentCount)
            limits.check_bytes(size)
            if about.compressionType == "lossless":
                strict.inspect = lambda data: check_unpacking(data[_TIME_STAMP_BYTES:], size)
            samples = reader.read_frame(frame).reshape(stated, height, width, -1)
            if reader.is_rgb:
                return samples[channel, ..., 2::-1]  # Stored as blue, green and red.
            return samples[channel // samples.shape[3], ..., channel % samples.shape[3]]

        return Raster(width, height, read, pixel=pixel)

    def position(frames: Samples, axes: list[tuple[str, int]], name: str) -> Series:
        # An experiment that was stopped early lists frames that were never taken.
        untaken = np.repeat(frames.ravel() >= about.sequenceCount, channels)
        letters = [letter for letter, _ in axes]
        timed = np.moveaxis(frames, letters.index("T"), 0) if "T" in letters else frames[:0]
        own = replace(
            layout,
            axes=[*axes, ("C", channels)],
            times_s=_times(reader, [int(step.flat[0]) for step in timed]),
            absent=set(np.flatnonzero(untaken).tolist()),
        )
        return Series(lambda i: raster(int(frames.flat[i // channels]), i % channels), own, name)

    frames = np.arange(math.prod(shape)).reshape(shape or 1)
    at = next((i for i, (letter, _) in enumerate(loops) if letter == "P"), None)
    if at is None:
        return Stack([position(frames, loops, "")])
    places: Any = reader.experiment[at].parameters
    return Stack(
        [
            position(frames.take([i], at), [*loops[:at], ("I", 1), *loops[at + 1 :]], p.name or "")
            for i, p in enumerate(places.points)
        ]
    )


def _describe(reader: nd2.ND2File) -> tuple[PixelShape, Layout]:
    channels = reader.metadata.channels or []
    volume = channels[0].volume
    width_um, height_um, depth_um = (
        um if known and meaning == "distance" else math.nan
        for um, known, meaning in zip(
            volume.axesCalibration, volume.axesCalibrated, volume.axesInterpretation, strict=True
        )
    )
    layout = Layout(channels=[channel.channel.name for channel in channels], depth_step_um=depth_um)
    return measured_pixel(width_um, height_um, "nikon"), layout


def _times(reader: nd2.ND2File, frames: list[int]) -> list[float]:
    times = []
    with suppress(IndexError):  # Frames that were never taken have none.
        for frame in frames:
            about: Any = reader.frame_metadata(frame)
            times.append(seconds(about.channels[0].time.relativeTimeMs, "ms"))
    return times
