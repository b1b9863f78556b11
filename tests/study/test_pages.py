import re

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, drag
from tests.study.running import make_study, study_command, write_images
from texture_scale_app.storage.database import Database


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_images(tmp_path_factory.mktemp("pages") / "secret-folder")


def start(page, study):
    page.goto(study.url)
    page.get_by_role("button", name="Start", exact=True).click()


def at_trial(page, number):
    expect(page.locator("#count")).to_contain_text(f"{number} of")
    expect(page.locator("form")).not_to_contain_class("waiting")


def finished(page):
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()


def draw(page, *points):
    """Through points of the 640 frame, at whatever size it is shown."""
    drag(page, "#canvas", *((x / 640, y / 640) for x, y in points))


def open_results(page, study):
    page.goto(f"{study.server.url}/operator/studies")
    page.locator(f"a[href$='studies/{study.number}']").click()
    expect(page.get_by_role("link", name="Results (CSV)")).to_be_visible()
    assert_accessible(page)


def test_a_window_study_by_mouse_and_keyboard_with_a_reload(page, server, folder):
    study = make_study(server, folder, "window", "--trials", 4)
    start(page, study)
    at_trial(page, 1)
    assert_accessible(page)
    expect(page.locator("#next")).to_be_disabled()
    draw(page, (50, 50), (400, 400))
    draw(page, (270, 270), (370, 300))
    page.locator("#next").dblclick()

    at_trial(page, 2)
    page.set_viewport_size({"width": 360, "height": 700})
    picture = page.locator("#canvas").screenshot()
    page.reload()
    at_trial(page, 2)
    assert page.locator("#canvas").screenshot() == picture
    draw(page, (150, 600), (100, 400))  # Up and left, past where a square fits.
    page.keyboard.press("Enter")

    at_trial(page, 3)
    draw(page, (100, 100), (200, 200))
    for key in ("+", "+", "ArrowRight", "Enter"):
        page.keyboard.press(key)

    at_trial(page, 4)
    page.keyboard.press("Enter")  # Nothing is drawn yet.
    for key in ["-"] * 60 + ["Enter"]:
        page.keyboard.press(key)
    finished(page)

    rows = study.table("answers")
    assert [float(row["size_px_640"]) for row in rows] == pytest.approx([100, 200, 112, 8], abs=2)
    assert [float(rows[0][side]) for side in ("x_px_640", "y_px_640")] == pytest.approx(
        [270] * 2, abs=2
    )
    assert len({row["image"] for row in rows}) == 4
    assert all(int(row["response_ms"]) > 0 for row in rows)
    open_results(page, study)
    expect(page.locator(".thumbnail")).to_have_count(4)


