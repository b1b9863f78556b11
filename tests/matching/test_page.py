"""The Compare page, in a browser."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import texture_scale as ts
from tests.batches import stack, write
from tests.browser import assert_accessible, drop_files, drop_from_disk
from tests.image_files import pillow_file, texture
from tests.matching.samples import BLANK, FILES, QUERY
from texture_scale.matching.meaning import meaning_of


@pytest.fixture
def cards(server, page):
    """The candidates, on a page that has a query."""
    page.goto(f"{server.url}/compare")
    drop_files(page, "#query-zone", {"query": QUERY})
    expect(page.locator("#query [data-part=scales]")).to_be_visible()
    return page.locator("#candidates .sample")


def test_the_page_ranks_candidates_with_their_maps_and_scales(server, page):
    page.goto(f"{server.url}/compare")
    expect(page.locator("[data-meaning]:visible")).to_contain_text(
        f"{meaning_of('fusion').close_from:.3f}"
    )
    candidates = {
        "<i>weave</i>": FILES["=weave.png"],
        "blank": BLANK,
        "stack": stack(1),
        "cells": FILES["cells.png"],
    }
    drop_files(page, "#candidate-zone", candidates)
    expect(page.locator("#status")).to_have_text("Now add a query.")
    drop_files(page, "#query-zone", {"query": QUERY})
    expect(page.locator("#status")).to_have_text("Ranked 2 of 4.")
    cards = page.locator("#candidates .sample")
    expect(cards.locator("h3")).to_have_text(["1. cells", "2. <i>weave</i>", "blank", "stack"])
    score = cards.first.locator("[data-part=score]")
    expect(score).to_have_text(f"{ts.similarity(QUERY, FILES['cells.png']):.3f}")
    expect(cards.first).to_contain_text(f"{ts.estimate(FILES['cells.png']).jnd:.2f} jnd")
    drawn = Image.open(io.BytesIO(cards.first.locator("[data-part=segments]").screenshot()))
    assert np.ptp(np.asarray(drawn.convert("RGB")), axis=2).max() > 50
    expect(cards.nth(2)).to_contain_text("no contours")
    assert_accessible(page)

    cards.last.get_by_label("Plane").select_option("2")
    expect(page.locator("#status")).to_have_text("Ranked 3 of 4.")
    page.get_by_label("Compare by").select_option("sdocs")
    expect(score).to_have_text(f"{ts.similarity(QUERY, FILES['cells.png'], 'sdocs'):.3f}")
    expect(page.locator("[data-meaning]:visible")).to_have_attribute("data-meaning", "sdocs")


def test_the_pages_example_can_be_rearranged(server, page):
    page.goto(f"{server.url}/compare")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator("#status")).to_have_text("Ranked 4 of 4.")
    cards = page.locator("#candidates .sample")
    expect(cards.first.locator("h3")).to_have_text("1. cells, another part")
    cards.first.get_by_role("button", name="Use as query").click()
    expect(cards.first.locator("h3")).to_have_text("1. cells")
    for card, size in ((page.locator("#query .sample"), "1 µm"), (cards.first, "1um")):
        card.get_by_label("Pixel size").fill(size)
        card.get_by_label("Pixel size").press("Enter")
    expect(page.locator("#candidates")).to_contain_text("at one physical scale")
    cards.last.get_by_role("button", name="Remove").click()
    expect(page.locator("#status")).to_have_text("Ranked 3 of 3.")
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".sample")).to_have_count(0)


def test_a_dropped_folder_gives_its_images_and_the_example_leaves_them(page, cards, tmp_path):
    (tmp_path / "empty").mkdir()
    drop_from_disk(page, "#query-zone", tmp_path / "empty")
    expect(page.locator("#problem")).to_have_text("That folder holds no images.")
    write(tmp_path / "cloth", FILES | {"notes.txt": b"text", "._cells.png": b"junk"})
    drop_from_disk(page, "#candidate-zone", tmp_path / "cloth")
    expect(page.locator("#status")).to_have_text("Ranked 3 of 3.")
    expect(cards.first.locator("h3")).to_have_text("1. cloth/cells.png")
    expect(page.locator("#problem")).to_contain_text("Skipped 2")
    for _ in range(2):
        with page.expect_response("**/similarity"):
            page.get_by_role("button", name="Try an example").click()
        expect(page.locator("#status")).to_have_text("Ranked 8 of 8.")
    expect(page.locator("#query h3")).to_have_text("query")


def test_one_button_ends_an_outage_and_a_double_click_removes_one_card(page, cards):
    page.route("**/compare/portrait", lambda route: route.abort())
    drop_files(page, "#candidate-zone", FILES)
    expect(page.locator("#outage")).to_contain_text("cannot be reached")
    expect(page.locator("#status")).to_have_text("Ranked 0 of 3.")
    page.unroute("**/compare/portrait")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#status")).to_have_text("Ranked 3 of 3.")
    expect(page.locator("#outage")).to_be_hidden()

    # Cards of one height put the next Remove where this one was.
    page.evaluate("document.querySelectorAll('.sample').forEach((c) => c.style.height = '24rem')")
    cards.first.get_by_role("button", name="Remove").dblclick(delay=60)
    expect(page.locator("#status")).to_have_text("Ranked 2 of 2.")


def test_a_region_can_be_chosen_and_the_click_after_typing_lands(page, cards):
    both = np.hstack([texture("cells"), texture("weave"), texture("weave")])
    drop_files(page, "#candidate-zone", {"both": pillow_file(both), "dots": FILES["more/dots.png"]})
    expect(page.locator("#status")).to_have_text("Ranked 2 of 2.")
    card = cards.filter(has_text="both")
    card.get_by_label("Region").fill("0,0,288,256")
    card.get_by_label("Region").press("Enter")
    expect(card.locator("[data-part=score]")).to_have_text("1.000")
    card.get_by_label("Pixel size").fill("2 um")
    card.get_by_role("button", name="Remove").click(delay=60)
    expect(cards.locator("h3")).to_have_text(["1. dots"])


def test_the_size_limit_is_said_to_be_for_the_pair(server, page):
    def lower_limit(route):
        limit = str(128 * 2**20), str(len(QUERY) + 100)
        route.fulfill(body=route.fetch().text().replace(*limit), content_type="text/html")

    page.route("**/compare", lower_limit)
    page.goto(f"{server.url}/compare")
    drop_files(page, "#query-zone", {"query": QUERY, "copy": QUERY})
    expect(page.locator("#candidates")).to_contain_text("sent as a pair")
