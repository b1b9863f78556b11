"""The rated sets as one table of rows: the album's textures, and then any materials."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from texture_scale.estimators.head import Head
from texture_scale.specimen import find_specimen
from texture_scale.training.album import Album
from texture_scale.training.materials import Materials
from texture_scale.training.validation import neighbour_folds
from texture_scale.types import Floats, Grey, Indices


@dataclass(frozen=True, eq=False)
class RatedSets:
    album: Album
    materials: Materials | None = None

    @property
    def rows(self) -> Indices:
        return np.arange(len(self.ratings))

    @cached_property
    def ratings(self) -> Floats:
        """Jnd for the album, and the materials' ratings on their own scale."""
        return np.concatenate(
            [self.album.ratings.jnd, self.materials.ratings if self.materials else []]
        )

    @cached_property
    def squares(self) -> list[Grey]:
        """Each row's pixels, as `estimate` would judge them."""
        specimens = [*map(find_specimen, self.album.frames)]
        specimens += self.materials.specimens if self.materials else []
        return [found.square(symmetric=True).grey for found in specimens]

    def split(self, rows: Indices) -> tuple[Indices, Indices]:
        """Those of the rising `rows` that are the album's, and those that are materials."""
        in_album = rows < len(self.album.frames)
        return rows[in_album], rows[~in_album]

    def folds(self, rows: Indices) -> list[Indices]:
        """`rows` in folds that each hold a run of neighbours from either set."""
        runs = [
            [part[run] for run in neighbour_folds(len(part))]
            for part in self.split(rows)
            if len(part)
        ]
        return [np.concatenate(fold) for fold in zip_longest(*runs, fillvalue=rows[:0])]


@dataclass(frozen=True, eq=False)
class Training:
    """The features of each rated row, and a fit that sees only given rows, in rising order."""

    features: Floats
    fit: Callable[[Indices], Head]
    learns_materials: bool = True
