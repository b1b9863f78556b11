"""Microscope makers' formats give their planes, their pixels and their calibration."""

import csv
import io
import subprocess
import sys
import zlib

import imagecodecs
import numpy as np
import pytest
import zarr

import texture_scale as ts
from tests.image_files import dim, texture
from tests.instrument_files import (
    MAKERS,
    czi_file,
    czi_stack,
    gatan_file,
    lif_file,
    lsm_file,
    mrc_file,
    nd2_file,
    one,
    write_ome_zarr,
    zarr_files,
    zipped,
)
from tests.needs import need_data
from texture_scale.errors import UnreadableImage, UnsupportedFormat
from texture_scale.reading import Limits, open_image
from texture_scale.reading.formats import HEAD_BYTES, readable_format
from texture_scale.reading.pixels import PIXEL_SIZE_SOURCES

GREY = texture()
TZC = np.stack([np.roll(dim(GREY), 9 * i, axis=1) for i in range(12)]).reshape(2, 3, 2, 256, 288)
COLOUR = np.dstack([GREY, texture("dots"), texture("weave")])


def planes_and_pixels(image):
    with open_image(image) as opened:
        return [(p, opened.load(p.page, Limits(min_side=1))) for p in opened.planes]


@pytest.mark.parametrize("form", MAKERS)
def test_one_plane(form, tmp_path):
    (path := tmp_path / "no extension").write_bytes(data := MAKERS[form](GREY))
    assert readable_format(data[:HEAD_BYTES])
    for image in (data, path, file := io.BytesIO(data)):
        picture = ts.load(image)
        np.testing.assert_array_equal(picture.grey, dim(GREY))
        assert picture.pixel_size_um == pytest.approx(0.5)
        assert picture.pixel_size_source in PIXEL_SIZE_SOURCES
    assert not file.closed


@pytest.mark.parametrize(
    ("save", "names"),
    [
        *((save, ["DAPI", "GFP"]) for save in (czi_stack, nd2_file, lif_file)),
        (lambda tzc: zipped(zarr_files(tzc, chunks=(1, 1, 1, 256, 288))), ["DAPI", "GFP"]),
        (lsm_file, ["1", "2"]),
    ],
)
def test_each_plane_has_its_channel_time_and_depth(save, names):
    found = planes_and_pixels(save(TZC))
    assert len(found) == 12
    for plane, picture in found:
        t, z = plane.t - 1, plane.z - 1
        np.testing.assert_array_equal(picture.grey, TZC[t, z, names.index(plane.channel)])
        assert (plane.time_s, plane.depth_um, picture.pixel_size_um) == (30 * t, 2 * z, 0.5)


def test_a_plane_that_is_too_small_to_measure_still_has_its_pixel_size():
    with open_image(mrc_file(dim(GREY)[:16, :16])) as image:
        assert (image.size(), image.pixel().width_um) == ((16, 16), 0.5)


def test_three_lsm_channels_are_not_blended():
    found = planes_and_pixels(lsm_file(one(np.moveaxis(COLOUR, 2, 0))[0]))
    np.testing.assert_array_equal(np.dstack([picture.grey for _, picture in found]), COLOUR)


def test_stacks_of_electron_micrographs():
    frames = TZC[0, :, 0]
    for data, place in ((mrc_file(frames), (None, 4)), (gatan_file(frames), (60, None))):
        plane, picture = planes_and_pixels(data)[2]
        np.testing.assert_array_equal(picture.grey, frames[2])
        assert (plane.time_s, plane.depth_um) == place


@pytest.mark.parametrize(
    "save",
    [
        lambda: czi_file([(COLOUR, {})]),
        lambda: czi_file([(COLOUR, {})], 4),
        lambda: nd2_file(one(COLOUR)),
    ],
)
def test_colour_cameras_keep_red_as_red(save):
    np.testing.assert_array_equal(ts.load(save()).rgb, COLOUR)


def test_what_a_mosaic_leaves_uncovered_is_missing():
    picture = ts.load(czi_file([(GREY, {"M": 0}), (GREY, {"X": 288, "Y": 100, "M": 1})]))
    assert picture.missing.sum() == 2 * 100 * 288
    np.testing.assert_array_equal(picture.grey[100:, 288:], GREY)


def test_nikon_positions_are_series_and_frames_never_taken_are_not_planes():
    found = planes_and_pixels(nd2_file(TZC, taken=4, positions=True))
    assert [plane.series for plane, _ in found] == ["well 0"] * 6 + ["well 1"] * 2
    np.testing.assert_array_equal(found[-1][1].grey, TZC[1, 0, 1])


def test_imod_says_when_bytes_are_unsigned():
    data = bytearray(mrc_file(GREY.view(np.int8)))
    data[152:156] = b"IMOD"
    np.testing.assert_array_equal(ts.load(data).grey, GREY)


