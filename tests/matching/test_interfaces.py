"""The commands and the route give the library's scores."""

import json
from contextlib import chdir

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import texture_scale as ts
from tests.batches import rows_of, stack, write
from tests.image_files import pillow_file, texture
from tests.matching.samples import BLANK, FILES, QUERY
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR
from texture_scale_app.cli import main


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, FILES | {"query.png": QUERY})
    return tmp_path


def run(folder, *arguments):
    with chdir(folder):
        return CliRunner().invoke(main, [*map(str, arguments), "-j", "1"], catch_exceptions=False)


def similar(folder, *options):
    return run(folder, "similar", "query.png", ".", *options)


def test_similar_writes_a_ranking_a_matrix_and_a_sheet(folder):
    options = ("-o", "out/rank.csv", "--matrix", "out/all.csv", "--contact-sheet", "sheet.png")
    assert similar(folder, *options).exit_code == 0
    scores = {name: ts.similarity(QUERY, content) for name, content in FILES.items()}
    rows = rows_of(ranking := (folder / "out/rank.csv").read_bytes())
    assert [float(row["similarity"]) for row in rows] == sorted(scores.values(), reverse=True)
    assert (rows[0]["rank"], rows[0]["file"], rows[0]["verdict"]) == ("1", "cells.png", "close")
    assert "'=weave.png" in [row["file"] for row in rows]

    matrix = {row["file"]: row for row in rows_of((folder / "out/all.csv").read_bytes())}
    assert len(matrix) == 4
    pair = ts.similarity(FILES["cells.png"], FILES["more/dots.png"])
    assert float(matrix["cells.png"]["more/dots.png"]) == pair
    with Image.open(folder / "sheet.png") as sheet:
        assert sheet.width > 4 * 256

    assert "already exists" in similar(folder, *options).stderr
    assert "is an input" in similar(folder, "--contact-sheet", "cells.png", "--overwrite").stderr
    assert (folder / "cells.png").read_bytes() == FILES["cells.png"]
    # The sheet is in the folder now, and must not become a candidate.
    assert similar(folder, *options, "--overwrite").exit_code == 0
    assert (folder / "out/rank.csv").read_bytes() == ranking


def test_similar_ranks_every_plane_and_reports_what_it_cannot_read(folder):
    write(folder, {"blank.png": BLANK, "broken.jpg": b"no", "stack.tif": stack(1)})
    done = similar(folder, "--format", "json", "--descriptor", "sdocs")
    assert done.exit_code == 1
    *ranked, blank, broken = json.loads(done.stdout)
    assert {(row["file"], row["page"]) for row in ranked} >= {("stack.tif", 1), ("stack.tif", 2)}
    assert ranked[0]["similarity"] == ts.similarity(
        QUERY, folder / ranked[0]["file"], "sdocs", page_b=ranked[0]["page"]
    )
    assert (blank["error"]["code"], broken["file"]) == ("no_contours", "broken.jpg")

    table = similar(folder, "--top", 1, "--page", 2).stdout
    assert "blank.png was not compared: The image has no contours" in table
    assert "dots.png" not in table
    assert "--query-page" in run(folder, "similar", "stack.tif", ".").stderr


def test_evaluation_agrees_with_judgements_that_follow_the_scores_and_not_with_others(tmp_path):
    sizes = range(8, 32, 2)
    write(tmp_path, {f"{px}.png": pillow_file(texture("cells", element_px=px)) for px in sizes})
    apart = np.abs(np.subtract.outer(*[np.log(sizes)] * 2))
    for name, values in (("right.csv", apart), ("wrong.csv", -apart + np.diag([-9] * 12))):
        np.savetxt(
            tmp_path / name, values, delimiter=",", header=",".join(map(str, sizes)), comments=""
        )
    trials = "alike_a,alike_b,unlike_a,unlike_b\n8,10,8,30\n28,30,10,28\n20,22,8,22\n8,30,28,30\n"
    (tmp_path / "pairs.csv").write_text(trials)

    def report(matrix):
        options = ("--matrix", matrix, "--distances", "--pairs", "pairs.csv", "--format", "json")
        return json.loads(run(tmp_path, "evaluate-similarity", ".", *options).stdout)

    right, wrong = report("right.csv"), report("wrong.csv")
    assert (right["descriptor"], right["images"]) == (DEFAULT_DESCRIPTOR, 12)
    assert (right["trials"], right["pair_agreement"], right["g_20"]) == (4, 0.75, None)
    assert min(right["g_10"], right["matrix_agreement"]) > 0.85
    assert wrong["matrix_agreement"] == pytest.approx(1 - right["matrix_agreement"])
    assert wrong["g_10"] < 0.6


