"""The batch page and the HTML report, in Chromium."""

import json
import os

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.batches import pngs, rows_of, sample, stack, write
from tests.browser import assert_accessible, drop_files, drop_from_disk
from tests.image_files import pillow_file

BUSY = {"error": {"code": "overloaded", "message": "The service is busy."}}
OUTAGES = {
    "cut": lambda route: route.abort(),
    "busy": lambda route: route.fulfill(status=503, json=BUSY, headers={"Retry-After": "0"}),
}


@pytest.fixture
def batch(page, server):
    page.goto(f"{server.url}/batch")
    return page


def download(page, name="Download CSV"):
    with page.expect_download() as pending:
        page.get_by_text(name).first.click()
    return pending.value.path().read_bytes()


def expect_status(page, text):
    expect(page.locator("#status")).to_have_text(text)


def expect_groups(page, *names):
    expect(page.locator("#means table").first.locator("tbody th")).to_have_text(list(names))


def test_two_folders_give_a_finding_and_the_commands_files(batch, cli, tmp_path):
    write(tmp_path, {"exp/fine/=1+1 <b>.png": pillow_file(sample(9, 12)), "exp/fine/cut.png": b"x"})
    (tmp_path / "exp/fine").rename(tmp_path / "exp/wt")
    batch.get_by_label("Pixel size").fill("2 um")
    drop_from_disk(batch, "#drop", tmp_path / "exp")
    expect_status(batch, "8 of 8 files done, 1 failed.")
    expect(batch.locator(".verdict").first).to_contain_text("larger in coarse than in wt")
    outputs = "-o rows.csv --summary summary.csv --figures . --report report.html"
    cli(f"analyse exp --pixel-size 2um --control wt {outputs}", status=1)
    for button, name in {
        "Download CSV": "rows.csv",
        "Download summary": "summary.csv",
        "Download report": "report.html",
        "Save figure": "element_size.svg",
    }.items():
        assert download(batch, button) == (tmp_path / name).read_bytes()

    batch.get_by_label("Control: exp/coarse").check()
    expect(batch.locator(".verdict").first).to_contain_text("smaller in wt than in coarse")
    for sign in (1, -1):
        batch.locator("#rows").get_by_role("button", name="Element size").click()
        cells = batch.locator("#rows td:nth-child(4).value").all_inner_texts()
        sizes = [sign * float(cell.split()[0]) for cell in cells]
        assert (len(sizes), sizes) == (7, sorted(sizes))
    assert_accessible(batch)
    batch.set_viewport_size({"width": 375, "height": 800})
    assert "exp/wt" in batch.locator("#rows").inner_text()

    batch.goto((tmp_path / "report.html").as_uri())
    expect(batch.locator("figure img")).to_have_count(7)
    assert download(batch, "Save figure") == (tmp_path / "element_size.svg").read_bytes()
    assert_accessible(batch)


def test_a_stack_a_sheet_and_its_mask(batch, cli, tmp_path):
    mask = np.ones((256, 256), np.uint8)
    mask[100:130, 100:130] = 0
    files = pngs(2, "lab/<i>/img{}") | {"lab/b/s.tif": stack(2), "lab/m.png": pillow_file(mask)}
    sheet = "file;pixel_size;group;replicate;mask\nimg1;0,3 µm;other;m1;m.png\n"
    write(tmp_path, files | {"lab/notes.txt": b"notes", "sheet.csv": sheet.encode("cp1252")})
    batch.locator("[name=command]").select_option("estimate")
    batch.get_by_label("Sheet").set_input_files(tmp_path / "sheet.csv")
    batch.locator("[webkitdirectory]").set_input_files(tmp_path / "lab")
    expect_status(batch, "3 of 3 files done, 1 hidden or other files skipped.")
    expect(batch.locator("#skipped")).to_contain_text("lab/notes.txt")
    cli("estimate lab --sheet sheet.csv -o rows.csv")
    assert download(batch) == (tmp_path / "rows.csv").read_bytes()

    with batch.expect_popup() as popup:
        batch.get_by_role("button", name="s.tif", exact=True).nth(3).click()
    window = float(rows_of((tmp_path / "rows.csv").read_bytes())[5]["window_px"])
    expect(popup.value.locator("main")).to_contain_text(f"{window:.0f} px")


@pytest.mark.parametrize("second_date", [1e9, 2e9])
def test_folders_of_one_name_are_two_groups_that_can_be_renamed(batch, tmp_path, second_date):
    for mouse, size, date in (("A", 12, 1e9), ("B", 40, second_date)):
        files = {f"{mouse}/images/{i}.bmp": pillow_file(sample(i, size), "BMP") for i in range(2)}
        write(tmp_path, files)
        for name in files:
            os.utime(tmp_path / name, (date, date))
        drop_from_disk(batch, "#drop", tmp_path / mouse / "images")
        expect(batch.locator("#groups li")).to_have_count("AB".index(mouse) + 1)
    expect_groups(batch, "images", "images (2)")
    batch.get_by_label("Group name for images (2)").press_sequentially("control")
    batch.get_by_label("Replicate for images", exact=True).fill("mouse A")
    batch.get_by_label("Pixel size").fill("1 um")
    rows = rows_of(download(batch))
    found = [(r["group"], r["replicate"], float(r["element_size_um"]) > 20) for r in rows]
    assert found == [("images", "mouse A", False)] * 2 + [("control", "", True)] * 2
    expect_groups(batch, "control", "images")


