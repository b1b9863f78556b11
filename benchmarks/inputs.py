"""Files to time, made from photographs that nothing here was tuned on."""

from pathlib import Path

import cv2
import numpy as np
import tifffile
from PIL import Image
from skimage import data

SIZES = {640: (640, 640), 4000: (3000, 4000)}
FORMATS = ("jpg", "png", "tif")

# By side and format.
Files = dict[tuple[int, str], Path]


def photograph(rows: int, columns: int, name: str = "gravel") -> np.ndarray:
    """One of scikit-image's textures, magnified twice, mirrored to size and given grain."""
    tile = cv2.resize(getattr(data, name)(), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    grey = np.pad(tile, ((0, rows), (0, columns)), "symmetric")[:rows, :columns]
    noisy = grey + np.random.default_rng(0).normal(0, 2, grey.shape)
    return noisy.clip(0, 255).astype(np.float32)


def _tinted(grey: np.ndarray) -> Image.Image:
    return Image.fromarray(np.uint8(grey[..., None] * np.float32([1, 0.9, 0.75])))


def write_jpeg(path: Path, grey: np.ndarray) -> Path:
    _tinted(grey).save(path, quality=90)
    return path


def write_inputs(folder: Path) -> Files:
    """Colour baseline JPEG at quality 90, colour PNG, and uncompressed grey 16-bit TIFF."""
    files = {(size, kind): folder / f"{size}.{kind}" for size in SIZES for kind in FORMATS}
    for size, shape in SIZES.items():
        grey = photograph(*shape)
        write_jpeg(files[size, "jpg"], grey)
        _tinted(grey).save(files[size, "png"])
        tifffile.imwrite(files[size, "tif"], np.uint16(grey * 256))
    return files
