"""Files that are easily misread in silence."""

import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

import texture_scale as ts
from tests.image_files import dim, pillow_file, rgb, texture, tiff_file, with_tags
from texture_scale.errors import PageRequired
from texture_scale.reading import open_image

GREY = texture()
STACK = np.stack([np.roll(dim(GREY), 9 * i, axis=1) for i in range(6)])
COLOUR = np.dstack([GREY, texture("dots"), texture("weave")])


def ome_xml(*images):
    return (
        '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2015-01">'
        + "".join(
            f'<Image Name="run"><StageLabel Name="{name}"/><Pixels DimensionOrder="XYCZT" '
            f'Type="uint16" SizeX="288" SizeY="256" SizeC="1" SizeZ="1" SizeT="{times}" '
            f'PhysicalSizeX="0.5">{content}</Pixels></Image>'
            for name, times, content in images
        )
        + "</OME>"
    )


def micromanager_position(name, pages, file):
    content = "".join(
        f'<TiffData FirstT="{t}" IFD="{page}"><UUID FileName="{file}">urn:uuid:{file}</UUID>'
        f'</TiffData><Plane TheT="{t}" DeltaT="{5000 * t + 250}" DeltaTUnit="ms"/>'
        for t, page in enumerate(pages)
    )
    return name, len(pages), content


def described(array, xml, **options):
    return tiff_file(array, description=xml, metadata=None, photometric="minisblack", **options)


def test_micromanager_positions_that_alternate_in_one_file():
    fields = (micromanager_position("AB"[p], range(p, 6, 2), "run.ome.tif") for p in (0, 1))
    with open_image(described(STACK, ome_xml(*fields))) as image:
        assert [(p.series, p.t, p.time_s) for p in image.planes] == [
            (name, t + 1, 5 * t + 0.25) for name in "AB" for t in range(3)
        ]
        for page, stored in enumerate([0, 2, 4, 1, 3, 5], 1):
            np.testing.assert_array_equal(image.load(page).grey, STACK[stored])


def test_micromanager_positions_in_a_file_each():
    xml = ome_xml(*(micromanager_position(name, range(3), f"{name}.tif") for name in "AB"))
    data = described(STACK[:3], xml, extratags=[(51123, "s", 0, '{"FileName": "B.tif"}')])
    assert [(p.t, p.time_s) for p in ts.list_planes(data)] == [(1, 0.25), (2, 5.25), (3, 10.25)]


def test_one_page_that_claims_many_frames():
    data = described(STACK[0], ome_xml(("A", 320, '<TiffData PlaneCount="320"/>')))
    np.testing.assert_array_equal(ts.load(data).grey, STACK[0])


@pytest.mark.parametrize(("per_cm", "um"), [(10_000 / 0.65, pytest.approx(0.65)), (10_000, None)])
def test_imagejs_micrometres_with_a_resolution_in_centimetres(per_cm, um):
    options = {"resolution": (per_cm, per_cm), "resolutionunit": "centimeter"}
    data = described(GREY, "ImageJ=1.49h\nunit=um\n", **options)
    assert ts.load(data).pixel_size_um == um


def test_times_and_depths_of_imagej_and_ome_stacks():
    imagej = {"unit": "nm", "spacing": 500, "finterval": 2, "tunit": "min"}
    ome = {"PhysicalSizeZ": 0.5, "TimeIncrement": 120}
    for kind, metadata in (("imagej", imagej), ("ome", ome)):
        options = {kind: True, "photometric": "minisblack", "metadata": metadata | {"axes": "TZYX"}}
        last = ts.list_planes(tiff_file(STACK.reshape(2, 3, 256, 288), **options))[-1]
        assert (last.time_s, last.depth_um) == (120, 1)


@pytest.mark.parametrize("count", [3, 4])
def test_slices_that_tifffile_tagged_as_colours(count):
    data = tiff_file(STACK[:count], photometric="rgb", planarconfig="separate")
    with pytest.raises(PageRequired, match=f"{count} planes.*colours on the last axis"):
        ts.load(data)
    np.testing.assert_array_equal(ts.load(data, count).grey, STACK[count - 1])


