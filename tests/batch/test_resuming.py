"""No run destroys a row, an edit or another run's file, and none measures twice."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.batches import pngs, rows_of, sample, stack, write
from tests.image_files import pillow_file
from texture_scale_app.batch import work


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def interrupted(cli, monkeypatch):
    """Runs a line, and presses Ctrl-C when it comes to measure a file of `exp/fine`."""
    measure = work.measure

    def until_fine(task):
        if "/fine/" in task.source.path:
            raise KeyboardInterrupt
        return measure(task)

    def call(line):
        with monkeypatch.context() as patch:
            patch.setattr(work, "measure", until_fine)
            cli(line, status=130)

    return call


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
        ("exp --output x.csv --region 1,2", "whole numbers"),
        ("exp --output x.csv --control medium", "Choose the control from: exp/coarse, exp/fine"),
        ("exp --output x.csv --tile 100", "A tile cannot be 100 px"),
        ("exp --summary mine.csv", "already exists"),
        ("exp --figures .", "window.svg already exists"),
        ("exp --mask a.png --report a.png --overwrite", "is an input"),
        ("exp --output loop.csv", "leads back to itself"),
        ("exp --output mine.csv/rows.csv", "a file stands where a folder is needed"),
    ],
)
def test_a_refused_run_changes_nothing(cli, tmp_path, line, words):
    write(tmp_path, dict.fromkeys(("a.png", "a.png.estimate.png"), pillow_file(sample(0))))
    write(tmp_path, {"mine.csv": b"file,group\nfine/img0.png,a\n", "window.svg": b"mine"})
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    before = contents(tmp_path)
    assert words in cli(f"estimate {line}", status=1).stderr
    assert contents(tmp_path) == before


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
        ("estimate exp --colour red", "--colour was auto"),
        ("analyse exp", "the command was estimate"),
        ("estimate exp/fine", "not in this run"),
    ],
)
def test_resuming_refuses_to_mix_settings_or_lose_rows(cli, tmp_path, line, words):
    cli("estimate exp --output rows.csv")
    before = (tmp_path / "rows.csv").read_bytes()
    assert words in cli(f"{line} --output rows.csv", status=1).stderr
    assert (tmp_path / "rows.csv").read_bytes() == before


@pytest.mark.parametrize("edit", [lambda old: old + b"my notes", lambda old: old[:-9], bytes.upper])
@pytest.mark.parametrize("finished", [False, True])
def test_an_edited_output_is_kept_and_so_is_the_work(cli, interrupted, tmp_path, edit, finished):
    line, output = "estimate exp --output rows.csv", tmp_path / "rows.csv"
    (cli if finished else interrupted)(line)
    output.write_bytes(edited := edit(output.read_bytes()))
    assert "has been edited" in cli(line, status=1).stderr
    assert output.read_bytes() == edited
    output.rename("edited.csv")
    assert f"6 measured, {6 if finished else 3} of them kept" in cli(line).stderr


@pytest.mark.parametrize("name", ["report.html", "summary.csv"])
def test_a_document_that_was_edited_or_is_anothers_is_kept(cli, tmp_path, name):
    option = f"--{name.split('.')[0]} {name}"
    first = f"estimate exp/fine -o fine.csv {option}"
    cli(first)
    cli(f"estimate exp/coarse -o coarse.csv {option} --overwrite")
    theirs = (tmp_path / name).read_bytes()
    assert f"{name} has been edited or replaced" in cli(first, status=1).stderr
    assert (tmp_path / name).read_bytes() == theirs


def test_a_picture_that_was_drawn_on_is_kept(cli, tmp_path):
    line = "estimate exp/fine -o rows.csv --overlays out --figures out"
    cli(line)
    write(tmp_path, mine := dict.fromkeys(("out/img0.png.estimate.png", "out/window.svg"), b"mine"))
    write(tmp_path, pngs(1, "exp/fine/img{}.png", 30))
    for _ in range(2):
        assert "2 files could not be saved" in cli(line, status=1).stderr
    assert {name: (tmp_path / name).read_bytes() for name in mine} == mine


@pytest.mark.parametrize("given", ["exp/fine", "exp/fine/img0.png exp/fine/img1.png", "links"])
def test_good_rows_outlive_their_images(cli, tmp_path, given):
    (tmp_path / "links").mkdir()
    (tmp_path / "links/a.png").symlink_to(tmp_path / "exp/fine/img0.png")
    cli(line := f"estimate {given} -o rows.csv")
    before = (tmp_path / "rows.csv").read_bytes()
    shutil.move("exp", "archive")
    for _ in range(2):
        assert "Rename it" in cli(line, status=1).stderr
        assert (tmp_path / "rows.csv").read_bytes() == before
    shutil.move("archive", "exp")
    assert "kept" in cli(line).stderr


def test_an_interrupted_update_leaves_the_earlier_rows(cli, interrupted, tmp_path):
    cli(line := "estimate exp -o rows.csv")
    before = (tmp_path / "rows.csv").read_bytes()
    write(tmp_path, pngs(1, "exp/fine/img{}.png", 30))
    interrupted(line)
    assert (tmp_path / "rows.csv").read_bytes() == before
    assert "5 of them kept" in cli(line).stderr


def test_a_file_is_known_by_its_content(cli, tmp_path):
    fine, coarse = (pillow_file(sample(0, size), "BMP") for size in (12, 40))
    scales = []
    for files in ((fine, coarse), (coarse, fine)):
        write(tmp_path, dict(zip(("two/a.bmp", "two/b.bmp"), files, strict=True)))
        for path in tmp_path.glob("two/*"):
            os.utime(path, (1e9, 1e9))
        cli("estimate two -o rows.csv")
        scales.append([row["jnd"] for row in rows_of((tmp_path / "rows.csv").read_bytes())])
    assert scales[0] == scales[1][::-1] != scales[1]
    (tmp_path / "two/a.bmp").touch()
    assert "2 of them kept" in cli("estimate two -o rows.csv").stderr


def test_a_changed_mask_is_measured_again(cli, tmp_path):
    for columns, kept in ((256, False), (256, True), (250, False)):
        mask = sample(0) * 0
        mask[100:, :columns] = mask[:100] = 1
        write(tmp_path, {"mask.png": pillow_file(mask)})
        said = cli("analyse exp/fine/img0.png --mask mask.png -o rows.csv").stderr
        assert ("kept" in said) == kept


def test_an_overlay_that_cannot_be_written_costs_only_itself(cli, tmp_path):
    write(tmp_path, {"out/coarse": b"in the way"})
    said = cli(line := "estimate exp -o rows.csv --overlays out", status=1).stderr
    assert "a file stands where a folder is needed" in said
    assert "6 measured, 3 files could not be saved" in said
    assert len(rows_of((tmp_path / "rows.csv").read_bytes())) == 6
    (tmp_path / "out/coarse").unlink()
    assert "3 of them kept" in cli(line).stderr
    assert len(list(tmp_path.glob("out/*/*.png"))) == 6


def test_what_the_first_release_left_is_kept(cli, tmp_path):
    write(tmp_path, {"rows.csv": b"file,jnd\r\nexp/fine/img0.png,3\r\n"})
    with closing(sqlite3.connect(".rows.csv.resume")) as old:
        old.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
            CREATE TABLE done (file TEXT, first_page INTEGER, fingerprint TEXT, outcomes TEXT);
            INSERT INTO done VALUES ('"img0.png"', 1, '', '[]');"""
        )
    before = contents(tmp_path)
    assert "already exists" in cli("estimate exp -o rows.csv", status=1).stderr
    assert contents(tmp_path) == before
    cli("estimate exp/fine -o rows.csv --overwrite")
    with closing(sqlite3.connect(".rows.csv.resume")) as old:
        assert old.execute("SELECT count(*) FROM done").fetchone() == (1,)
