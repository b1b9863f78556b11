"""What `estimate`, `analyse` and `map` print and write."""

import json
import os

import numpy as np
import pandas as pd
import pytest
import tifffile
from click.testing import CliRunner
from PIL import Image

import texture_scale as ts
from tests.batches import pngs, rows_of, sample, stack, write
from tests.image_files import pillow_file
from texture_scale.estimators.model import stock_model
from texture_scale_app.batch import runner
from texture_scale_app.batch.summary import Summary
from texture_scale_app.batch.workers import Workers
from texture_scale_app.cli import main


class InProcess(Workers):
    """Spares each test the start of a pool, which test_processes.py covers."""

    def map(self, work, items, known=lambda _: None):
        return ((item, known(item) or work(item)) for item in items)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(runner, "Workers", InProcess)
    write(tmp_path, pngs(3, "exp/fine/img{}.png", 12) | pngs(3, "exp/coarse/img{}.png", 40))

    def call(line, status=0):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return call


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
    assert "300 px square at 10,20" in cli(line).stdout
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
        ("mix/z.czi", "unsupported_format"),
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


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("exp --output mine.csv", "already exists"),
        ("exp --report mine.csv", "already exists"),
        ("exp --sheet mine.csv --output mine.csv --overwrite", "is an input"),
        ("exp --report exp/fine/img0.png --overwrite", "is an input"),
        ("a.png a.png.estimate.png --overlays . --overwrite", "is an input"),
        ("exp --output x.csv --report x.csv", "same file"),
        ("exp --output x.csv --pixel-size 0.65", "no unit"),
        ("exp --output x.csv --region 1,2", "three whole numbers"),
    ],
)
def test_a_refused_run_changes_nothing(cli, tmp_path, line, words):
    write(tmp_path, dict.fromkeys(("a.png", "a.png.estimate.png"), pillow_file(sample(0))))
    write(tmp_path, {"mine.csv": b"file,group\nfine/img0.png,a\n"})

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    assert words in cli(f"estimate {line}", status=1).stderr
    assert contents() == before


@pytest.mark.parametrize("output", ["rows.csv", "rows.json"])
def test_a_second_run_measures_only_what_is_new_changed_or_failed(cli, tmp_path, output):
    write(tmp_path, {"exp/bad.png": b""})
    line = f"estimate exp --output {output} --report report.html --overlays out"
    cli(line, status=1)
    write(tmp_path, pngs(2, "exp/fine/img{}.png", 30) | pngs(1, "exp/bad.png") | {"exp/s": stack()})
    (tmp_path / "out/coarse/img1.png.estimate.png").unlink()
    assert "13 measured, 3 of them kept" in cli(line).stderr
    resumed = [(tmp_path / name).read_bytes() for name in (output, "report.html")]
    assert "kept" not in cli(f"{line} --overwrite").stderr
    assert resumed == [(tmp_path / name).read_bytes() for name in (output, "report.html")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("estimate exp --method simplified", "--method was robust, and is now simplified"),
        ("estimate exp --pixel-size 1um", "--pixel-size was not set"),
        ("analyse exp", "the command was estimate"),
        ("estimate exp/fine", "not in this run"),
    ],
)
def test_resuming_refuses_to_mix_settings_or_lose_rows(cli, tmp_path, line, words):
    cli("estimate exp --output rows.csv")
    before = (tmp_path / "rows.csv").read_bytes()
    assert words in cli(f"{line} --output rows.csv", status=1).stderr
    assert (tmp_path / "rows.csv").read_bytes() == before


def test_an_edited_output_is_not_replaced(cli, tmp_path):
    cli("estimate exp --output rows.csv")
    with (tmp_path / "rows.csv").open("a") as file:
        file.write("my notes")
    assert "edited" in cli("estimate exp --output rows.csv", status=1).stderr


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


def test_means_are_by_channel_and_count_a_stack_once():
    summary = Summary("estimate")
    for file, channel, jnd in [*[("a", "1", j) for j in (0, 1, 2)], ("b", "1", 3), ("b", "2", 9)]:
        summary.add(
            {"file": file, "group": "g", "channel": channel, "jnd": jnd, "window_px": 2**jnd}
        )
    summary.add({"file": "c", "group": "g", "error": "bad"})
    (first, second), (window, _) = summary.means().values()
    assert (first.values, first.mean, second.mean, second.interval) == ([1, 3], 2, 9, None)
    # Student's t with one degree of freedom, and a standard error of 1.
    assert first.interval == pytest.approx((2 - 12.7062, 2 + 12.7062), abs=1e-3)
    assert window.mean == pytest.approx(4)
