"""The step between loading and measuring: which pixels are specimen, and in what colour."""

from texture_scale.specimen.finding import SpecimenLike, find_specimen
from texture_scale.specimen.found import Exclusion, Specimen
from texture_scale.specimen.masks import MaskLike

__all__ = ["Exclusion", "MaskLike", "Specimen", "SpecimenLike", "find_specimen"]
