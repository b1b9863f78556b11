"""An uploaded file on its way to a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from texture_scale.errors import ImageTooLarge, ImageTooSmall
from texture_scale.image.picture import MIN_SIDE_FOR_LENGTHS, Picture
from texture_scale.reading import Limits, load
from texture_scale.specimen import MaskLike, Specimen, find_specimen
from texture_scale.specimen.outline import outline_mask


@dataclass(frozen=True)
class Upload:
    content: bytes = field(repr=False)
    limits: Limits
    page: int | None = None
    region: str | None = None
    pixel_size: str | None = None
    mask: bytes | None = field(default=None, repr=False)
    specimen: str = "auto"
    colour: str = "auto"
    outline: str | None = None

    def load(self) -> Picture:
        with self._naming_remedies():
            return load(self.content, self.page, self.pixel_size, self.limits)

    def find(self) -> Specimen:
        image: bytes | Picture = self.content
        mask: MaskLike | None = self.mask
        page = self.page
        if self.outline is not None:
            image, page = self.load(), None
            mask = outline_mask(self.outline, image)
        with self._naming_remedies():
            return find_specimen(
                image,
                self.region,
                page,
                self.pixel_size,
                mask,
                self.specimen,
                self.colour,
                self.limits,
            )

    @contextmanager
    def _naming_remedies(self) -> Iterator[None]:
        try:
            yield
        except ImageTooSmall as error:
            raise ImageTooSmall(
                f"{error} On the command line, texture-scale analyse FILE takes sides from "
                f"{MIN_SIDE_FOR_LENGTHS} px.",
                **error.details,
            ) from None
        except ImageTooLarge as error:
            if "max_side" not in error.details:
                raise
            raise ImageTooLarge(
                f"{error} Send downscale=true to lift this limit to "
                f"{self.limits.max_pixels / 1e6:g} megapixels.",
                **error.details,
            ) from None
