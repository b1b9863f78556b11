"""An image whose header has been read."""

from dataclasses import replace

import numpy as np

from texture_scale.errors import UnreadableImage
from texture_scale.image.picture import Picture
from texture_scale.image.region import RegionLike
from texture_scale.reading.arrays import open_array
from texture_scale.reading.guard import decoding
from texture_scale.reading.limits import DEFAULT_LIMITS, Limits
from texture_scale.reading.parts import shrunk
from texture_scale.reading.pixels import PixelShape
from texture_scale.reading.planes import plane_index
from texture_scale.reading.raster import Raster, Stack, place_planes
from texture_scale.reading.upright import stored_box, to_picture, upright_pixel, upright_size
from texture_scale.types import Samples


class OpenImage:
    """Planes, or regions of them, can be loaded one after another. `page` counts from 1."""

    def __init__(self, kind: str, stack: Stack) -> None:
        self._kind = kind
        self._advice = stack.advice
        self._placed = place_planes(stack)
        self._decoded: dict[int, Samples] = {}
        self.planes = [plane for plane, _, _ in self._placed]
        if not self.planes:
            raise UnreadableImage(f"The {kind} holds no image. Check that it was saved in full.")

    def size(self, page: int | None = None) -> tuple[int, int]:
        """The upright width and height, without decoding."""
        with decoding(self._kind):
            return upright_size(self._raster(page))

    def pixel(self, page: int | None = None) -> PixelShape:
        """What the file states of the upright image's pixel, without decoding."""
        with decoding(self._kind):
            return upright_pixel(self._raster(page))

    def reads_regions(self, page: int | None = None) -> bool:
        """Whether a region is decoded alone, so that the plane may be larger than memory."""
        with decoding(self._kind):
            raster = self._raster(page)
        return raster.in_parts and raster.pixel.aspect == 1

    def load(
        self,
        page: int | None = None,
        limits: Limits = DEFAULT_LIMITS,
        region: RegionLike | None = None,
    ) -> Picture:
        """The plane, or only `region` of it, which then starts at the picture's `origin`.

        The pixel cap applies to what has to be decoded. Oblong pixels are made square across the
        whole plane, so all of such a plane comes back.
        """
        with decoding(self._kind):
            raster = self._raster(page)
            if region is not None and raster.pixel.aspect == 1:
                return self._load_region(page, raster, limits, region)
            limits.check(raster.width, raster.height)
            samples = raster.read(raster.whole, limits)
            # A stream's real size can differ from the one in its container's header.
            height, width = samples.shape[:2]
            limits.check(width, height)
            return to_picture(samples, replace(raster, width=width, height=height), limits)

    def thumbnail(
        self, page: int | None = None, side: int = 1024, limits: Limits = DEFAULT_LIMITS
    ) -> Picture:
        """A copy of at most `side` stored pixels a side, with no pixel size, for display."""
        with decoding(self._kind):
            raster = self._raster(page)
            samples = shrunk(raster, side, limits)
            height, width = samples.shape[:2]
            pixel = replace(raster.pixel, width_um=None, source=None, scan_dpi=None)
            small = replace(raster, width=width, height=height, pixel=pixel, bar_rows=0)
            return to_picture(samples, small, replace(limits, min_side=1))

    def _raster(self, page: int | None) -> Raster:
        _, series, index = self._placed[plane_index(self.planes, page, self._advice)]
        return series.raster(index)

    def _load_region(
        self, page: int | None, raster: Raster, limits: Limits, region: RegionLike
    ) -> Picture:
        width, height = upright_size(raster)
        limits.check_shortest_side(width, height)
        blank = np.broadcast_to(np.float32(0), (height, width))
        box = Picture(blank, width, height, min_side=limits.min_side).chosen_box(region)
        limits.check(*box.shape[::-1], "The region")
        stored = stored_box(box, raster)
        if raster.in_parts:
            samples = raster.read(stored, limits)
        else:
            limits.check_pixels(width, height)
            # The next region is most likely of the same plane.
            if (key := page or 1) not in self._decoded:
                self._decoded = {key: raster.read(raster.whole, limits)}
            samples = self._decoded[key][stored.slices].copy()
        if samples.shape[:2] != stored.shape:
            raise EOFError("the plane is smaller than its header says")
        return replace(to_picture(samples, raster, limits), origin=(box.left, box.top))


class OpenPicture(OpenImage):
    """A picture that is already loaded. Any page or region of it is all of it."""

    def __init__(self, picture: Picture) -> None:
        super().__init__(
            "picture", open_array(picture.grey if picture.rgb is None else picture.rgb)
        )
        self._picture = picture

    def size(self, page: int | None = None) -> tuple[int, int]:
        return self._picture.width, self._picture.height

    def pixel(self, page: int | None = None) -> PixelShape:
        return PixelShape(self._picture.pixel_size_um, self._picture.pixel_size_source)

    def load(
        self,
        page: int | None = None,
        limits: Limits = DEFAULT_LIMITS,
        region: RegionLike | None = None,
    ) -> Picture:
        return self._picture