def test_a_pairs_study_by_click_and_key(page, server, folder):
    study = make_study(server, folder, "pairs")
    start(page, study)
    at_trial(page, 1)
    assert_accessible(page)
    for width, height in ((360, 640), (740, 360), (768, 1024), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        first, second = (image.bounding_box() for image in page.locator("form img").all())
        sides = [box[side] for box in (first, second) for side in ("width", "height")]
        assert sides == pytest.approx([sides[0]] * 4, abs=0.1) and sides[0] > 200
        assert second["y"] + second["height"] <= height
    page.get_by_role("button", name="Second texture").dblclick(delay=200)
    at_trial(page, 2)
    page.keyboard.down("ArrowLeft")
    at_trial(page, 3)
    page.keyboard.down("ArrowLeft")  # Still held.
    page.keyboard.up("ArrowLeft")
    for trial in range(3, 7):
        at_trial(page, trial)
        page.keyboard.press("ArrowRight")
    finished(page)
    chosen = [row["chosen"] for row in study.table("answers")]
    assert chosen == ["second", "first", "second", "second", "second", "second"]
    open_results(page, study)
    expect(page.locator(".facts")).to_contain_text(re.compile(r"Lapse rate.*% ± [3-9]\.\d%"))


def test_a_blind_study_tells_the_browser_nothing(page, server, folder):
    study = make_study(server, folder, "blind")
    responses = []
    page.on("response", lambda response: responses.append(response))
    start(page, study)
    at_trial(page, 1)
    assert_accessible(page)
    page.get_by_label("A bit too large").check()
    page.locator("#next").click()
    for trial, key in enumerate("135", 2):
        at_trial(page, trial)
        expect(page.locator("input:checked")).to_have_count(0)
        page.keyboard.press(key)
        page.keyboard.press("Enter")
    finished(page)
    assert len(responses) > 10
    for response in (response for response in responses if response.url.startswith("http")):
        received = response.url.encode() + response.body()
        assert b"secret" not in received and b"factor" not in received
    expect(page.locator("a:not(.skip)")).to_have_count(0)
    ratings = [row["rating"] for row in study.table("answers")]
    assert ratings == ["a_bit_too_large", "much_too_small", "about_right", "much_too_large"]
    open_results(page, study)
    expect(page.locator("caption")).to_have_text(
        ["Half the estimate", "The estimate", "Twice the estimate"]
    )


def test_lost_replies_and_a_second_tab_record_each_answer_once(page, server, folder):
    study = make_study(server, folder, "pairs", "--trials", 3)
    start(page, study)
    at_trial(page, 1)
    page.route("**/1", lambda route: (route.fetch(), route.abort()), times=1)
    page.route("**/2/0.png", lambda route: route.abort(), times=1)
    page.keyboard.press("ArrowLeft")
    for _ in range(2):
        page.get_by_role("button", name="Try again").click()
    at_trial(page, 2)

    other = page.context.new_page()
    other.goto(study.url)
    at_trial(other, 2)
    other.keyboard.press("ArrowLeft")
    at_trial(other, 3)
    page.keyboard.press("ArrowRight")
    at_trial(page, 3)
    page.keyboard.press("ArrowRight")
    finished(page)
    answers = [(row["participant"], row["chosen"]) for row in study.table("answers")]
    assert answers == [("P1", "first"), ("P1", "first"), ("P1", "second")]


def test_a_shared_computer_serves_the_next_person_until_the_study_closes(page, server, folder):
    study = make_study(server, folder, "pairs", "--trials", 1)
    start(page, study)
    at_trial(page, 1)
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="another person").click()
    expect(page.locator("#welcome")).to_be_visible()
    assert_accessible(page)
    page.locator("#start").click()
    at_trial(page, 1)
    study_command(server, "close", study.number)
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("alert")).to_contain_text("has closed")
    expect(page.locator("#retry")).to_be_hidden()
    assert [row["participant"] for row in study.table("answers")] == ["P1"]


def test_a_retry_sends_the_rating_on_screen_or_says_that_the_first_stands(page, server, folder):
    study = make_study(server, folder, "blind", "--trials", 3)
    start(page, study)
    never_arrives, reply_lost = (lambda r: r.abort()), (lambda r: (r.fetch(), r.abort()))
    for trial, fault in enumerate((never_arrives, reply_lost), 1):
        at_trial(page, trial)
        page.route(f"**/{trial}", fault, times=1)
        page.get_by_label("Much too small").check()
        page.locator("#next").click()
        expect(page.get_by_role("alert")).to_contain_text("not saved yet")
        page.get_by_label("Much too large").check()
        page.get_by_role("button", name="Try again").click()
    expect(page.locator("#remark")).to_contain_text("first answer")
    assert [row["rating"] for row in study.table("answers")] == ["much_too_large", "much_too_small"]


def test_a_double_click_on_the_last_pair_keeps_the_participants_code(page, server, folder):
    study = make_study(server, folder, "pairs", "--trials", 1)
    start(page, study)
    at_trial(page, 1)
    # Clicks where the button is the moment that it appears, as a second click would.
    page.evaluate(
        """() => new MutationObserver(() => {
            const { x, y } = document.querySelector("#done button").getBoundingClientRect();
            document.elementFromPoint(x + 9, y + 9).click();
        }).observe(document.querySelector("#done"), { attributeFilter: ["hidden"] })"""
    )
    page.get_by_role("button", name="First texture").click()
    finished(page)
    page.reload()
    finished(page)


