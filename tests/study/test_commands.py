import io
import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import tifffile
from PIL import Image

import texture_scale as ts
from tests.server import Server
from tests.study.running import make_study, rows_of, study_command, write_images
from texture_scale import synthetic
from texture_scale.estimators.model import stock_model
from texture_scale_app.settings import read_settings
from texture_scale_app.storage import studies
from texture_scale_app.storage.database import Database
from texture_scale_app.storage.serving import announced
from texture_scale_app.studies import creation

PAIRS = "larger,smaller\n" + "brick,wool\nwool,sand\nbrick,sand\n" * 8 + "sand,wool\nwool,brick\n"


@pytest.fixture
def lab(tmp_path):
    """Settings and a database, with no service running."""
    return Server(tmp_path)


@pytest.fixture
def fit_pairs(lab, tmp_path):
    def run(content, *options):
        file = tmp_path / "pairs.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return study_command(lab, "fit-pairs", file, "--bootstraps", 20, *options)

    return run


def test_fit_pairs_prints_the_same_scales_in_each_format(fit_pairs, lab):
    found = json.loads(fit_pairs(PAIRS, "--format", "json").stdout)
    assert list(found["scales"]) == ["brick", "wool", "sand"]
    assert 0 < found["lapse"] < 0.15 and all(s["sd"] > 0 for s in found["scales"].values())
    brick = found["scales"]["brick"]["jnd"]
    row = rows_of(fit_pairs(PAIRS, "--format", "csv").stdout)[0]
    assert (row["image"], row["design"], float(row["jnd"])) == ("brick", "pairs", round(brick, 4))
    assert fit_pairs(PAIRS).stdout.splitlines()[1].split()[:2] == ["brick", f"{brick:.2f}"]
    assert not lab.database.exists()


def test_a_spreadsheet_gives_the_same_fit_as_a_clean_file(fit_pairs):
    sheet = "Pilot\n\n" + PAIRS.replace("larger", "Larger").replace(",", "; ") + ";\n"
    assert fit_pairs(sheet.replace("\n", "\r\n").encode("utf-16")).stdout == fit_pairs(PAIRS).stdout


def test_known_windows_convert_the_scales_to_pixels(fit_pairs, tmp_path):
    (tmp_path / "known.csv").write_text("image,window_px_640\nwool,90\n")
    output = fit_pairs(PAIRS, "--windows", tmp_path / "known.csv", "--format", "json").stdout
    brick, wool, sand = (scale["window_px_640"] for scale in json.loads(output)["scales"].values())
    assert brick > wool > sand and wool == pytest.approx(90)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("left,right\na,b\n", "larger, smaller"),
        ("larger,smaller\na,b\nb,b\n", "Line 3: b is compared with itself"),
        ("larger,smaller\nD1,D2\nD2,d1\n", "Line 3: 'd1' is nearly the same name as 'D1'"),
        ("larger,smaller\nD1,D2\nD2.,D1\n", "Line 3: 'D2.' is nearly the same name as 'D2'"),
        ("larger,smaller\na,b\nc,d\n", "disconnected"),
    ],
)
def test_fit_pairs_names_what_is_wrong(fit_pairs, content, message):
    result = fit_pairs(content)
    assert result.exit_code == 1 and message in result.stderr


def test_every_format_becomes_the_same_grey_frame(lab, tmp_path):
    grey = (synthetic.cells((400, 500)) * 255).astype(np.uint8)
    (tmp_path / "in/deep").mkdir(parents=True)
    Image.fromarray(grey).convert("RGB").save(tmp_path / "in/colour.png")
    tifffile.imwrite(tmp_path / "in/deep/dim.tif", grey.astype(np.uint16) * 3 + 100)
    (tmp_path / "in/notes.txt").write_text("not an image")
    database = Database(lab.database)
    study = studies.by_id(database, make_study(lab, tmp_path / "in", "pairs").number)
    images = [studies.image(database, study, number) for number in range(study.images)]
    assert [image.name for image in images] == ["colour.png", "deep/dim.tif"]
    first, second = (np.asarray(Image.open(io.BytesIO(image.frame)), int) for image in images)
    assert first.shape == (640, 640) and np.ptp(second) == 255
    assert np.abs(first - second).max() <= 1


def test_unusable_images_are_all_named_and_stop_the_study_unless_skipped(lab, tmp_path):
    folder = write_images(tmp_path / "in", (20, 40))
    (folder / "broken.png").write_bytes(b"")
    Image.new("L", (300, 300)).save(folder / "blank.png")
    refused = study_command(lab, "create", folder, "--design", "window")
    assert refused.exit_code == 1 and not lab.database.exists()
    assert "broken.png: " in refused.stderr and "blank.png: " in refused.stderr
    made = make_study(lab, folder, "window", "--skip-unusable")
    listed = study_command(lab, "list").stdout.splitlines()[1].split()
    assert listed == ["1", "in", "window", "2", "0", "0", "0", made.url]


