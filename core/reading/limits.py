"""How small and how large an image may be."""

from dataclasses import dataclass

from texture_scale.errors import ImageTooLarge, ImageTooSmall
from texture_scale.image.picture import MIN_SIDE

MAX_PIXELS = 160_000_000
MAX_PLANES = 50_000

# Room for 16-bit colour with alpha at the pixel cap.
_BYTES_PER_PIXEL = 8


@dataclass(frozen=True)
class Limits:
    """Bounds on one plane, in pixels. They are checked before it is decoded."""

    min_side: int = MIN_SIDE
    max_side: int | None = None
    max_pixels: int = MAX_PIXELS

    @property
    def max_bytes(self) -> int:
        return _BYTES_PER_PIXEL * self.max_pixels

    def check(self, width: int, height: int, subject: str = "The image") -> None:
        self.check_pixels(width, height, subject)
        self.check_shortest_side(width, height, subject)
        if self.max_side is not None and max(width, height) > self.max_side:
            raise ImageTooLarge(
                f"{subject} is {width}×{height} px, "
                f"over the limit of {self.max_side} px on a side.",
                max_side=self.max_side,
            )

    def check_pixels(self, width: int, height: int, subject: str = "The image") -> None:
        if width * height > self.max_pixels:
            raise ImageTooLarge(
                f"{subject} is {width}×{height} px, over the cap of {self.max_pixels / 1e6:g} "
                "megapixels. Crop it or save a smaller copy. Of a tiled TIFF or OME-Zarr, you can "
                "also choose a smaller region.",
                max_pixels=self.max_pixels,
            )

    def check_shortest_side(self, width: int, height: int, subject: str = "The image") -> None:
        if min(width, height) < self.min_side:
            raise ImageTooSmall(
                f"{subject} is {width}×{height} px. Use one of at least {self.min_side} px on "
                "each side.",
                min_side=self.min_side,
            )

    def check_bytes(self, decoded_bytes: int) -> None:
        """A modest plane can still be stored among countless samples, or in a vast tile."""
        if decoded_bytes > self.max_bytes:
            raise ImageTooLarge(
                f"Reading this plane would take {decoded_bytes / 1e6:,.0f} MB, over the cap of "
                f"{self.max_bytes / 1e6:,.0f} MB. "
                "Save the plane that you need as a file of its own.",
                max_pixels=self.max_pixels,
            )


DEFAULT_LIMITS = Limits()


def check_plane_count(count: int) -> None:
    if count > MAX_PLANES:
        raise ImageTooLarge(
            f"The file holds more than {MAX_PLANES:,} planes. Split it into smaller stacks.",
            max_planes=MAX_PLANES,
        )
