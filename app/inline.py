"""Pictures inside JSON, as data URLs."""

import base64

from PIL import Image

from texture_scale.drawing.backdrop import jpeg_bytes, png_bytes


def png_url(image: Image.Image) -> str:
    return _data_url("png", png_bytes(image))


def jpeg_url(image: Image.Image) -> str:
    return _data_url("jpeg", jpeg_bytes(image))


def _data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
