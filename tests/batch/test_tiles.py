"""`--tile`, on a small slide: glass, with fine cells on the left and coarse ones on the right."""

import numpy as np
import pytest
from PIL import Image

import texture_scale as ts
from tests.batches import rows_of, sample, write
from tests.image_files import pillow_file, tiff_file
from texture_scale.experiments import measure
from texture_scale.tables import csv_text
from texture_scale_app.batch import work


@pytest.fixture
def slide(tmp_path):
    pixels = np.random.default_rng(0).normal(238, 1.5, (768, 1024)).astype(np.uint8)
    pixels[256:, :256] = np.vstack([sample(0, 12), sample(1, 12)])
    pixels[256:512, 768:] = sample(2, 30)
    write(tmp_path, {"slide.tif": tiff_file(pixels, tile=(128, 128), compression="zlib")})
    return pixels


def test_each_tile_of_specimen_gets_a_row_and_a_colour(cli, tmp_path, slide):
    line = "analyse slide.tif --tile 256 -o rows.csv --overlays out --report report.html"
    assert "3 measured, 9 empty tiles skipped" in cli(line).stderr
    rows = rows_of(first := (tmp_path / "rows.csv").read_bytes())
    places = [(int(row["tile_x_px"]), int(row["tile_y_px"])) for row in rows]
    assert places == [(0, 256), (768, 256), (0, 512)]
    expected = ts.analyse(slide[256:512, 768:]).element_size_px
    assert float(rows[1]["element_size_px"]) == pytest.approx(expected, rel=1e-5)
    library = measure("slide.tif", tile=256)
    assert rows == rows_of(csv_text(list(library[0]), library))

    picture = np.asarray(
        Image.open("out/slide.tif.analyse.png").resize((4, 3), Image.Resampling.BOX)
    )
    (_, _, glass, _), (fine, _, _, coarse), _ = picture.astype(int)
    assert (np.ptp(glass) < 3, fine[2] > fine[1], coarse[1] > coarse[2]) == (True, True, True)
    assert (tmp_path / "report.html").read_text().count("<img") == 1

    assert "3 of them kept" in cli(line).stderr
    assert (tmp_path / "rows.csv").read_bytes() == first


def test_tiles_stay_whole_within_a_region_and_a_mask():
    wide = np.tile(sample(0), (2, 4))
    rows = measure(wide, "estimate", tile=256, region="10,20,600,270")
    assert [(r["tile_x_px"], r["tile_y_px"]) for r in rows] == [(10, 20), (266, 20), (354, 20)]
    mask = np.zeros_like(wide)
    mask[256:, 512:768] = 1
    [row] = measure(wide, "estimate", tile=256, mask=mask)
    assert (row["tile_x_px"], row["tile_y_px"], row["error"]) == (512, 256, None)


def test_a_long_file_is_opened_once_however_many_tasks_it_makes(cli, tmp_path, monkeypatch):
    frames = [Image.fromarray(sample(seed)) for seed in range(20)]
    write(tmp_path, {"a.png": pillow_file(np.full((1280, 1280), 200, np.uint8))})
    frames[0].save("movie.gif", save_all=True, append_images=frames[1:])
    opened, open_image = [], work.open_image
    monkeypatch.setattr(work, "open_image", lambda path: opened.append(path) or open_image(path))
    assert "20 measured" in cli("estimate movie.gif --format csv").stderr
    assert "25 empty" in cli("estimate a.png --tile 256").stderr
    assert len(opened) == 4  # Each once to count its parts, and once to measure them.
