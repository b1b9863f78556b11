import io
import json

import numpy as np
import pytest
import tifffile
from PIL import Image

import texture_scale as ts
from tests.service.samples import encode, error_of, photo, picture_in, two_channels


def as_json(result):
    return json.loads(json.dumps(result.to_dict()))


@pytest.mark.parametrize("method", ["robust", "simplified", "complete"])
def test_service_library_and_command_line_agree(server, tmp_path, method):
    path = tmp_path / "photo.jpg"
    path.write_bytes(photo((700, 900), format="JPEG"))
    expected = ts.estimate(path, method, region="30,20,650", pixel_size="2um")
    options = {"method": method, "region": "30,20,650", "pixel_size": "2um"}
    served = server.post("/estimate", path.read_bytes(), **options).json()
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    (printed,) = json.loads(server.run("estimate", path, "--format", "json", *flags).stdout)
    assert set(served) == {*as_json(expected), "estimate_id"}
    for answer in (served, printed):
        assert answer["model_version"] == expected.model_version
        assert answer["jnd"] == pytest.approx(expected.jnd, abs=1e-4)
        assert answer["window_um"] == pytest.approx(expected.window_um, rel=1e-4)


def test_picture_is_grey_with_a_red_square_of_the_window(server):
    answer = server.post("/estimate", photo(), overlay=True).json()
    alone = server.post("/estimate", photo(), format="png")
    assert alone.headers["content-type"] == "image/png"
    pixels = np.asarray(Image.open(io.BytesIO(alone.content)).convert("RGB"))
    assert (pixels == np.asarray(picture_in(answer["overlay"]).convert("RGB"))).all()
    coloured = pixels[..., 0] != pixels[..., 1]
    assert pixels.shape == (640, 640, 3)
    assert (pixels[coloured] == (255, 0, 0)).all()
    for extent in np.nonzero(coloured):
        assert np.ptp(extent) + 1 == round(answer["window_px_640"])


def test_explanation_has_a_falling_curve_and_a_label_map(server):
    explanation = server.post("/estimate", photo(), explain=True).json()["explanation"]
    assert (np.diff(explanation["curve_log_variance"]) < 0).all()
    assert set(np.unique(picture_in(explanation["bif_map"]))) <= set(range(7))
    assert picture_in(explanation["frame"]).size == (640, 640)


def test_options_count_in_the_query_string_too(server):
    assert server.post("/estimate?method=simplified", photo()).json()["method"] == "simplified"
    assert error_of(server.post("/estimate?page=x", photo()), 422)["code"] == "invalid_request"


@pytest.mark.parametrize(
    ("content", "fields", "status", "code", "advice"),
    [
        (lambda: photo(255), {}, 422, "image_too_small", "256"),
        (lambda: photo((256, 4001)), {}, 422, "image_too_large", "downscale=true"),
        (lambda: b"%PDF-1.7 and so on", {}, 415, "unsupported_format", "PDF"),
        (lambda: b"", {}, 422, "unreadable_image", "empty"),
        (lambda: encode(np.full((300, 300), 9, np.uint8)), {}, 422, "blank_image", "texture"),
        (photo, {"region": "0,0,100"}, 422, "invalid_region", "256"),
        (photo, {"region": "100,0,300"}, 422, "invalid_region", "320×320"),
        (photo, {"region": "left"}, 422, "invalid_region", "x,y,size"),
        (photo, {"method": "best"}, 422, "unknown_method", "robust"),
        (photo, {"pixel_size": "0.5"}, 422, "invalid_pixel_size", "unit"),
        (photo, {"pixelsize": "1um"}, 422, "invalid_request", "pixelsize"),
    ],
)
def test_bad_input_is_told_what_to_do(server, content, fields, status, code, advice):
    error = error_of(server.post("/estimate", content(), **fields), status)
    assert error["code"] == code
    assert advice in error["message"]


def test_other_mistakes_have_the_same_shape(server):
    assert error_of(server.client.get("/nowhere"), 404)["code"] == "not_found"
    assert error_of(server.client.get("/estimate"), 405)["code"] == "method_not_allowed"
    assert "image" in error_of(server.client.post("/estimate"), 422)["message"]
    named = server.client.post("/estimate", data={"image": "photo.jpg"})
    assert "@photo.jpg" in error_of(named, 422)["message"]
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    error_of(server.client.post("/estimate", content=b"garbage", headers=headers), 400)


def test_downscale_admits_a_wide_image_and_answers_in_its_pixels(server):
    answer = server.post("/estimate", photo((800, 4096), format="JPEG"), downscale=True).json()
    assert answer["region"] == {"x": 1648, "y": 0, "size": 800, "width": 800, "height": 800}
    assert answer["window_px"] == pytest.approx(answer["window_px_640"] * 800 / 640)


def test_a_stack_lists_its_planes_and_takes_a_page(server):
    stack = two_channels()
    error = error_of(server.post("/estimate", stack), 422)
    assert [plane["page"] for plane in error["planes"]] == [1, 2]
    fine, coarse = (server.post("/estimate", stack, page=page).json() for page in (1, 2))
    assert fine["jnd"] < coarse["jnd"]
    assert (fine["pixel_size_um"], fine["pixel_size_source"]) == (0.5, "imagej")
    preview = server.post("/preview", stack, page=2).json()
    assert picture_in(preview["picture"]).size == (600, 400)


def test_structure_and_map_are_the_library_s(server):
    image = photo((400, 500), "weave")
    structure = server.post("/analyse", image, overlay=True).json()
    assert structure["repeat_px"] == pytest.approx(ts.analyse(image).repeat_px, rel=1e-4)
    assert picture_in(structure["overlay"]).size == (640, 512)
    expected = ts.scale_map(image).jnd
    assert np.array(server.post("/map", image).json()["jnd"], float) == pytest.approx(
        expected, abs=0.011, nan_ok=True
    )
    values = tifffile.imread(io.BytesIO(server.post("/map", image, format="tiff").content))
    assert values == pytest.approx(expected, abs=1e-3, nan_ok=True)
