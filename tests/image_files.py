"""One grey texture, saved in every form that labs and phones produce."""

import io
import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import tifffile
from PIL import Image

from texture_scale import synthetic


def texture(family="cells", width=288, height=256, element_px=20, seed=0):
    grey = synthetic.FAMILIES[family](size=max(width, height), element_px=element_px, seed=seed)
    return np.round(255 * grey[:height, :width]).astype(np.uint8)


def pillow_file(image, format="PNG", mode=None, **options):
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    buffer = io.BytesIO()
    (image.convert(mode) if mode else image).save(buffer, format, **options)
    return buffer.getvalue()


def tiff_file(array, **options):
    buffer = io.BytesIO()
    tifffile.imwrite(buffer, array, **options)
    return buffer.getvalue()


def heic_file(array, mode="RGB", **options):
    buffer = io.BytesIO()
    image = pillow_heif.from_bytes(mode, array.shape[1::-1], array.tobytes())
    image.save(buffer, enc_params={"preset": "ultrafast"}, **options)
    return buffer.getvalue()


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def with_tags(tiff, **values):
    buffer = io.BytesIO(tiff)
    with tifffile.TiffFile(buffer) as file:
        for name, value in values.items():
            file.pages.first.tags[name].overwrite(value)
    return buffer.getvalue()


def rgb(grey):
    return np.dstack([grey] * 3)


def opaque(array):
    return np.dstack([array, np.full(array.shape[:2], np.iinfo(array.dtype).max, array.dtype)])


def dim(grey):
    """As a 12-bit camera records a faint sample: nearly all of it is in the low byte."""
    return grey.astype(np.uint16) * 2 + 100


def netpbm(kind, array, white, body):
    return b"P%d\n# a comment\n%d %d\n%d\n" % (kind, *array.shape[1::-1], white) + body


_SHUFFLE = np.random.default_rng(0).permutation(256).astype(np.uint8)
_SHUFFLED_GREYS = np.argsort(_SHUFFLE).astype(np.uint16)


def paletted(grey):
    image = Image.fromarray(_SHUFFLE[grey])
    image.putpalette(np.repeat(_SHUFFLED_GREYS, 3).tolist())
    return image


def _mpo(grey):
    preview = Image.new("RGB", (64, 48))
    return pillow_file(rgb(grey), "MPO", quality=90, save_all=True, append_images=[preview])


