"""Moved to `texture_scale.experiments.discovery`."""

from texture_scale.experiments.discovery import find_images

__all__ = ["find_images"]
