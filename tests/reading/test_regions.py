"""Regions and thumbnails, of images of any size, and what is left in memory afterwards."""

import gc
import io
import tracemalloc
import zlib
from contextlib import suppress

import numpy as np
import pytest
import tifffile
from PIL import Image

import texture_scale as ts
from tests.image_files import LOSSLESS, LOSSY, dim, pillow_file, rgb, texture, tiff_file
from tests.instrument_files import MAKERS, czi_file, mrc_file, one, zarr_files, zipped
from texture_scale.errors import ImageTooLarge, InvalidRegion
from texture_scale.reading import Limits, open_image

GREY = texture(width=700, height=600)
REGION, SLICES = "130,70,300,260", np.s_[70:330, 130:430]
IN_PARTS = {
    "tiles": lambda: tiff_file(GREY, tile=(128, 96), compression="zstd"),
    "planar tiles": lambda: tiff_file(
        np.stack([GREY] * 3), tile=(64, 64), photometric="rgb", planarconfig="separate"
    ),
    "uncompressed": lambda: tiff_file(rgb(GREY)),
    "zarr": lambda: zipped(zarr_files(one(GREY))),
    "mrc": lambda: mrc_file(GREY.astype("i2")),
    "czi mosaic": lambda: czi_file([(GREY[:300], {"M": 0}), (GREY[300:], {"Y": 300, "M": 1})]),
    "array": lambda: GREY,
}
WHOLE = {"png": lambda: pillow_file(GREY), "strips": lambda: tiff_file(GREY, compression="lzw")}


@pytest.mark.parametrize("form", IN_PARTS | WHOLE)
def test_a_region_is_the_same_in_every_form_and_the_cap_applies_to_what_is_decoded(form):
    with open_image((IN_PARTS | WHOLE)[form]()) as image:
        assert (image.size(), image.reads_regions()) == ((700, 600), form in IN_PARTS)
        picture = image.load(limits=Limits(max_side=300), region=REGION)
        np.testing.assert_allclose(picture.grey, GREY[SLICES], atol=1e-3)
        assert (picture.origin, picture.width, picture.height) == ((130, 70), 700, 600)
        small = image.thumbnail(side=350)
        averaged = GREY.reshape(300, 2, 350, 2).mean((1, 3))
        np.testing.assert_allclose(
            small.grey, GREY[::2, ::2] if form == "zarr" else averaged, atol=0.51
        )
        cap = Limits(max_pixels=100_000)
        with pytest.raises(ImageTooLarge, match="700×600"):
            image.load(limits=cap, region=None if form in IN_PARTS else REGION)
        if form in IN_PARTS:
            assert image.load(limits=cap, region=REGION).grey.shape == (260, 300)


@pytest.mark.parametrize("code", range(1, 9))
@pytest.mark.parametrize("dtype", ["u1", "f8"])
def test_a_region_is_in_the_upright_images_pixels(code, dtype):
    colour = np.dstack([GREY, GREY // 2, GREY]).astype(dtype)
    data = tiff_file(colour, photometric="rgb", tile=(256, 256), extratags=[(274, "H", 1, code)])
    np.testing.assert_array_equal(ts.load(data, region=REGION).rgb, ts.load(data).rgb[SLICES])


@pytest.mark.parametrize("region", ["500,0,256", "0,-1,256", "0,0,100"])
def test_a_region_that_does_not_fit(region):
    with pytest.raises(InvalidRegion):
        ts.load(IN_PARTS["tiles"](), region=region)


def test_oblong_pixels_come_whole():
    picture = ts.load(tiff_file(GREY, resolution=(2, 1)), region=REGION)
    assert (picture.origin, picture.grey.shape) == (None, (1200, 700))


def test_a_region_of_a_slide_reads_only_its_tiles_and_a_thumbnail_only_its_level():
    class Counted(io.BytesIO):
        bytes_read = 0

        def read(self, size=-1):
            data = super().read(size)
            self.bytes_read += len(data)
            return data

    tile, file = GREY[:512, :512].copy(), Counted()
    packed = zlib.compress(tile.tobytes())
    # One row of tiles is stored, and the others are left out as empty.
    tiles = (packed if index // 80 == 40 else b"" for index in range(80 * 80))
    with tifffile.TiffWriter(file) as writer:
        layout = {"shape": (40_960, 40_960), "dtype": "u1", "tile": (512, 512), "subifds": 1}
        writer.write(tiles, compression="zlib", metadata=None, **layout)
        writer.write(np.tile(tile, (2, 2))[:640, :640], subfiletype=1, metadata=None)
    with open_image(file) as image:
        np.testing.assert_array_equal(image.load(region="20480,20480,512").grey, tile)
        assert not image.load(region="0,0,512").grey.any()
        assert image.thumbnail(side=320).grey.shape == (320, 320)
        with pytest.raises(ImageTooLarge, match="smaller region"):
            image.load()
    assert file.bytes_read < 1_000_000 < len(file.getvalue()) / 4


def test_an_animation_is_decoded_once_for_all_of_its_frames(monkeypatch):
    frames = [Image.fromarray(np.roll(GREY[:256, :256], i, axis=1)) for i in range(12)]
    data = pillow_file(frames[0], "GIF", save_all=True, append_images=frames[1:])
    decoders, make = [], Image._getdecoder
    monkeypatch.setattr(Image, "_getdecoder", lambda *a, **k: decoders.append(a) or make(*a, **k))
    with open_image(data) as image:
        for plane in image.planes:
            image.load(plane.page)
    assert len(decoders) == 12


def test_heavy_metadata_does_not_pile_up():
    data = tiff_file(GREY, description="a" * 4_000_000, metadata=None)
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(4):
            ts.load(data)
        assert tracemalloc.get_traced_memory()[0] < 6_000_000
    finally:
        tracemalloc.stop()
        gc.enable()


FORMS = LOSSLESS | LOSSY | MAKERS


@pytest.mark.parametrize("limits", [Limits(), Limits(max_side=300)], ids=["accepted", "refused"])
@pytest.mark.parametrize(
    "form",
    [
        *("tiff", "tiff ome", "tiff tiled", "png", "jpeg", "gif", "webp", "avif", "pgm"),
        *("czi", "nd2", "lif", "mrc", "dm4", "zarr 3, sharded"),
    ],
)
def test_an_upload_is_freed_without_waiting_for_the_garbage_collector(form, limits):
    data = FORMS[form](dim(GREY).astype("u1"))

    def upload():
        with suppress(ImageTooLarge):
            ts.load(bytes(bytearray(data)), limits=limits)

    upload()
    gc.disable()
    tracemalloc.start()
    try:
        upload()
        assert tracemalloc.get_traced_memory()[0] < 100_000 < len(data)
    finally:
        tracemalloc.stop()
        gc.enable()
