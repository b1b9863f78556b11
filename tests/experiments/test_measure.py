"""`measure`, on files, folders and arrays."""

import csv
import io

import cv2
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import texture_scale as ts
from tests.batches import pngs, sample, stack, write
from tests.image_files import pillow_file, tiff_file
from tests.needs import need_data
from texture_scale.experiments import measure, summarise
from texture_scale.experiments.rows import columns


def test_a_folder_becomes_a_data_frame(tmp_path):
    write(tmp_path, pngs(2, "a/{}.png") | {"b/s.tif": stack(1), "b/bad.png": b"x", "b/n.txt": b""})
    table = pd.DataFrame(measure(tmp_path, pixel_size="2um"))
    assert list(table) == columns("analyse")
    assert list(table.group) == [str(tmp_path / name) for name in "aabbb"]
    assert list(table.error_code.notna()) == [False, False, True, False, False]
    assert list(table.channel[3:]) == ["DAPI", "GFP"]
    expected = ts.analyse(tmp_path / "a/0.png", pixel_size="2um")
    assert table.element_size_um[0] == pytest.approx(expected.element_size_um, rel=1e-5)


def test_images_in_memory_are_numbered_and_can_be_grouped():
    grey, file = sample(0), pillow_file(sample(0))
    forms = [grey, file, io.BytesIO(file), Image.fromarray(grey), ts.load(grey)]
    rows = measure({"forms": forms, "movie": np.stack([grey] * 5)}, "estimate")
    assert [(row["file"], row["group"], row["page"]) for row in rows[4:7]] == [
        ("<image 5>", "forms", 1),
        ("<image 6>", "movie", 1),
        ("<image 6>", "movie", 2),
    ]
    assert [row["jnd"] for row in rows] == pytest.approx([ts.estimate(grey).jnd] * 10, rel=1e-5)


def test_a_failed_row_keeps_its_place_and_pixel_size():
    metadata = {"axes": "YX", "PhysicalSizeX": 0.25}
    [row] = measure(tiff_file(sample(0)[:20, :20], ome=True, metadata=metadata))
    assert (row["error_code"], row["page"], row["pixel_size_um"]) == ("image_too_small", 1, 0.25)


def test_planes_carry_their_time_and_depth():
    metadata = {"axes": "TZYX", "finterval": 2.5, "spacing": 4.0, "unit": "um"}
    movie = tiff_file(np.array([[sample(0)] * 2] * 2), imagej=True, metadata=metadata)
    rows = measure(movie, "estimate")
    assert [(row["time_s"], row["depth_um"]) for row in rows] == [
        (0, 0),
        (0, 4),
        (2.5, 0),
        (2.5, 4),
    ]
    assert {"window.time.svg", "window.depth.svg"} < set(summarise(rows).figures)


@pytest.mark.parametrize(
    "options",
    [{"pixel_size": "2"}, {"colour": "pink"}, {"command": "size"}, {"precision": 9}, {"tile": 5}],
)
def test_a_bad_option_raises(options):
    with pytest.raises(ts.TextureScaleError):
        measure(sample(0), **options)


def test_crops_of_one_texture_are_not_compared_by_window():
    wide = np.tile(sample(0), (3, 3))
    crops = {f"{n}": [wide[i : i + n, i : i + n] for i in (0, 40, 90)] for n in (256, 512)}
    summary = summarise(measure(crops, "estimate", pixel_size="1um"), "256")
    assert summary.sentences[0].startswith("Window is not compared between 512 and 256: it grows")


@pytest.fixture(scope="module")
def corneas():
    """The five with the smallest cells and the five with the largest, and their rows."""
    folder = need_data("sized")
    with (folder / "truth.csv").open() as file:
        truth = [row for row in csv.DictReader(file) if row["family"] == "cornea"]
    truth.sort(key=lambda row: float(row["element_size_px"]))
    paths = [folder / row["file"] for row in truth]
    return paths[:5] + paths[-5:], measure({"small": paths[:5], "large": paths[-5:]})


def test_corneas_with_larger_cells_differ_from_those_with_smaller(corneas):
    summary = summarise(corneas[1], "small")
    large = summary.rows[1]
    assert (large["measure"], large["p"] < 0.001) == ("element_size", True)
    assert large["ratio"] == pytest.approx(1.11, abs=0.015)
    assert not any("sharpness" in note for note in summary.notes)


def test_blur_is_noticed_and_is_not_taken_for_size(corneas):
    paths, rows = corneas
    blurred = [cv2.GaussianBlur(np.asarray(Image.open(path)), (0, 0), 1) for path in paths]
    summary = summarise(
        [row | {"group": "sharp"} for row in rows] + measure({"blurred": blurred}), "sharp"
    )
    assert summary.rows[1]["ratio"] == pytest.approx(1, abs=0.01)
    assert "differ in sharpness" in summary.notes[0]