LOSSLESS = {
    "png": pillow_file,
    "png rgb": lambda g: pillow_file(rgb(g)),
    "png rgba": lambda g: pillow_file(g, mode="RGBA"),
    "png grey alpha": lambda g: pillow_file(g, mode="LA"),
    "png palette": lambda g: pillow_file(paletted(g)),
    "png 16": lambda g: pillow_file(dim(g)),
    "png 16 rgb": lambda g: bytes(imagecodecs.png_encode(rgb(dim(g)))),
    "png 16 rgba": lambda g: bytes(imagecodecs.png_encode(opaque(rgb(dim(g))))),
    "png 16 grey alpha": lambda g: bytes(imagecodecs.png_encode(opaque(dim(g)))),
    "bmp": lambda g: pillow_file(g, "BMP"),
    "bmp rgb": lambda g: pillow_file(rgb(g), "BMP"),
    "bmp palette": lambda g: pillow_file(paletted(g), "BMP"),
    "gif": lambda g: pillow_file(paletted(g), "GIF"),
    "webp": lambda g: pillow_file(rgb(g), "WEBP", lossless=True, method=0),
    "avif 12": lambda g: bytes(
        imagecodecs.avif_encode(dim(g), level=100, bitspersample=12, speed=10, numthreads=1)
    ),
    "heic": lambda g: heic_file(g, "L", quality=-1),
    "heic 10": lambda g: heic_file(
        rgb(dim(g)) << 6, "RGB;16", quality=-1, chroma=444, matrix_coefficients=0
    ),
    "pgm": lambda g: pillow_file(g, "PPM"),
    "pgm 12": lambda g: netpbm(5, g, 4095, dim(g).astype(">u2").tobytes()),
    "pgm text": lambda g: netpbm(2, g, 255, " ".join(map(str, g.flat)).encode()),
    "ppm": lambda g: pillow_file(rgb(g), "PPM"),
    "ppm 16": lambda g: netpbm(6, g, 65535, rgb(dim(g)).astype(">u2").tobytes()),
    "tiff": tiff_file,
    "tiff from libtiff": lambda g: pillow_file(rgb(g), "TIFF", compression="tiff_lzw"),
    "tiff lzw": lambda g: tiff_file(dim(g), compression="lzw", predictor=True),
    "tiff deflate": lambda g: tiff_file(dim(g), compression="zlib", rowsperstrip=32),
    "tiff packbits": lambda g: tiff_file(g, compression="packbits"),
    "tiff zstd": lambda g: tiff_file(g, compression="zstd"),
    "tiff jpeg 2000": lambda g: tiff_file(dim(g), compression="jpeg2000"),
    "tiff tiled": lambda g: tiff_file(dim(g), tile=(112, 112), compression="zlib"),
    "tiff planar": lambda g: tiff_file(
        np.stack([dim(g)] * 3), photometric="rgb", planarconfig="separate"
    ),
    "tiff big-endian": lambda g: tiff_file(dim(g), byteorder=">"),
    "tiff big": lambda g: tiff_file(dim(g), bigtiff=True),
    "tiff min-is-white": lambda g: tiff_file(~g, photometric="miniswhite"),
    "tiff min-is-white 16": lambda g: tiff_file(~dim(g), photometric="miniswhite"),
    "tiff min-is-white float": lambda g: tiff_file(1 - g / 255, photometric="miniswhite"),
    "tiff 12 packed": lambda g: tiff_file(dim(g), bitspersample=12),
    "tiff 16 rgb": lambda g: tiff_file(rgb(dim(g))),
    "tiff 16 rgba": lambda g: tiff_file(opaque(rgb(dim(g)))),
    "tiff grey alpha": lambda g: tiff_file(opaque(g), extrasamples=["unassalpha"]),
    "tiff cmyk": lambda g: pillow_file(g, "TIFF", "CMYK"),
    "tiff palette": lambda g: pillow_file(paletted(g), "TIFF"),
    "tiff int8": lambda g: tiff_file((g.astype(int) - 128).astype(np.int8)),
    "tiff int16": lambda g: tiff_file(g.astype(np.int16) * 50 - 7000),
    "tiff int32": lambda g: tiff_file(g.astype(np.int32) - 2_000_000_000),
    "tiff uint32": lambda g: tiff_file(g.astype(np.uint32) * 0x01010101),
    "tiff uint32 on a pedestal": lambda g: tiff_file(g.astype(np.uint32) + 2**31),
    "tiff float16": lambda g: tiff_file(g.astype(np.float16)),
    "tiff float32": lambda g: tiff_file(g / np.float32(255), compression="zlib", predictor=True),
    "tiff float32 metres": lambda g: tiff_file(g * np.float32(1e-12)),
    "tiff float32 rgb": lambda g: tiff_file(rgb(g) / np.float32(255), photometric="rgb"),
    "tiff float64": lambda g: tiff_file(g / 255 - 0.5),
    "tiff float64 huge": lambda g: tiff_file(g * 1e200),
    "tiff imagej": lambda g: tiff_file(dim(g), imagej=True, byteorder=">"),
    "tiff imagej 8-bit colour": lambda g: tiff_file(
        _SHUFFLE[g], imagej=True, colormap=np.stack([_SHUFFLED_GREYS * 256] * 3)
    ),
    "tiff ome": lambda g: tiff_file(dim(g), ome=True),
}

LOSSY = {
    "jpeg": lambda g: pillow_file(rgb(g), "JPEG"),
    "jpeg grey": lambda g: pillow_file(g, "JPEG", quality=90),
    "jpeg progressive": lambda g: pillow_file(rgb(g), "JPEG", quality=85, progressive=True),
    "jpeg cmyk": lambda g: pillow_file(g, "JPEG", "CMYK", quality=90),
    "jpeg mpo": _mpo,
    "webp lossy": lambda g: pillow_file(rgb(g), "WEBP", method=1),
    "avif": lambda g: pillow_file(rgb(g), "AVIF", speed=10, max_threads=1),
    "heic lossy": lambda g: heic_file(rgb(g), quality=60),
    "tiff jpeg from libtiff": lambda g: pillow_file(rgb(g), "TIFF", compression="jpeg"),
    "tiff jpeg": lambda g: tiff_file(rgb(g), compression="jpeg", tile=(128, 128)),
}


def mutations(data, count, seed=0):
    """Damaged copies of a file. Most damage falls near its ends, where the headers are."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        copy = bytearray(data)
        for _ in range(rng.integers(1, 5)):
            reach = min(len(copy), rng.choice([64, 400, 1500, len(copy)]))
            at = int(rng.integers(reach + 1))
            at = len(copy) - at if rng.random() < 0.2 else at
            match rng.integers(8):
                case 0:
                    del copy[at:]
                case 1:
                    copy[at:at] = rng.bytes(rng.integers(1, 9))
                case 2:
                    copy[at : at + 4] = bytes([rng.choice([0, 0x7F, 0xFF])]) * 4
                case 3:
                    copy[at : at + 1] = bytes([rng.integers(17)])
                case _:
                    copy[at : at + 1] = rng.bytes(1)
        yield bytes(copy)
