"""Every measuring route takes the library's options, and measures the same area."""

import numpy as np
import pytest

import texture_scale as ts
from tests.service.samples import encode, error_of, micrograph, photo, picture_in
from texture_scale import synthetic

ROUTES = {"/estimate": ts.estimate, "/analyse": ts.analyse, "/map": ts.scale_map}


def two_colours():
    """Fine cells in red, and coarse ones in blue."""
    red, blue = (synthetic.cells((320, 400), px).clip(0, 1) for px in (10, 40))
    return encode(np.uint8(255 * np.dstack([red, 0 * red, blue])))


@pytest.mark.parametrize("path", ROUTES)
def test_options_reach_the_library(server, path):
    mask = np.full((320, 400), 255, np.uint8)
    mask[:90, :120] = 0
    options = {"region": "10,20,380,290", "colour": "blue", "method": "simplified"}
    files = {"image": two_colours(), "mask": encode(mask)}
    answer = server.client.post(path, files=files, data=options | {"overlay": True}).json()
    expected = ROUTES[path](two_colours(), mask=mask, **options)
    assert answer["window_px"] == pytest.approx(expected.window_px, rel=1e-4)
    assert answer["window_px"] != pytest.approx(ts.estimate(two_colours()).window_px, rel=0.02)
    assert (answer["colour"], answer["method"]) == ("blue", "simplified")
    assert answer["specimen_region"] == {"x": 10, "y": 20, "size": 290, "width": 380, "height": 290}
    red, green, _ = np.asarray(picture_in(answer["overlay"])).mean(axis=(0, 1))
    assert path == "/map" or red > 2 * green


def test_a_bar_is_left_out_and_named_unless_all_is_asked_for(server):
    found, everything = (
        server.post("/estimate", micrograph(), specimen=specimen, describe=True).json()
        for specimen in ("auto", "all")
    )
    assert found["specimen_region"]["height"] == pytest.approx(480, abs=4)
    said = {line["name"]: line["value"] for line in found["description"]["statements"]}
    assert said["Left out"] == "information bar"
    assert (everything["specimen_region"]["height"], everything["excluded"]) == (544, [])
    assert everything["description"]["whole_picture"] is None


def test_an_outline_is_the_mask_that_it_encloses(server):
    mask = np.zeros((320, 320), np.uint8)
    mask[10:301, 20:311] = 1
    mask[10:100, 20:120] = 0
    outline = "120,10,310,10,310,300,20,300,20,100,120,100"
    drawn = server.post("/estimate", photo(), outline=outline).json()
    assert drawn["jnd"] == pytest.approx(ts.estimate(photo(), mask=mask).jnd, abs=1e-4)
    both = server.client.post(
        "/estimate", files={"image": photo(), "mask": encode(mask)}, data={"outline": outline}
    )
    assert "not both" in error_of(both, 422)["message"]


def test_precision_and_length_range_reach_the_analysis(server):
    options = {"precision": "2%", "length_range": "5um,20um", "pixel_size": "0.5um"}
    answer = server.post("/analyse", photo(), **options).json()
    assert (answer["precision"], answer["length_range_px"]) == (0.02, [10, 40])


@pytest.mark.parametrize(
    ("path", "fields", "advice"),
    [
        ("/estimate", {"colour": "pink"}, "luma"),
        ("/map", {"specimen": "some"}, "auto"),
        ("/estimate", {"mask": "mask.png"}, "mask=@"),
        ("/estimate", {"outline": "0,0,10,10"}, "three corners"),
        ("/estimate", {"outline": "0,0,10,10,400,0"}, "320×320"),
        ("/estimate", {"outline": "0,0,10,10,99999999999999999999,0"}, "whole numbers"),
        ("/analyse", {"precision": "high"}, "5%"),
        ("/analyse", {"length_range": "5um,20um"}, "pixel size"),
    ],
)
def test_a_bad_option_is_told_what_to_do(server, path, fields, advice):
    assert advice in error_of(server.post(path, photo(), **fields), 422)["message"]


def test_fields_that_a_form_leaves_empty_count_as_not_given(server):
    files = {"image": ("a.png", photo()), "mask": ("", b"")}
    answer = server.client.post("/estimate", files=files, data={"page": "", "region": ""})
    assert answer.status_code == 200
