"""What `estimate`, `analyse` and `map` print and write."""

import html
import json
import os

import numpy as np
import pandas as pd
import pytest
import tifffile
from PIL import Image

import texture_scale as ts
from tests.batches import rows_of, sample, stack, write
from tests.image_files import pillow_file
from texture_scale.estimators.model import stock_model
from texture_scale.experiments import measure, summarise
from texture_scale.experiments.discovery import find_images
from texture_scale.tables import csv_text
from texture_scale_app.batch import runner
from texture_scale_app.batch.workers import Workers


def test_one_image_is_described_in_words_without_a_pool(cli, monkeypatch):
    monkeypatch.setattr(runner, "Workers", Workers)
    monkeypatch.setattr(Workers, "_submit", None)
    printed = cli("estimate exp/fine/img0.png --pixel-size 2um").output
    expected = ts.estimate("exp/fine/img0.png")
    assert f"µm ({expected.window_px:.0f} px)" in printed
    assert f"{expected.jnd:.2f} jnd" in printed
    assert "Feature length" in printed


@pytest.mark.parametrize(
    ("command", "function"),
    [("estimate", "estimate"), ("analyse", "analyse"), ("map", "scale_map")],
)
def test_every_format_carries_the_librarys_result(cli, tmp_path, command, function):
    write(tmp_path, {"a.png": pillow_file(np.tile(sample(0), (2, 2)))})
    expected = getattr(ts, function)("a.png", region="10,20,300", pixel_size=2.0).to_dict()
    line = f"{command} a.png --region 10,20,300 --pixel-size 2um"
    [record] = json.loads(cli(f"{line} --format json").stdout)
    assert record.items() >= json.loads(json.dumps(expected | {"file": "a.png"})).items()
    [row] = rows_of(cli(f"{line} --format csv").stdout)
    assert float(row["window_um"]) == pytest.approx(expected["window_um"], rel=1e-5)
    assert (row["region_y_px"], row["model_version"]) == ("20", stock_model("robust").version)
    assert "300×300 px at 10,20" in cli(line).stdout
    table = cli(f"{command} exp --overlays out --report report.html").stdout
    assert "exp/coarse/img2.png" in table
    assert "95% confidence" in table
    assert Image.open(f"out/fine/img0.png.{command}.png").convert("RGB").width >= 256
    assert (tmp_path / "report.html").read_text().count("<img") == 6


def test_a_model_file_is_used(cli):
    stock_model("simplified").save("lab.json")
    [record] = json.loads(cli("estimate exp/fine/img0.png --model lab.json --format json").stdout)
    assert record["jnd"] == ts.estimate("exp/fine/img0.png", "simplified").jnd


def test_bad_files_are_rows_and_other_files_are_counted(cli, tmp_path):
    image = pillow_file(sample(0))
    hidden = {"mix/.DS_Store": b"", "mix/._a.png": b"x", "mix/.git/a.png": image}
    others = {"mix/notes.txt": b"notes", "mix/Thumbs.db": b"\xd0\xcf\x11\xe0"}
    images = {"mix/2.PNG": image[:500], "mix/10.png": image, "mix/scan": image}
    write(tmp_path, hidden | others | images | {"mix/z.czi": b"ZISRAWFILE"})
    (tmp_path / "mix/loop").symlink_to(tmp_path / "mix")
    result = cli("estimate mix mix/10.png gone.png --format csv", status=1)
    assert [(row["file"], row["error_code"]) for row in rows_of(result.stdout)] == [
        ("mix/2.PNG", "unreadable_image"),
        ("mix/10.png", ""),
        ("mix/scan", ""),
        ("mix/z.czi", "unreadable_image"),
        ("gone.png", "unreadable_image"),
    ]
    assert "2 measured, 3 failed, 5 hidden or other files skipped" in result.stderr


def test_every_plane_is_a_row_with_its_own_pictures(cli, tmp_path):
    write(tmp_path, {"s.tif": stack()})
    rows = rows_of(cli("estimate s.tif --format csv --overlays out").stdout)
    assert [(r["page"], r["channel"], r["z"]) for r in rows][-3:] == [
        ("4", "GFP", "2"),
        ("5", "DAPI", "3"),
        ("6", "GFP", "3"),
    ]
    assert float(rows[5]["jnd"]) == pytest.approx(ts.estimate("s.tif", page=6).jnd, rel=1e-5)
    assert len(list(tmp_path.glob("out/s.tif.estimate.p?.png"))) == 6
    assert rows_of(cli("estimate s.tif --page 6 --format csv").stdout) == rows[5:]
    assert "no page 7" in cli("estimate s.tif --page 7", status=1).output


def test_a_map_is_saved_as_a_float_tiff(cli):
    cli("map exp/fine/img0.png --tiffs maps")
    saved = tifffile.imread("maps/img0.png.map.tif")
    np.testing.assert_array_equal(saved, ts.scale_map("exp/fine/img0.png").jnd)


def test_odd_names_stay_text_in_pandas_the_report_and_the_terminal(cli, tmp_path):
    names = ["=1+1.png", 'é,"<script>".png', "\x1b[2J.png", os.fsdecode(b"\xe9.png")]
    write(tmp_path / "odd", dict.fromkeys(names, pillow_file(sample(0))))
    os.chdir("odd")
    cli("estimate . --output ../rows.csv --report ../report.html")
    table = pd.read_csv("../rows.csv")
    assert {"'=1+1.png", names[1]} < set(table.file)
    assert table.jnd.dtype == float
    assert "<script" not in (tmp_path / "report.html").read_text()
    assert "\x1b" not in cli("estimate .").stdout