@pytest.mark.parametrize(
    "save",
    [
        lambda: nd2_file(one(GREY), calibrated=False),
        lambda: mrc_file(dim(GREY), 1),
        lambda: mrc_file(dim(GREY), 0),
        lambda: gatan_file(dim(GREY), steps=[(0.1, "1/nm")] * 2),
        lambda: gatan_file(dim(GREY), steps=[(0.1, "nm"), (0.25, "eV")]),
    ],
)
def test_no_size_sooner_than_a_doubtful_one(save):
    assert ts.load(save()).pixel_size_um is None


def test_a_plate_in_a_folder_has_a_series_for_each_field(tmp_path):
    plate = zarr.create_group(tmp_path, zarr_format=2)
    plate.attrs["plate"] = {"wells": [{"path": "A/1"}, {"path": "B/2"}]}
    for t, name in enumerate(("A/1", "B/2")):
        well = plate.create_group(name, attributes={"well": {"images": [{"path": "0"}]}})
        write_ome_zarr(well.create_group("0"), one(TZC[t, 0, 0]))
    assert [plane.series for plane in ts.list_planes(tmp_path)] == ["A/1/0", "B/2/0"]
    np.testing.assert_array_equal(ts.load(str(tmp_path), 2).grey, TZC[1, 0, 0])


def zarr_with(old, new):
    files = zarr_files(one(GREY), 2, compressors={"id": "zlib"})
    return zipped({name: data.replace(old, new) for name, data in files.items()})


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda: czi_file([(GREY, {})], 100), "CZI file has compression number 100"),
        (lambda: nd2_file(one(GREY), compression=1), "lossy"),
        (lambda: lif_file(one(GREY), '<Reference File="other.lif"/>'), "in other files"),
        (lambda: mrc_file(GREY.astype("c8")), "complex"),
        (lambda: gatan_file(GREY.astype("c8")), "Fourier"),
        (lambda: gatan_file(dim(GREY)[0]), "spectrum"),
        (lambda: zarr_with(b'"zlib"', b'"bz2"'), r"codec \(bz2\)"),
        (lambda: zarr_with(b"multiscales", b"other"), "no OME metadata"),
        (lambda: zipped({"a.png": b""}), "archive"),
    ],
)
def test_a_variant_that_cannot_be_read_is_named(save, words):
    with pytest.raises(UnsupportedFormat, match=words):
        ts.load(save())


@pytest.mark.parametrize("codec", ["zlib", "gzip", "zstd", "blosc"])
def test_a_zarr_chunk_may_not_unpack_to_more_than_its_size(codec):
    files = zarr_files(one(GREY), 2, compressors={"id": codec})
    np.testing.assert_array_equal(ts.load(zipped(files)).grey, GREY)
    files["0/0.0.0.0.0"] = getattr(imagecodecs, f"{codec}_encode")(bytes(1 << 20))
    with pytest.raises(UnreadableImage) as refusal:
        ts.load(zipped(files))
    assert "larger than its header says" in str(refusal.value.__cause__)


def test_an_nd2_frame_may_not_unpack_to_more_than_its_size():
    data, frame = nd2_file(one(GREY), compression=0), zlib.compress(GREY.tobytes())
    with pytest.raises(UnreadableImage):
        ts.load(data.replace(frame, zlib.compress(bytes(1 << 20)).ljust(len(frame))))


def test_readers_are_imported_only_for_their_format_and_leave_no_filter():
    code = (
        "import logging, sys, numpy, texture_scale as ts\n"
        "ts.load(numpy.eye(256))\n"
        "readers = 'czifile nd2 liffile mrcfile zarr nionswift_plugin tifffile pillow_heif'\n"
        "assert not set(readers.split()) & set(sys.modules)\n"
        "assert not logging.getLogger('tifffile').filters\n"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def reference_planes(path):
    """Every plane, by each reader's own way of reading a whole file."""
    import czifile
    import liffile
    import mrcfile
    import nd2
    import tifffile
    from nionswift_plugin.DM_IO import dm3_image_utils

    def scenes():
        with czifile.CziFile(path) as czi:
            return [czi.asarray(max_workers=1)[..., 0]]

    def project():
        with liffile.LifFile(path) as lif:
            return [image.asarray() for image in lif.images]

    def positions():
        array = tifffile.imread(path)
        return [array.swapaxes(0, 1) if array.ndim == 4 else array]

    arrays = {
        ".czi": scenes,
        ".lif": project,
        ".tif": positions,
        ".nd2": lambda: [nd2.imread(path)],
        ".mrc": lambda: [mrcfile.read(path)],
        ".dm3": lambda: [dm3_image_utils.load_image(io.BytesIO(path.read_bytes())).data],
    }[path.suffix]()
    return [plane for array in arrays for plane in array.reshape(-1, *array.shape[-2:])]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_real_instruments_files():
    folder = need_data("instruments")
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        found = planes_and_pixels(folder / row["file"])
        assert len(found) == int(row["planes"]), row
        expected = float(row["pixel_size_um"]) if row["pixel_size_um"] else None
        for (_, picture), plane in zip(found, reference_planes(folder / row["file"]), strict=True):
            assert picture.pixel_size_um == (expected and pytest.approx(expected, rel=1e-4)), row
            np.testing.assert_array_equal(picture.grey, plane, str(row))
