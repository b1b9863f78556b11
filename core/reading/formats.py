"""Which decoder a file needs, judged by its first bytes and never by its name."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import IO

from texture_scale.errors import UnreadableImage, UnsupportedFormat
from texture_scale.reading.raster import Stack

HEAD_BYTES = 1024
SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".mpo", ".bmp", ".gif", ".webp", ".avif", ".heic", ".heif"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".tif", ".tiff", ".btf", ".tf2", ".tf8", ".svs", ".ndpi"),
    *(".lsm", ".czi", ".nd2", ".lif", ".dm3", ".dm4", ".mrc", ".mrcs", ".rec", ".ozx", ".zarr.zip"),
)

_ACCEPTED = (
    "Use PNG, JPEG, TIFF, BMP, GIF, WebP, AVIF, HEIC, PGM/PPM, "
    "CZI, LSM, ND2, LIF, MRC, DM3, DM4 or OME-Zarr."
)
FROM_FIJI = "Open it in Fiji with Bio-Formats, and save it as TIFF or OME-TIFF."
_AS_PNG = "Export it as PNG or TIFF."
ARCHIVE = "This is an archive or an Office document. Extract its images first."
CAMERA_RAW = "This is a camera RAW file. Develop it, and export it as TIFF or JPEG."

ZARR_ROOTS = (".zgroup", ".zarray", "zarr.json")

# Signature, and the function that opens it. A decoder is imported only when it is needed.
_READABLE = {
    "PNG": (rb"\x89PNG", "png.open_png"),
    "JPEG": (rb"\xff\xd8\xff", "pillow.open_jpeg"),
    "TIFF": (rb"(II[*+]\0|MM\0[*+])(?!.{4}CR\x02)", "tiff.open_tiff"),
    "BMP": (rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0", "pillow.open_bmp"),
    "GIF": (rb"GIF8[79]a", "pillow.open_gif"),
    "WebP": (rb"RIFF.{4}WEBP", "pillow.open_webp"),
    "AVIF": (rb".{4}ftyp(.{4}){0,8}avi[fs]", "heif.open_avif"),
    "HEIC": (rb".{4}ftyp(he[iv][cxms]|m[is]f1)", "heif.open_heic"),
    "PGM/PPM": (rb"P[1-6]\s+[#\d]", "netpbm.open_netpbm"),
    "CZI": (rb"ZISRAWFILE", "makers.czi.open_czi"),
    "ND2": (rb"\xda\xce\xbe\x0a", "makers.nd2.open_nd2"),
    "LIF": (rb"\x70\0\0\0.{4}\x2a", "makers.lif.open_lif"),
    "Gatan": (rb"\0\0\0(\x03.{4}|\x04.{8})\0\0\0\x01", "makers.gatan.open_gatan"),
    "MRC": (rb".{208}MAP[ \0]", "makers.mrc.open_mrc"),
    # A zip whose first files are Zarr's metadata, or a chunk of its first array.
    "OME-Zarr": (
        rb"PK\x03\x04.*(\.z(arr|group|attrs)|zarr\.json|0/(c/)?0[./]0)",
        "makers.ome_zarr.open_zip",
    ),
}
_REFUSED = {
    rb"%PDF|%!PS|\xc5\xd0\xd3\xc6": f"This is a PDF or PostScript document. {_AS_PNG}",
    rb"(?i).*<(!doctype html|html)": "This is a web page. Download the image itself.",
    rb".*<(!DOCTYPE )?svg": f"This is an SVG drawing, which has no pixels. {_AS_PNG}",
    rb"II\*\0.{4}CR|II(R[OS]|U\0|\x1a\0)|MMOR|FUJIFILM|FOVb|\0MRM|.{4}ftypcrx": CAMERA_RAW,
    rb"OLYMPUSRAW": f"This is an Olympus OIR file. {FROM_FIJI}",
    rb"\x89HDF": f"This is an HDF5 file, such as Imaris writes. {FROM_FIJI}",
    rb".{128}DICM": f"This is a DICOM file. {FROM_FIJI}",
    rb"SIMPLE  =": f"This is a FITS file. {FROM_FIJI}",
    rb"\xd0\xcf\x11\xe0": f"This is a ZVI, OIB or Office file. If it is a micrograph: {FROM_FIJI}",
    rb"8BPS": f"This is a Photoshop document. {_AS_PNG}",
    rb"\0\0\0\x0cjP|\xff\x4f\xff\x51": f"This is JPEG 2000, or an early ND2. {_AS_PNG}",
    rb"\0\0\0\x0cJXL|\xff\x0a": f"This is a JPEG XL file. {_AS_PNG}",
    rb"\x76\x2f\x31\x01": f"This is an OpenEXR file. {_AS_PNG}",
    rb".{4}ftyp|RIFF.{4}AVI |\x1a\x45\xdf\xa3": "This is a video. Export a frame as PNG or TIFF.",
    rb"\x1f\x8b": ARCHIVE,
    rb"version https://git-lfs": "This is a Git LFS pointer. Fetch the image with: git lfs pull",
}


def readable_format(head: bytes) -> str | None:
    """The name of the format that starts with these bytes, if it is one that can be read."""
    matches = (name for name, (start, _) in _READABLE.items() if re.match(start, head, re.DOTALL))
    return next(matches, None)


def is_image_folder(path: Path) -> bool:
    """Whether a folder is one image, as an OME-Zarr is."""
    try:
        return any((path / name).is_file() for name in ZARR_ROOTS)
    except OSError:
        return False


def identify(file: IO[bytes]) -> tuple[str, Callable[[IO[bytes]], Stack]]:
    """The file's format and the function that opens it, or else an error that says what it is."""
    file.seek(0)
    head = file.read(HEAD_BYTES)
    file.seek(0)
    if not head:
        raise UnreadableImage("The file is empty. Copy it again from its source.")
    # A zip lists its contents at its end.
    if name := readable_format(head) or ("OME-Zarr" if head.startswith(b"PK\x03\x04") else None):
        module, function = _READABLE[name][1].rsplit(".", 1)
        return name, getattr(import_module(f"{__package__}.{module}"), function)
    for start, message in _REFUSED.items():
        if re.match(start, head, re.DOTALL):
            raise UnsupportedFormat(message)
    raise UnsupportedFormat(f"The file is not an image of a kind that can be read. {_ACCEPTED}")
