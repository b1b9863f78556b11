"""In a browser: ratings say whether they were sent, and no failure is a dead end."""

import pytest
from playwright.sync_api import expect

import texture_scale as ts
from tests.browser import assert_accessible, drop_files, drop_from_disk
from tests.server import Server
from tests.service.samples import photo

TOKEN = "clé-密码"


def rate(page, rating):
    page.get_by_label(rating).check()
    page.get_by_role("button", name="Send rating").click()


def test_one_rating_for_one_result_under_a_prefix_and_after_a_restart(browser, page, tmp_path):
    image = photo((800, 1000), element_px=40)
    expected = ts.estimate(image)
    status, comment = page.locator("#rating-status"), page.get_by_label("Comment")
    facts = page.locator("#window-panel .facts")
    with Server(tmp_path, root_path="/lab/scale") as server:
        page.goto(f"{server.url}/lab/scale/")
        drop_files(page, "#dropzone", {"<b>cells.png": image})
        expect(page.locator("#window")).to_be_visible()
        expect(page.locator("#file-name")).to_have_text("<b>cells.png")
        window, picture = (
            page.locator(s).bounding_box() for s in ("#window", "#window-panel .stage")
        )
        assert window["width"] / picture["width"] == pytest.approx(expected.window_px / 800, 0.01)
        rate(page, "Much too large")
        expect(status).to_contain_text("saved")
        page.get_by_label("A bit too small").check()
        expect(status).to_have_text("This change has not been sent.")

        comment.fill("<i>Misses</i> the big cells")
        page.get_by_label("Method").select_option("simplified")
        expect(comment).to_have_value("")
        page.get_by_label("Pixel size", exact=True).press_sequentially("2 mm\n")
        page.get_by_label("Method").select_option("robust")
        expect(facts).to_contain_text(expected.model_version)
        expect(comment).to_have_value("<i>Misses</i> the big cells")
        expect(status).to_contain_text("not been sent")

        page.context.set_offline(True)
        page.get_by_role("button", name="Send rating").click()
        expect(status).to_contain_text("Not sent.")
        page.context.set_offline(False)
        page.get_by_role("button", name="Send rating").click()
        page.get_by_role("link", name="See all ratings").click()
        expect(page.get_by_role("row", name="A bit too small")).to_contain_text("100% (1)")
        expect(facts).to_be_hidden()
        page.go_back()
        expect(facts).to_be_visible()
        expect(status).to_contain_text("saved")

    with Server(tmp_path, operator_token=TOKEN) as server:
        page.goto(f"{server.url}/feedback")
        expect(page.get_by_role("row", name="A bit too small")).to_contain_text("100% (1)")
        assert_accessible(page)
        operator = browser.new_page(http_credentials={"username": "Zoë", "password": TOKEN})
        operator.set_viewport_size({"width": 375, "height": 700})
        operator.goto(f"{server.url}/operator")
        cell = operator.get_by_role("cell", name="<i>Misses</i> the big cells")
        assert cell.bounding_box()["width"] > 200
        assert_accessible(operator)
        operator.close()


def test_a_cut_or_a_stall_can_be_retried_and_a_vanished_file_cannot(page, server, tmp_path):
    page.clock.install()
    page.goto(server.url)
    alert, retry = page.get_by_role("alert"), page.get_by_role("button", name="Try again")
    path = tmp_path / "cells.png"
    path.write_bytes(photo())
    page.context.set_offline(True)
    drop_from_disk(page, "#dropzone", path)
    expect(alert).to_contain_text("cannot be reached")
    page.context.set_offline(False)

    held = []
    page.route("**/estimate", lambda route: held.append(route), times=1)
    with page.expect_request("**/estimate"):
        retry.click()
    page.clock.fast_forward(10_000)
    expect(page.locator("#waiting")).to_contain_text("Still waiting")
    page.clock.fast_forward(200_000)
    expect(alert).to_contain_text("stopped answering")
    expect(page.locator("#waiting")).to_be_hidden()
    retry.click()
    expect(page.locator("#window")).to_be_visible()

    path.unlink()
    page.get_by_role("tab", name="Structure").click()
    expect(alert).to_contain_text("changed or moved")
    expect(retry).to_be_hidden()


def test_a_mistyped_link_leads_to_a_page_and_from_it_back(page, server):
    assert page.goto(f"{server.url}/study/a%2Fb/c/d/e/f").status == 404
    expect(page.get_by_role("heading")).to_have_text("There is nothing at this address")
    assert_accessible(page)
    page.get_by_role("link", name="Go to the calculator").click()
    expect(page.locator("#dropzone")).to_be_visible()
    page.get_by_role("link", name="API").click()
    expect(page.locator("pre")).to_contain_text(f"{server.url}/estimate")
    assert_accessible(page, within="main > :is(:nth-child(-n + 6), #Region)")
