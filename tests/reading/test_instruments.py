"""Pixel sizes and information bars, from the tags that instruments add to a TIFF."""

import numpy as np
import pytest
import tifffile

import texture_scale as ts
from tests.image_files import tiff_file
from texture_scale.reading.pixels import PIXEL_SIZE_SOURCES


def tvips():
    first, second = (np.zeros((), getattr(tifffile.TIFF, f"TVIPS_HEADER_V{v}")) for v in (1, 2))
    first["Version"], second["Magic"] = 2, 0xAAAAAAAA
    second["PixelSizeX"] = second["PixelSizeY"] = 20
    second["ImageSizeX"], second["ImageSizeY"] = 512, 540
    return 37706, first.tobytes() + second.tobytes()


def zeiss(shown):
    lines = ["0", "0", "0", "1e-008", "DP_IMAGE_STORE", "Store resolution = 512 * 540"]
    lines += ["AP_IMAGE_PIXEL_SIZE", f"Image Pixel Size = {shown} nm"]
    return 34118, "\r\n".join(lines).encode()


FEI = (
    b"[Scan]\r\nPixelWidth=2e-008\r\nPixelHeight=2e-008\r\n[Image]\r\nResolutionX=512\r\n"
    b"ResolutionY=500\r\n[PrivateFei]\r\nDatabarHeight=40\r\n"
)
PHENOM = (
    b'<FeiImage><databarHeight>40</databarHeight><pixelWidth unit="nm">20</pixelWidth>'
    b"<cropHint><right>512</right><bottom>500</bottom></cropHint></FeiImage>"
)
HITACHI = "[SemImageFile]\r\nDataSize=512x500\r\nPixelSize=20.00\r\n".encode("utf-16-le")
JEOL = b"$CM_FULL_SIZE 512 500\r\n$$SM_MICRON_BAR 50\r\n$$SM_MICRON_MARKER 1um\r\n"
TESCAN = b"\2\0[MAIN]\nImageStripSize=40\nPixelSizeX=20.000e-9\nPixelSizeY=20.000e-9\n"
SIGHTX = (
    "<TemReporter><Eos><EosMode>eosTEM</EosMode></Eos><ImageFormingSystem><ModeString>{}"
    "</ModeString><SelectorValue>500</SelectorValue></ImageFormingSystem></TemReporter>"
)


def load(code, value, shape=(540, 512)):
    options = {"resolution": (1000, 1000), "resolutionunit": "centimeter", "metadata": None}
    if code == 270:
        options["description"] = value
    else:
        options["extratags"] = [(code, 7, len(value), value)]
    return ts.load(tiff_file(np.zeros(shape, "u1"), **options))


@pytest.mark.parametrize(
    ("tag", "source", "bar"),
    [
        ((34682, FEI), "fei", True),
        ((34683, PHENOM), "fei", True),
        (zeiss(20), "zeiss", False),
        ((50431, TESCAN), "tescan", True),
        ((40092, HITACHI), "hitachi", True),
        ((270, JEOL), "jeol", True),
        ((270, SIGHTX.format("MAG")), "jeol", False),
        (tvips(), "tvips", False),
        ((270, "Aperio Image Library\n512x540|AppMag = 20|MPP = 0.02"), "aperio", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_makers_tags(tag, source, bar):
    picture = load(*tag)
    assert (picture.pixel_size_um, picture.pixel_size_source) == (0.02, source)
    assert source in PIXEL_SIZE_SOURCES
    assert picture.stated_bars == (ts.Region(0, 500, 512, 40),) * bar
    assert picture.scan_dpi is None


@pytest.mark.parametrize("tag", [(34682, FEI), zeiss(20), tvips()], ids=["fei", "zeiss", "tvips"])
def test_tags_that_outlived_an_edit(tag):
    assert load(*tag, shape=(270, 256)).pixel_size_um == 0.04
    without_bar = load(*tag, shape=(500, 512))
    assert (without_bar.pixel_size_um, without_bar.stated_bars) == (0.02, ())
    assert load(*tag, shape=(300, 400)).pixel_size_um is None


@pytest.mark.parametrize(
    "tag", [zeiss(35), (270, SIGHTX.format("DIFF")), (34682, b"[Scan]\r\nPixelWidth=0\r\n")]
)
def test_no_size_sooner_than_a_doubtful_one(tag):
    assert load(*tag).pixel_size_um is None