def post(server, a, b, **fields):
    return server.client.post("/similarity", files={"a": ("a", a), "b": ("b", b)}, data=fields)


def test_the_route_answers_as_the_library(server):
    assert post(server, QUERY, QUERY).json() == {
        "similarity": 1,
        "verdict": "close",
        "descriptor": DEFAULT_DESCRIPTOR,
        "basis": "pixels",
        "warnings": [],
        "excluded": [],
    }
    fields = {
        "descriptor": "sdocs-36-7",
        "page_b": 2,
        "region_a": "9,0,256",
        "pixel_size_a": "0.4um",
    }
    answer = post(server, QUERY, stack(1), **fields).json()
    assert answer["similarity"] == ts.similarity(QUERY, stack(1), **fields)
    assert answer["basis"] == "physical"


@pytest.mark.parametrize(
    ("b", "fields", "code", "message"),
    [
        (BLANK, {}, "no_contours", "Image b: The image has no contours"),
        (stack(1), {}, "page_required", "Image b: "),
        (QUERY, {"region_a": "900,0,256"}, "invalid_region", "Image a: "),
        (QUERY, {"descriptor": "best"}, "unknown_descriptor", "There is no descriptor"),
    ],
    ids=["blank", "stack", "region", "descriptor"],
)
def test_the_route_says_which_image_is_at_fault(server, b, fields, code, message):
    answer = post(server, QUERY, b, **fields)
    assert (answer.status_code, answer.json()["error"]["code"]) == (422, code)
    assert answer.json()["error"]["message"].startswith(message)


def test_a_mask_and_a_colour_reach_the_library_from_the_route_and_the_command(server, tmp_path):
    stains = pillow_file(np.dstack([texture(name) for name in ("weave", "cells", "dots")]))
    inside = np.full(texture().shape, 255, np.uint8)
    inside[:90, :90] = 0
    mask = pillow_file(inside)
    expected = ts.similarity(QUERY, stains, mask_b=mask, colour="green")
    assert ts.similarity(QUERY, stains, mask_b=mask) < expected < 1

    files = {"a": QUERY, "b": stains, "mask_b": mask}
    answer = server.client.post("/similarity", files=files, data={"colour": "green"})
    assert answer.json()["similarity"] == expected
    write(tmp_path, {"query.png": stains, "cells.png": QUERY, "mask.png": mask})
    done = similar(tmp_path, "--query-mask", "mask.png", "--colour", "green", "--format", "json")
    assert [(row["file"], row["similarity"]) for row in json.loads(done.stdout)] == [
        ("cells.png", expected)
    ]


def test_a_border_is_left_out_and_named_unless_every_pixel_is_asked_for(server, tmp_path):
    framed = pillow_file(np.pad(texture("cells"), 20))
    found = post(server, QUERY, framed).json()
    assert found["similarity"] > 0.95
    assert {(part["image"], part["kind"]) for part in found["excluded"]} == {("b", "border")}
    whole = post(server, QUERY, framed, specimen="all").json()
    assert whole["excluded"] == [] and whole["similarity"] < 0.9
    write(tmp_path, {"query.png": QUERY, "framed.png": framed})
    assert "framed.png: left out its border." in similar(tmp_path).stdout