def test_named_axes_settle_whether_slices_are_colours():
    def saved(metadata):
        planar = np.moveaxis(COLOUR, 2, 0)
        return tiff_file(planar, photometric="rgb", planarconfig="separate", metadata=metadata)

    assert [plane.z for plane in ts.list_planes(saved({"axes": "ZYX"}))] == [1, 2, 3]
    for metadata in ({"axes": "SYX"}, None):
        np.testing.assert_array_equal(ts.load(saved(metadata)).rgb, COLOUR)


@pytest.mark.parametrize("save", [np.asarray, tiff_file])
def test_two_channels_on_the_last_axis_are_not_grey_and_alpha(save):
    image = save(np.dstack(STACK[:2]))
    with pytest.raises(PageRequired, match="2 channels"):
        ts.load(image)
    np.testing.assert_array_equal(ts.load(image, 2).grey, STACK[1])


def with_palette(table, format):
    image = Image.fromarray(GREY)
    image.putpalette(np.uint8(table).tobytes())
    return pillow_file(image, format, optimize=False)


@pytest.mark.parametrize("format", ["TIFF", "PNG", "BMP", "GIF"])
def test_false_colour_and_contrast_tables_give_the_intensities(format):
    ramp = np.linspace(0, 1, 256)[:, None]
    jet = 255 * np.clip(1.5 - np.abs(4 * ramp - [3, 2, 1]), 0, 1)
    contrast = 255 * np.clip(4 * ramp - 0.5, 0, 1).repeat(3, axis=1)
    for table in (jet, contrast):
        np.testing.assert_array_equal(ts.load(with_palette(table, format)).grey, GREY)


def test_a_photographs_palette_gives_its_colours_even_when_sorted():
    wood = np.uint8(np.dstack([GREY] * 3) * [0.5, 0.35, 0.2] + COLOUR * 0.1 + 60)
    indexed = Image.fromarray(wood).quantize()
    lightness = np.reshape(indexed.getpalette(), (-1, 3)).sum(axis=1)
    indexed = indexed.remap_palette(np.argsort(lightness).tolist())
    np.testing.assert_array_equal(ts.load(pillow_file(indexed)).rgb, indexed.convert("RGB"))