def test_pictures_never_clash_and_are_never_taken_for_samples(cli, tmp_path):
    write(tmp_path, {"exp/fine/img0.jpg": pillow_file(sample(0), "JPEG")})
    first = cli("estimate exp --overlays exp --format csv").stdout
    assert len(list(tmp_path.rglob("*.estimate.png"))) == 7
    assert "already exists" in cli("estimate exp --overlays exp", status=1).stderr
    assert cli("estimate exp --overlays exp --format csv --overwrite").stdout == first


def test_a_sheet_sets_sizes_and_groups_and_a_correction_is_picked_up(cli, tmp_path):
    for size in ("0,65", "1,3"):
        sheet = f"File;Pixel size (µm);Group\r\nfine\\img1;{size};Kälte\r\n"
        write(tmp_path, {"sheet.csv": sheet.encode("cp1252")})
        result = cli("estimate exp/fine --sheet sheet.csv --pixel-size 2um --output rows.csv")
        rows = rows_of((tmp_path / "rows.csv").read_bytes())
        assert [(row["group"], row["pixel_size_um"]) for row in rows] == [
            ("exp/fine", "2"),
            ("Kälte", size.replace(",", ".")),
            ("exp/fine", "2"),
        ]
        assert "not in the sheet: 2" in result.stderr


def test_element_size_leads_and_small_images_are_analysed(cli, tmp_path):
    write(tmp_path, {"small.png": pillow_file(sample(0, 12)[:96, :96])})
    heading, first, *_ = cli("analyse exp/fine small.png --pixel-size 1um").stdout.splitlines()
    assert heading.split()[2:4] == ["Element", "size"]
    assert f"{ts.analyse('exp/fine/img0.png').element_size_px:.1f} µm" in first
    assert "for ±5%" in first
    [row] = rows_of(cli("analyse small.png --format csv").stdout)
    assert (float(row["element_size_px"]), row["window_px"]) == (pytest.approx(12, rel=0.2), "")
    assert "at least 256" in cli("estimate small.png", status=1).stdout


@pytest.mark.parametrize("command", ["estimate", "analyse", "map"])
def test_every_option_reaches_the_library(cli, tmp_path, command):
    wide = np.tile(sample(0), (2, 2))
    colours, mask = np.dstack([wide, wide.T, wide[::-1]]), np.zeros_like(wide)
    mask[40:400, 30:420] = 255
    write(tmp_path, {"a.png": pillow_file(colours), "mask.png": pillow_file(mask)})
    options = {"region": "10,20,480,400", "mask": "mask.png", "specimen": "all", "colour": "green"}
    options |= {"method": "simplified"}
    if command == "analyse":
        options |= {"precision": "2%", "length_range": "8,40"}
    typed = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
    [record] = json.loads(cli(f"{command} a.png {typed} --format json").stdout)
    expected = getattr(ts, command.replace("map", "scale_map"))("a.png", **options).to_dict()
    assert record.items() >= json.loads(json.dumps(expected)).items()
    assert (record["method"], record["colour"]) == ("simplified", "green")


def test_groups_are_compared_and_the_library_agrees(cli, tmp_path):
    outputs = "-o rows.csv --summary summary.csv --figures figures --report report.html"
    said = " ".join(cli(f"analyse exp --pixel-size 2um --control fine/ {outputs}").stderr.split())
    rows = measure("exp", pixel_size="2um")
    summary = summarise(rows, control="fine")
    assert (tmp_path / "rows.csv").read_bytes().decode("utf-8-sig") == csv_text(list(rows[0]), rows)
    assert rows_of((tmp_path / "summary.csv").read_bytes()) == rows_of(
        csv_text(list(summary.rows[0]), summary.rows)
    )
    control, coarse = summary.rows[:2]
    assert (control["measure"], control["ratio"]) == ("element_size", None)
    assert (coarse["ratio"], coarse["p"] < 0.001) == (pytest.approx(40 / 12, rel=0.1), True)
    assert (tmp_path / "figures/element_size.svg").read_text() == summary.figures[
        "element_size.svg"
    ]
    assert summary.sentences[0] in said
    report = html.unescape((tmp_path / "report.html").read_text())
    assert summary.sentences[0] in report
    assert summary.methods in report

    # Another question of the same rows needs no more measuring.
    again = "analyse exp --pixel-size 2um --control coarse -o rows.csv --report report.html"
    assert "6 of them kept" in cli(f"{again} --summary summary.json").stderr
    assert json.loads((tmp_path / "summary.json").read_text()) == summarise(rows, "coarse").rows


def test_an_ome_zarr_folder_is_one_file(cli, tmp_path):
    write(tmp_path, {"z/a.zarr/.zgroup": b"{}", "z/a.zarr/0/0.png": b"", "z/b.lsm": b""})
    assert find_images(["z"]).files == ["z/a.zarr", "z/b.lsm"]
    assert find_images(["z/a.zarr"]).files == ["z/a.zarr"]
