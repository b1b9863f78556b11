"""An uploaded file on its way to a worker."""

from dataclasses import dataclass, field

from texture_scale.errors import ImageTooLarge
from texture_scale.image.picture import Picture
from texture_scale.reading import Limits, load


@dataclass(frozen=True)
class Upload:
    content: bytes = field(repr=False)
    limits: Limits
    page: int | None = None
    region: str | None = None
    pixel_size: str | None = None

    def load(self) -> Picture:
        try:
            return load(self.content, self.page, self.pixel_size, self.limits)
        except ImageTooLarge as error:
            if "max_side" not in error.details:
                raise
            raise ImageTooLarge(
                f"{error} Send downscale=true to lift this limit to "
                f"{self.limits.max_pixels / 1e6:g} megapixels.",
                **error.details,
            ) from None