def test_a_folder_dropped_again_is_read_afresh_and_rows_can_be_removed(batch, tmp_path):
    write(tmp_path, pngs(2, "day/{}.png") | {"day/2.png": b"half", "day/3.png": b"junk"})
    drop_from_disk(batch, "#drop", tmp_path / "day")
    expect_status(batch, "4 of 4 files done, 2 failed.")
    write(tmp_path, pngs(3, "day/{}.png", 12))
    (tmp_path / "day/3.png").unlink()
    drop_from_disk(batch, "#drop", tmp_path / "day")
    expect_status(batch, "3 of 3 files done.")
    batch.get_by_label("Remove day/1.png").dblclick()
    expect_status(batch, "2 of 2 files done.")
    rows = rows_of(download(batch))
    assert [(row["file"], float(row["element_size_px"]) < 15) for row in rows] == [
        ("day/0.png", True),
        ("day/2.png", True),
    ]
    batch.get_by_label("Remove day", exact=True).click()
    expect(batch.locator("#results")).to_be_hidden()


@pytest.mark.parametrize(
    ("path", "outage"), [("plan", "cut"), ("rows", "cut"), ("rows", "busy"), ("means", "busy")]
)
def test_nothing_stale_shows_in_an_outage_and_retry_does_what_was_asked(batch, path, outage):
    drop_files(batch, "#drop", pngs(1))
    expect(batch.locator("#means")).to_contain_text("px")
    batch.route(f"**/batch/{path}", OUTAGES[outage])
    batch.get_by_label("Pixel size").fill("2 um")
    drop_files(batch, "#drop", pngs(1, "later"))
    expect(batch.get_by_role("alert")).to_contain_text("The service")
    expect(batch.locator("#means")).to_be_hidden()
    expect(batch.locator("#rows")).not_to_contain_text("px")
    assert (batch.locator("#status").inner_text() == "2 of 2 files done.") == (path == "means")

    batch.unroute(f"**/batch/{path}")
    batch.get_by_role("button", name="Retry").click()
    expect(batch.locator("#means")).to_contain_text("µm")
    expect(batch.locator("#problem")).to_be_empty()
    assert [row["pixel_size_um"] for row in rows_of(download(batch))] == ["2", "2"]


def test_a_mistyped_setting_hides_every_result_until_it_is_corrected(batch):
    drop_files(batch, "#drop", pngs(1))
    expect(batch.locator("#means")).to_contain_text("px")
    batch.get_by_label("Pixel size").fill("0.65")
    batch.get_by_text("More options").click()
    batch.get_by_label("Method").select_option("simplified")
    expect(batch.get_by_role("alert")).to_contain_text("no unit")
    expect_status(batch, "Nothing has been measured with these settings.")
    expect(batch.locator("#means")).to_be_hidden()
    expect(batch.locator("#rows")).not_to_contain_text("px")
    # The click comes straight after the typing, and the file waits for the new rows.
    batch.get_by_label("Pixel size").fill("0.65 um")
    [row] = rows_of(download(batch))
    assert (row["pixel_size_um"], row["method"], row["error"]) == ("0.65", "simplified", "")
    expect(batch.locator("#problem")).to_be_empty()


def test_a_busy_service_is_waited_for_and_can_be_cancelled(batch):
    batch.route("**/batch/rows", lambda route: route.fulfill(status=503, json=BUSY))
    drop_files(batch, "#drop", pngs(4))
    batch.get_by_role("button", name="Cancel").click()
    expect_status(batch, "0 of 4 files done, 4 cancelled.")
    assert {row["error_code"] for row in rows_of(download(batch))} == {"not_measured"}
    batch.unroute("**/batch/rows")
    batch.route("**/batch/rows", OUTAGES["busy"], times=2)
    batch.get_by_role("button", name="Retry").click()
    expect_status(batch, "4 of 4 files done.")


def test_leaving_asks_until_the_rows_are_saved(batch):
    def asks():
        return not batch.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    assert not asks()
    drop_files(batch, "#drop", pngs(1))
    expect_status(batch, "1 of 1 files done.")
    assert asks()
    download(batch)
    assert not asks()


@pytest.mark.parametrize("path", ["plan", "control", "means", "csv", "summary", "report"])
def test_a_malformed_list_is_refused(server, path):
    for items in (b"", b"{}", b"[1]", b'[{"jnd": NaN}]', b'[{"a": []}]'):
        assert (
            server.client.post(f"/batch/{path}", files={"items": ("x", items)}).status_code == 422
        )


@pytest.mark.parametrize("path", ["means", "summary", "report"])
def test_extreme_lengths_are_no_fault_of_the_server(server, path):
    rows = [
        {"file": str(index), "group": "ab"[index % 2], "jnd": size, "window_px": size}
        for index, size in enumerate([5e-324, 1e-300, 2e-12, 9e14, 0, -1, 1, 9e14, 2e-12, 3])
    ]
    items = json.dumps([{"row": row} for row in rows] if path == "report" else rows)
    sent = {"files": {"items": ("x", items)}, "data": {"control": "a"}}
    assert server.client.post(f"/batch/{path}", **sent).status_code == 200
