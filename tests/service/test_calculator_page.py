"""The calculator in a browser: measuring, and choosing what to measure."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import texture_scale as ts
from tests.browser import assert_accessible, drag, drop_files, drop_from_disk
from tests.server import Server
from tests.service.samples import encode, lab_model, micrograph, photo, two_channels
from texture_scale import synthetic
from texture_scale.units import format_length, format_pixels

PASTE = """async ([selector, text]) => {
    const clipboardData = new DataTransfer();
    const blob = await (await fetch("examples/bricks.jpg")).blob();
    clipboardData.items.add(new File([blob], "pasted"));
    if (text) clipboardData.setData("text/plain", text);
    const event = new ClipboardEvent("paste", {clipboardData, bubbles: true});
    document.querySelector(selector).dispatchEvent(event);
    await new Promise((resolve) => setTimeout(resolve));
}"""


def headline(page, view="window"):
    return page.locator(f"#{view}-panel .headline .value").first


def fact(page, name, view="window"):
    return page.locator(f'#{view}-panel [data-name="{name}"]')


def download(page, view, format):
    with page.expect_download() as started:
        page.locator(f"#{view}-panel").get_by_role("button", name=f"Download {format}").click()
    return Path(started.value.path())


def measure(page, server, image):
    page.goto(server.url)
    drop_files(page, "#dropzone", {"image": image})
    expect(page.locator("#window")).to_be_visible()


def open_tab(page, view):
    page.get_by_role("tab", name=view).click()
    expect(page.locator(f"#{view}-panel")).to_be_visible()


def test_example_window_moves_and_downloads(page, server):
    page.goto(server.url)
    assert_accessible(page)
    page.get_by_role("button", name="Weave").press("Enter")
    window = page.locator("#window")
    expect(window).to_be_visible()
    expect(page.locator(".headline:visible")).to_have_count(1)
    expect(page.get_by_label("Colour", exact=True)).to_be_hidden()
    assert_accessible(page)
    drag(page, "#window-panel .stage", (0.5, 0.5), (0.01, 0.01))
    expect(window).to_have_css("left", "0px")
    window.press("ArrowRight")
    expect(window).to_have_attribute("style", re.compile(r"left: 2\.5%; top: 0%"))
    with Image.open(download(page, "window", "PNG")) as picture:
        assert picture.size == (640, 640)

    page.get_by_label("Pixel size", exact=True).press_sequentially("2 mm")
    saved = json.loads(download(page, "window", "JSON").read_text())
    assert saved["pixel_size_um"] == 2000
    widths = page.eval_on_selector_all(".patches canvas", "all => all.map(each => each.width)")
    assert widths == [round(k * saved["window_px_640"]) for k in (0.5, 0.5, 1, 1, 2, 2)]


def test_every_tab_uses_and_names_the_chosen_model(page, tmp_path):
    model, image = lab_model(tmp_path), photo((400, 700))
    with Server(tmp_path, model=model) as server:
        measure(page, server, image)
        for expected in (ts.estimate(image, model=model), ts.estimate(image, "simplified")):
            page.get_by_label("Method").select_option(expected.method)
            for view in ("window", "structure", "map"):
                open_tab(page, view)
                expect(fact(page, "Model", view)).to_contain_text(expected.model_version)
                expect(fact(page, "Window", view)).to_contain_text(
                    format_pixels(expected.window_px)
                )
                assert expected.warnings
                for warning in expected.warnings:
                    expect(page.locator(f"#{view}-panel")).to_contain_text(warning.message)


def test_failure_replaces_the_last_answer_and_only_a_pasted_picture_recovers(page, server):
    measure(page, server, photo())
    drop_files(page, "footer", {"small.png": photo(100)})
    expect(page.get_by_role("alert")).to_contain_text("256")
    expect(page.locator("#window")).to_be_hidden()
    expect(page.locator("#retry")).to_be_hidden()
    page.evaluate(PASTE, ["[name=pixel_size]", "0.65 µm"])
    assert page.locator("#file-name").text_content() == "small.png"
    page.evaluate(PASTE, ["body", None])
    expect(page.locator("#window")).to_be_visible()


def test_a_folder_is_sent_to_the_batch_page(page, server, tmp_path):
    page.goto(server.url)
    (tmp_path / ".DS_Store").touch()
    drop_from_disk(page, "#dropzone", tmp_path)
    expect(page.get_by_role("alert")).to_contain_text("empty")
    for name in "ab":
        (tmp_path / f"{name}.png").write_bytes(photo())
    drop_from_disk(page, "#dropzone", tmp_path)
    expect(page.get_by_role("alert")).to_contain_text("Batch")


def test_a_pixel_size_goes_to_the_image_that_it_was_typed_for(page, server):
    measure(page, server, photo())
    field = page.get_by_label("Pixel size", exact=True)
    field.fill("2 mm")
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Browse…").click()
    chooser.value.set_files({"name": "second", "mimeType": "", "buffer": photo(330)})
    expect(fact(page, "Measured")).to_contain_text("330")
    expect(fact(page, "Pixel size")).to_contain_text("2 mm")

    field.fill("3 mm")
    field.press("Enter")
    drop_files(page, "#dropzone", {"third": photo(340)})
    expect(fact(page, "Measured")).to_contain_text("340")
    expect(headline(page)).to_contain_text("px")
    page.get_by_role("button", name="last image’s 3 mm").click()
    expect(fact(page, "Pixel size")).to_contain_text("3 mm")


def test_plane_rectangle_outline_and_scale_bar_are_picked_on_the_page(page, server):
    stack = two_channels()
    page.goto(server.url)
    drop_files(page, "#dropzone", {"stack.tif": stack})
    expect(page.get_by_role("alert")).to_contain_text("2 planes")
    page.get_by_label("Plane").select_option("2")
    expect(headline(page)).to_have_text(format_length(ts.estimate(stack, page=2).window_um))

    page.get_by_role("button", name="Choose…").click()
    expect(page.locator("#region-picker")).to_be_visible()
    assert_accessible(page)
    drag(page, "#region-picker .stage", (0.05, 0.1), (0.85, 0.8))
    page.get_by_role("button", name="Use", exact=True).click()
    for view in ("structure", "map", "window"):
        open_tab(page, view)
        expect(fact(page, "Measured", view)).to_contain_text("480×280 px at 30,40")

    page.get_by_role("button", name="Choose…").click()
    page.get_by_label("Outline").check()
    drag(page, "#region-picker .stage", (0.1, 0.1), (0.9, 0.1), (0.9, 0.5), (0.1, 0.95))
    page.get_by_role("button", name="Use", exact=True).click()
    expect(fact(page, "Measured")).to_contain_text("481×341 px at 60,40")

    page.get_by_role("button", name="From a scale bar").click()
    expect(page.locator("#scale-bar-picker")).to_be_visible()
    drag(page, "#scale-bar-picker .stage", (0.25, 0.9), (0.5, 0.9))
    drag(page, "#scale-bar-picker .stage", (0.5, 0.9), (0.75, 0.9))  # From its end.
    page.get_by_label("Stands for").fill("1,5")
    page.get_by_label("Unit").select_option("mm")
    page.get_by_role("button", name="Use", exact=True).click()
    expect(fact(page, "Pixel size")).to_contain_text("5 µm")


def test_a_mask_is_given_removed_and_not_kept_for_the_next_image(page, server):
    mask = np.zeros((320, 320), np.uint8)
    mask[20:300, 10:310] = 1
    file = {"name": "mask.png", "mimeType": "", "buffer": encode(mask)}
    measure(page, server, photo())
    page.get_by_text("More options").click()
    for undo in (
        page.get_by_role("button", name="Remove").click,
        lambda: drop_files(page, "#dropzone", {"next": photo()}),
    ):
        page.get_by_label("Mask").set_input_files(file)
        expect(fact(page, "Measured")).to_contain_text("300×280 px at 10,20")
        undo()
        expect(fact(page, "Measured")).to_contain_text("all of")


def test_particle_size_in_nanometres_from_a_micrograph(page, server):
    measure(page, server, micrograph())
    expect(fact(page, "Left out")).to_contain_text("information bar")
    expect(page.locator("#window-panel .whole img")).to_be_visible()
    page.get_by_role("button", name="A scale bar was found").click()
    expect(page.locator("#scale-bar-picker")).to_be_visible()
    assert float(page.get_by_label("Line (px)").input_value()) == pytest.approx(160, abs=1)
    stage = page.locator("#scale-bar-picker .stage")
    before = stage.bounding_box()["width"]
    page.get_by_label("Zoom").fill("2.5")
    assert stage.bounding_box()["width"] > 2 * before
    expect(page.locator("#scale-bar-picker circle").first).to_be_in_viewport()
    assert_accessible(page)
    page.get_by_label("Stands for").press_sequentially("500 nm\n")
    expect(fact(page, "Pixel size")).to_contain_text("3.1")

    page.get_by_role("button", name="Structure", exact=True).click()
    size = page.get_by_label("Pixel size", exact=True).input_value()
    expected = ts.analyse(micrograph(), pixel_size=size)
    expect(headline(page, "structure")).to_have_text(f"{1000 * expected.element_size_um:.1f} nm")
    expect(page.locator("#spectrum")).to_contain_text("Length (nm)")
    assert_accessible(page)
    page.get_by_text("More options").click()
    page.get_by_label("Precision").fill("1%")
    page.get_by_label("Precision").press("Enter")
    expect(fact(page, "Sampling", "structure")).to_contain_text("±1%")
    expect(page.locator("summary")).to_contain_text("1 set")


def test_thread_count_and_swatch_from_a_scan(page, server):
    scan = encode(np.uint8(255 * synthetic.weave(400, 20).clip(0, 1)), "JPEG", dpi=(600, 600))
    measure(page, server, scan)
    open_tab(page, "structure")
    page.get_by_role("button", name="600 dpi").click()
    expected = ts.analyse(scan, pixel_size="600dpi")
    counts = "{:.3g} × {:.3g} per cm".format(*expected.threads_per_cm)
    expect(fact(page, "Threads", "structure")).to_contain_text(counts)
    expect(fact(page, "Swatch", "structure")).to_contain_text(f"× {expected.swatch_px[1]:.1f} px")


def test_the_map_gives_a_rectangle_s_scale_and_lets_a_swipe_scroll(page, server):
    image = server.client.get("/examples/tissue.jpg").content
    measure(page, server, image)
    page.get_by_role("tab", name="Window").press("ArrowLeft")
    expect(page.locator("#map-panel")).to_be_visible()
    drag(page, "#map-panel .stage", (0.66, 0.31), (0.84, 0.69))
    local = ts.scale_map(image).scale_of(0.66 * 640, 0.31 * 640, 0.18 * 640, 0.38 * 640)
    shown = page.locator("#local-scale .value").inner_text()
    assert float(shown.removesuffix(" px")) == pytest.approx(local.window_px, abs=1)
    assert_accessible(page)
    assert download(page, "map", "TIFF").read_bytes()[:2] in (b"II", b"MM")

    page.set_viewport_size({"width": 375, "height": 600})
    page.locator("#map-panel .stage").evaluate("stage => stage.scrollIntoView()")
    before, touch = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, y in (("Start", 60), *(("Move", y) for y in range(70, 300, 30)), ("End", None)):
        points = [{"x": 180, "y": y}] if y else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.locator("#local-scale .value")).to_have_text(shown)
    page.wait_for_function("before => scrollY < before - 100", arg=before)


def test_scripts_write_lengths_as_the_library_does(page, server):
    page.goto(f"{server.url}/feedback")
    values = (10 ** np.random.default_rng(0).uniform(-4, 7, 200)).tolist()
    values += [0.9996, 999.7, 9996.0, 19.99, 20.0]
    written = page.evaluate(
        """async (values) => {
            const { micrometres, pixels } = await import("./static/js/format.js");
            return values.map((value) => [micrometres(value), pixels(value)]);
        }""",
        values,
    )
    assert written == [[format_length(value), format_pixels(value)] for value in values]


def test_a_file_chosen_before_the_script_arrives_is_measured(page, server):
    held = []
    page.route("**/calculator/main.js", lambda route: held.append(route))
    with page.expect_request("**/calculator/main.js"):
        page.goto(server.url, wait_until="commit")
    chosen = {"name": "early.png", "mimeType": "image/png", "buffer": photo()}
    page.locator("#dropzone input").set_input_files(chosen)
    held[0].continue_()
    expect(page.locator("#window")).to_be_visible()
