"""The size of the cells, grains, particles or pores in a picture, without segmenting it."""

from texture_scale.elements.result import Circle, Elements, Population
from texture_scale.elements.sizing import measure_elements

__all__ = ["Circle", "Elements", "Population", "measure_elements"]