def test_a_restore_repeats_the_lost_questions_and_a_delete_ends_the_study(page, server, folder):
    study = make_study(server, folder, "pairs")
    start(page, study)
    at_trial(page, 1)
    page.keyboard.press("ArrowLeft")
    at_trial(page, 2)
    # What restoring a backup from before this person came would leave.
    with Database(server.database).writing() as connection:
        connection.execute("DELETE FROM study_participants WHERE study = ?", (study.number,))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#remark")).to_contain_text("come again")
    at_trial(page, 1)

    study_command(server, "delete", study.number, "--yes")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("alert")).to_contain_text("may have been deleted")
    expect(page.locator("#retry")).to_be_hidden()
    assert page.reload().status == 404
    expect(page.locator("main")).to_contain_text("may have been deleted")


def test_a_stalled_answer_is_given_up_and_can_be_sent_again(page, server, folder):
    page.clock.install()
    start(page, make_study(server, folder, "pairs"))
    at_trial(page, 1)
    held = []
    page.route("**/1", lambda route: held.append(route), times=1)
    with page.expect_request("**/1"):
        page.keyboard.press("ArrowLeft")
    page.clock.fast_forward(30_000)
    page.get_by_role("button", name="Try again").click()
    at_trial(page, 2)


def test_keys_outlast_a_click_on_the_margin_and_a_square_outlasts_a_slip(page, server, folder):
    window, blind = (make_study(server, folder, d, "--trials", 1) for d in ("window", "blind"))
    page.set_viewport_size({"width": 360, "height": 700})
    start(page, window)
    at_trial(page, 1)
    draw(page, (270, 270), (370, 370))
    draw(page, (50, 50), (66, 66))  # 8 px on this screen.
    page.mouse.click(3, 300)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    finished(page)
    (row,) = window.table("answers")
    assert float(row["size_px_640"]) == pytest.approx(100, abs=2)
    assert max(abs(float(row[f"{axis}_px_640"]) - 270) for axis in "xy") == pytest.approx(8, abs=2)

    start(page, blind)
    at_trial(page, 1)
    page.keyboard.press("2")
    page.mouse.click(3, 300)
    page.keyboard.press("Enter")
    finished(page)


@pytest.mark.parametrize("design", ["window", "blind", "pairs"])
def test_a_phone_shows_the_whole_question_either_way_up(page, server, folder, design):
    start(page, make_study(server, folder, design))
    at_trial(page, 1)
    for width, height in ((360, 640), (568, 300), (740, 340), (915, 412)):
        page.set_viewport_size({"width": width, "height": height})
        for part in page.locator("#trial h1, .stimulus, .choices, #next").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.locator(".stimulus").first.bounding_box()["width"] > 230


def test_the_operator_sees_a_full_study_and_can_leave_someone_out(page, server, folder):
    study = make_study(server, folder, "window", "--trials", 4, "--max-participants", 2)
    for size in (50, 200):
        me = study.join()
        for trial in range(1, 5):
            server.client.put(
                f"{me}/{trial}", json={"x": 0, "y": 0, "size": size, "response_ms": 1}
            )

    def windows():
        return {round(float(row["window_px_640"])) for row in study.table("results")}

    page.goto(f"{server.url}/operator/studies")
    expect(page.locator("tbody tr").first).to_contain_text("Full")
    assert_accessible(page)
    page.goto(f"{server.url}/operator/studies/{study.number}")
    expect(page.locator("main")).to_contain_text("It is full")
    assert windows() == {100}
    page.get_by_role("button", name="Leave out P2").click()
    expect(page.locator(".flagged")).to_contain_text("left out by the operator")
    assert windows() == {50}
    page.get_by_role("button", name="Leave out P1").click()
    expect(page.locator("main")).to_contain_text("no result yet")
    page.get_by_role("button", name="Put back P2").click()
    expect(page.locator(".flagged")).to_have_count(1)
    assert windows() == {200}
