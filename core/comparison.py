"""The public name of the thesis's comparison of methods."""

from texture_scale.training.thesis import compare

__all__ = ["compare"]
