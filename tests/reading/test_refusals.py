"""Bad files raise our errors, quickly and quietly."""

import logging
import struct
import tracemalloc
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageFile

import texture_scale as ts
from tests.image_files import (
    LOSSLESS,
    LOSSY,
    mutations,
    pillow_file,
    png_chunk,
    texture,
    tiff_file,
    with_tags,
)
from tests.instrument_files import MAKERS
from texture_scale.errors import ImageTooLarge, ImageTooSmall, UnreadableImage, UnsupportedFormat
from texture_scale.reading import Limits

GREY = texture()
FORMS = LOSSLESS | LOSSY | MAKERS
SIDE = 50_000


def patched(data, marker, offset, layout, *values):
    copy = bytearray(data)
    struct.pack_into(layout, copy, data.index(marker) + offset, *values)
    return bytes(copy)


def vast_jpeg(data):
    return patched(data, b"\xff\xc0", 5, ">HH", SIDE, SIDE)


def ome_claiming(old, new):
    xml = (
        '<?xml version="1.0"?><OME xmlns="x"><Image><Pixels DimensionOrder="XYCZT" SizeX="288" '
        'SizeY="256" SizeC="1" SizeZ="1" SizeT="1"><TiffData/></Pixels></Image></OME>'
    )
    return tiff_file(GREY, description=xml.replace(old, new), metadata=None)


PNG = pillow_file(GREY)
TIFF = tiff_file(GREY, compression="zlib", metadata=None)
TILED = tiff_file(GREY, compression="zlib", metadata=None, tile=(512, 512))
VAST = {
    "png": PNG[:8] + png_chunk(b"IHDR", struct.pack(">IIB4x", SIDE, SIDE, 8)) + PNG[33:],
    "jpeg": vast_jpeg(pillow_file(GREY, "JPEG")),
    "bmp": patched(pillow_file(GREY, "BMP"), b"BM", 18, "<ii", SIDE, SIDE),
    "gif": patched(pillow_file(GREY, "GIF"), b"GIF", 6, "<HH", SIDE, SIDE),
    "pgm": b"P5 50000 50000 255 " + bytes(100),
    "tiff": with_tags(TIFF, ImageWidth=SIDE, ImageLength=SIDE),
    "tiff tile": with_tags(TILED, TileWidth=SIDE, TileLength=SIDE),
    "tiff samples": with_tags(TIFF, SamplesPerPixel=40_000),
    "ome planes": ome_claiming('SizeZ="1"', 'SizeZ="2000000000"'),
    "ome plane count": ome_claiming("<TiffData/>", '<TiffData PlaneCount="2000000000"/>'),
}
# Here the decoder itself, or a header that contradicts another, stops the file.
VAST_AND_INCONSISTENT = {
    "jpeg in tiff": vast_jpeg(tiff_file(GREY, compression="jpeg")),
    "avif": patched(FORMS["avif"](GREY), b"ispe", 8, ">II", SIDE, SIDE),
    "heic": patched(FORMS["heic lossy"](GREY), b"ispe", 8, ">II", SIDE, SIDE),
}


@pytest.mark.parametrize("name", VAST | VAST_AND_INCONSISTENT)
def test_a_small_file_that_declares_a_vast_image_is_refused_undecoded(name):
    data = (VAST | VAST_AND_INCONSISTENT)[name]
    tracemalloc.start()
    try:
        with pytest.raises(ImageTooLarge if name in VAST else (ImageTooLarge, UnreadableImage)):
            ts.load(data, page=1)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_limits():
    with pytest.raises(ImageTooSmall, match=r"288×255 px.*at least 256"):
        ts.load(GREY[:255])
    with pytest.raises(ImageTooLarge) as refusal:
        ts.load(PNG, limits=Limits(max_side=287))
    assert refusal.value.details == {"max_side": 287}
    assert ts.load(PNG, limits=Limits(max_side=288)).width == 288
    assert ts.load(GREY[:64], limits=Limits(min_side=64)).min_side == 64


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"%PDF-1.7\n", "PDF.*Export"),
        (b'<?xml version="1.0"?>\n<svg xmlns="x"/>', "SVG.*Export"),
        (b"<!DOCTYPE html><html><svg>", "web page"),
        (b"II*\0\x10\0\0\0CR\x02\0", "RAW.*export"),
        (b"\0\0\0\x18ftypcrx ", "RAW"),
        (tiff_file(GREY, extratags=[(50706, "B", 4, b"\1\4\0\0")]), "RAW"),
        (with_tags(TIFF, PhotometricInterpretation=32803), "RAW"),
        (b"OLYMPUSRAW" + bytes(30), "OIR.*Fiji"),
        (bytes(128) + b"DICM", "DICOM"),
        (b"\0\0\0\x18ftypmp42", "video"),
        (b"BMI,age\n21.5,30\n22.5,31\n", "not an image.*PNG"),
        (pillow_file(GREY, "TGA"), "not an image"),
        (tiff_file(GREY.astype(np.complex64)), "real numbers"),
        (with_tags(TIFF, Compression=32909), "compression.*LZW"),
        (np.zeros(300), "shape"),
        (np.zeros((300, 300), complex), "complex"),
        (None, "NoneType"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_kinds_of_file_are_named_with_a_remedy(data, words):
    with pytest.raises(UnsupportedFormat, match=words):
        ts.load(data)


def test_missing_and_empty_files(tmp_path):
    for image, words in ((b"", "empty"), (tmp_path / "no.png", "No such"), (tmp_path, "opened")):
        with pytest.raises(UnreadableImage, match=words):
            ts.load(image)


@pytest.mark.parametrize("form", FORMS)
def test_a_truncated_file_is_never_read_in_part(form):
    data = FORMS[form](GREY)
    for share in (0.3, 0.8):
        with pytest.raises(UnreadableImage, match="truncated"):
            ts.load(data[: int(share * len(data))])


def test_an_unfinished_download_of_a_jpeg_is_refused(monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    data = pillow_file(GREY, "JPEG")
    with pytest.raises(UnreadableImage):
        ts.load(data[: len(data) // 2].ljust(len(data), b"\0"))


@pytest.mark.parametrize("form", FORMS)
def test_mutated_files_raise_only_our_errors_and_say_nothing(form, capfd, caplog):
    data = FORMS[form](GREY)
    capfd.readouterr()
    refused = 0
    for mutant in mutations(data, 30, seed=zlib.crc32(form.encode())):
        try:
            assert np.isfinite(ts.load(mutant, limits=Limits(max_side=2000)).grey).all()
        except ts.TextureScaleError:
            refused += 1
    assert refused
    assert (capfd.readouterr().err, caplog.text) == ("", "")


def test_the_host_programs_settings_are_left_alone(caplog):
    broken_exif = pillow_file(GREY, "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\xff\xff")
    ts.load(broken_exif)
    before = (list(warnings.filters), Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES)
    with ThreadPoolExecutor(4) as threads:
        assert len(list(threads.map(ts.load, [broken_exif] * 40))) == 40
    assert before == (warnings.filters, Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES)
    logging.getLogger("tifffile").warning("the host's own use")
    assert "the host's own use" in caplog.text