@pytest.mark.parametrize(
    ("elements_px", "options", "message"),
    [
        ((), ["window"], "0 usable images"),
        ((20,), ["pairs"], "needs 2"),
        ((20,), ["blind", "--trials", 2], "at most 1"),
    ],
)
def test_a_study_that_could_not_work_is_not_made(lab, tmp_path, elements_px, options, message):
    folder = write_images(tmp_path / "in", elements_px)
    result = study_command(lab, "create", folder, "--design", *options)
    assert result.exit_code == 1 and message in result.stderr


def test_a_stack_needs_a_page_and_the_results_remember_it(server, tmp_path):
    planes = np.stack([synthetic.cells(320, element_px) for element_px in (10, 60)])
    tifffile.imwrite(tmp_path / "stack.tif", planes, photometric="minisblack")
    refused = study_command(server, "create", tmp_path, "--design", "window")
    assert refused.exit_code == 1 and "page" in refused.stderr
    study = make_study(server, tmp_path, "window", "--page", 2)
    server.client.put(f"{study.join()}/1", json={"x": 0, "y": 0, "size": 90, "response_ms": 1})
    (row,) = study.table("results")
    assert row["page"] == "2"
    assert float(row["estimate_px_640"]) == pytest.approx(
        ts.estimate(planes[1]).window_px_640, 1e-4
    )


def test_a_blind_window_is_never_cut_off_by_the_frame(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(creation, "estimate", lambda *_, **__: SimpleNamespace(window_px_640=321))
    folder = write_images(tmp_path / "in", (20,))
    assert "would not fit" in study_command(lab, "create", folder, "--design", "blind").stderr
    make_study(lab, folder, "window")


def test_export_writes_a_new_file_and_never_over_an_old_one(lab, tmp_path):
    assert "no database" in study_command(lab, "export", 1).stderr
    make_study(lab, write_images(tmp_path / "in", (20,)), "blind")
    assert "no study 2" in study_command(lab, "export", 2).stderr
    target = tmp_path / "out.csv"
    assert study_command(lab, "export", 1, "--output", target).exit_code == 0
    assert study_command(lab, "export", 1, "--table", "answers", "--output", target).exit_code == 1
    assert [row["factor"] for row in rows_of(target.read_text("utf-8"))] == ["0.5", "1.0", "2.0"]


def test_fit_pairs_skips_the_answers_that_a_study_left_out(fit_pairs):
    marked = PAIRS.replace("smaller", "smaller,left_out") + "sand,brick,too few answers\n" * 5
    assert fit_pairs(marked).stdout == fit_pairs(PAIRS).stdout


def test_a_study_takes_the_model_and_port_that_serve_was_given(lab, tmp_path):
    stock = stock_model("robust")
    model = replace(stock, head=replace(stock.head, intercept=stock.head.intercept - 1))
    model.save(tmp_path / "lab.json")
    folder = write_images(tmp_path / "in", (20,))
    with announced(read_settings(database=lab.database, port=8123, model=tmp_path / "lab.json")):
        made = make_study(lab, folder, "blind")
        other = study_command(lab, "create", folder, "--design", "blind", "--method", "simplified")
    assert made.url.startswith("http://127.0.0.1:8123/")
    assert stock_model("simplified").version in other.stdout
    database = Database(lab.database)
    study = studies.by_id(database, made.number)
    assert study.model_version == model.version
    expected = ts.estimate(folder / "secret-20.png", model=model).window_px_640
    assert studies.estimates(database, study) == {"secret-20.png": expected}


def test_the_chosen_region_and_colour_are_shown_and_recorded(lab, tmp_path):
    planes = [synthetic.cells(400, element_px) for element_px in (10, 20, 50)]
    rgb = (np.dstack(planes) * 255).astype(np.uint8)
    Image.fromarray(rgb).save(tmp_path / "stains.png")
    make_study(lab, tmp_path, "window", "--region", "20,30,300", "--colour", "blue")
    database = Database(lab.database)
    study = studies.by_id(database, 1)
    assert study.shown == studies.Shown(region="20,30,300", colour="blue")
    shown = np.asarray(
        Image.open(io.BytesIO(studies.image(database, study, 0).frame)).resize((300, 300))
    )
    assert np.corrcoef(shown.ravel(), rgb[30:330, 20:320, 2].ravel())[0, 1] > 0.99