def test_a_few_colours_among_padding_are_no_ramp():
    table = np.full((256, 3), [255, 0, 255])
    table[:16] = np.random.default_rng(0).integers(256, size=(16, 3))
    image = Image.fromarray(GREY // 16)
    image.putpalette(np.uint8(table).tobytes())
    np.testing.assert_array_equal(ts.load(pillow_file(image)).rgb, table[GREY // 16])


@pytest.mark.parametrize(
    ("dtype", "text"), [("i2", "-9999"), ("u2", "0"), ("f4", "-3.40282e+38"), ("f4", "-9999")]
)
def test_a_no_data_value_marks_missing_pixels(dtype, text):
    heights = dim(GREY).astype(dtype)
    heights[:100, :120] = np.finfo("f4").min if "e" in text else int(text)
    picture = ts.load(tiff_file(heights, extratags=[(42113, "s", 0, text)]))
    assert picture.missing.sum() == picture.missing[:100, :120].sum() == 12_000
    assert dim(GREY).min() <= picture.grey.min() <= picture.grey.max() <= dim(GREY).max()
    np.testing.assert_array_equal(picture.grey[100:], heights[100:])


@pytest.mark.parametrize("format", ["PNG", "JPEG", "BMP", "TIFF"])
def test_oblong_pixels_are_made_square_in_every_format_and_after_pillow_has_loaded(format):
    data = pillow_file(COLOUR, format, dpi=(600, 300), quality=95)
    reference = ts.load(tiff_file(COLOUR, resolution=(600, 300)))
    loaded = Image.open(io.BytesIO(data))
    loaded.load()
    for picture in map(ts.load, (data, loaded)):
        assert (picture.rgb.shape, picture.height, picture.scan_dpi) == ((512, 288, 3), 256, 600)
        assert np.abs(picture.grey - reference.grey).mean() < 2


def test_a_calibrated_tiff_keeps_its_pixel_after_pillow_has_loaded_it():
    for options in (
        {"imagej": True, "resolution": (2, 1), "metadata": {"unit": "um"}},
        {"ome": True, "metadata": {"PhysicalSizeX": 0.5, "PhysicalSizeY": 1}},
    ):
        loaded = Image.open(io.BytesIO(tiff_file(GREY, **options)))
        loaded.load()
        picture = ts.load(loaded)
        assert (picture.pixel_size_um, picture.grey.shape) == (0.5, (512, 288))


def test_only_a_scanners_dpi_is_offered():
    camera = Image.Exif()
    camera.get_ifd(0x8769)[0x829D] = 2.8
    assert ts.load(pillow_file(GREY, "JPEG", dpi=(300, 300))).scan_dpi == 300
    assert ts.load(pillow_file(GREY, "JPEG", dpi=(300, 300), exif=camera)).scan_dpi is None
    for dpi in (72, 96, 144, 271):
        assert ts.load(pillow_file(GREY, dpi=(dpi, dpi))).scan_dpi is None


def test_an_avif_is_cropped_as_it_says():
    whole = rgb(texture(width=400, height=320))
    # A 28-byte profile makes a box of the crop's size, which can then take its place.
    data = bytearray(pillow_file(whole, "AVIF", icc_profile=bytes(28), speed=10, quality=90))
    at, box, index = data.index(b"colrprof") - 4, data.index(b"ipco") + 4, 1
    while box < at:
        box, index = box + int.from_bytes(data[box : box + 4]), index + 1
    data[at + 4 : at + 40] = b"clap" + struct.pack(">8i", 300, 1, 256, 1, -20, 1, 16, 2)
    start = data.index(b"ipma") + 15
    kept = [number for number in data[start : start + data[start - 1]] if number & 127 != index]
    data[start : start + len(kept) + 1] = [*kept, 128 | index]
    assert np.abs(ts.load(data).grey - whole[40:296, 30:330, 0]).mean() < 2


@pytest.mark.parametrize("compression", ["zlib", "lzw", "zstd", "packbits"])
def test_a_last_strip_that_is_padded(compression):
    padded = tiff_file(texture(height=272), compression=compression, rowsperstrip=16, metadata=None)
    grey = ts.load(with_tags(padded, ImageLength=260)).grey
    np.testing.assert_array_equal(grey, texture(height=272)[:260])


def test_colour_is_kept_as_stored_and_only_where_there_is_any():
    assert ts.load(pillow_file(rgb(GREY))).rgb is None
    for colour in (COLOUR, dim(COLOUR)):
        kept = ts.load(tiff_file(colour, byteorder=">", extratags=[(274, "H", 1, 6)])).rgb
        np.testing.assert_array_equal(kept, np.rot90(colour, -1), strict=True)


def test_hidden_missing_and_hot_colours_are_mended_with_the_grey():
    alpha = np.full_like(GREY, 255)
    alpha[:, 200:] = 0
    other = np.where(alpha[..., None], COLOUR, ~COLOUR)
    first, second = (ts.load(np.dstack([colour, alpha])).rgb for colour in (COLOUR, other))
    np.testing.assert_array_equal(first, second)
    faulty = COLOUR / 255
    faulty[5, 5, 0], faulty[9, 9, 1] = np.nan, 1e4
    mended = ts.load(faulty).rgb
    assert mended.dtype == np.float32
    assert -1 < mended.min() < mended.max() < 2


def test_a_library_that_is_not_as_expected_is_not_blamed_on_the_file(monkeypatch):
    data = tiff_file(GREY)
    monkeypatch.delattr(tifffile.TiffPage, "is_dng")
    with pytest.raises(AttributeError, match="is_dng"):
        ts.load(data)
