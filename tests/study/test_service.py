import io
import secrets
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from PIL import Image

import texture_scale as ts
from tests.server import Server
from tests.study.running import make_study, study_command, write_images
from texture_scale.drawing.backdrop import backdrop

ANSWERS = {
    "window": {"x": 10, "y": 20, "size": 80, "response_ms": 900},
    "pairs": {"choice": 1, "response_ms": 900},
    "blind": {"rating": "about_right", "response_ms": 900},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_images(tmp_path_factory.mktemp("study") / "secret-folder")


def pixels(response):
    return np.asarray(Image.open(io.BytesIO(response.raise_for_status().content)))


def code(response):
    return response.status_code, response.json()["error"]["code"]


# Twelve pairs need a second plan.
@pytest.mark.parametrize(
    ("design", "people", "total"), [("window", 40, 2), ("pairs", 8, 12), ("blind", 16, 4)]
)
def test_participants_at_once_lose_and_repeat_no_answer(server, folder, design, people, total):
    study = make_study(server, folder, design, "--trials", total)
    tokens, together = [secrets.token_hex(16) for _ in range(people)], Barrier(2 * people)

    def take_part(person):
        together.wait()
        address, recorded = study.join(tokens[person]), []
        for trial in range(1, total + 1):
            stamp = 1000 * person + trial
            sent = server.client.put(
                f"{address}/{trial}", json=ANSWERS[design] | {"response_ms": stamp}
            )
            recorded += [stamp] * sent.raise_for_status().json()["recorded"]
        return recorded

    # Everyone has two tabs open, and both send every answer.
    with ThreadPoolExecutor(2 * people) as tabs:
        acknowledged = [stamp for tab in tabs.map(take_part, [*range(people)] * 2) for stamp in tab]
    expected = [1000 * person + trial for person in range(people) for trial in range(1, total + 1)]
    stored = study.table("answers")
    assert sorted(acknowledged) == sorted(int(row["response_ms"]) for row in stored) == expected
    assert len({(row["participant"], int(row["response_ms"]) // 1000) for row in stored}) == people
    assert all(int(row["response_ms"]) % 1000 == int(row["trial"]) for row in stored)
    turn = "first_rotation_deg" if design == "pairs" else "rotation_deg"
    assert {row[turn] for row in stored} == {"0", "90", "180", "270"}


def test_the_first_answer_stands_and_none_can_be_given_ahead(server, folder):
    study = make_study(server, folder, "window", "--trials", 2)
    me, put = study.join(), server.client.put
    assert code(put(f"{me}/2", json=ANSWERS["window"])) == (404, "not_found")
    assert put(f"{me}/1", json=ANSWERS["window"]).json()["recorded"]
    again = put(f"{me}/1", json=ANSWERS["window"] | {"size": 300})
    assert again.json() == {"answered": 1, "total": 2, "recorded": False}
    put(f"{me}/2", json=ANSWERS["window"])
    assert code(put(f"{me}/3", json=ANSWERS["window"])) == (404, "not_found")
    assert [row["size_px_640"] for row in study.table("answers")] == ["80.0", "80.0"]


def test_the_export_describes_the_pair_that_was_shown(server, folder):
    study = make_study(server, folder, "pairs")
    me, shown = study.join(), []
    for trial in range(1, 7):
        shown.append([pixels(server.client.get(f"{me}/{trial}/{side}.png")) for side in (0, 1)])
        server.client.put(f"{me}/{trial}", json={"choice": trial % 2, "response_ms": 1})
    rows = study.table("answers")
    assert [row["chosen"] for row in rows] == ["second", "first"] * 3
    assert len({frozenset((row["larger"], row["smaller"])) for row in rows}) == 6
    for row, pictures in zip(rows, shown, strict=True):
        names = [row["larger"], row["smaller"]][:: 1 if row["chosen"] == "first" else -1]
        for name, side, picture in zip(names, ("first", "second"), pictures, strict=True):
            frame = np.asarray(backdrop(ts.load(folder / name).grey, 640))
            assert np.array_equal(np.rot90(frame, int(row[f"{side}_rotation_deg"]) // 90), picture)
    results = study.table("results")
    assert list(results[0])[:4] == ["image", "jnd", "sd", "design"]
    estimates = [ts.estimate(folder / row["image"]).jnd for row in results]
    assert np.mean([float(r["jnd"]) for r in results]) == pytest.approx(np.mean(estimates), 1e-3)


def test_the_blind_condition_is_in_the_pixels_and_nowhere_else(server, folder):
    ratings_before = server.client.get("/feedback/summary").json()
    study = make_study(server, folder, "blind")
    sides, traffic = [], []
    for _ in range(3):
        me, mine = study.join(), []
        for trial in range(1, 5):
            picture = server.client.get(f"{me}/{trial}/0.png")
            assert Image.open(io.BytesIO(picture.content)).info == {}
            red = np.flatnonzero((pixels(picture)[320] == (255, 0, 0)).all(axis=1))
            sides.append(np.diff(red).max() - 1)
            reply = server.client.put(f"{me}/{trial}", json=ANSWERS["blind"])
            for response in (picture, reply):
                headers = {**response.headers, "date": "", "content-length": ""}
                mine.append((headers, response is reply and reply.text))
        traffic.append(mine)
    assert traffic[0] == traffic[1] == traffic[2]
    assert "secret" not in server.client.get(study.url).text + str(traffic)

    rows = study.table("answers")
    for row, side in zip(rows, sides, strict=True):
        estimate = ts.estimate(folder / row["image"]).window_px_640
        assert side == round(float(row["factor"]) * estimate)
    assert len({(row["participant"], row["image"]) for row in rows}) == 12
    counts = {row["factor"]: int(row["about_right"]) for row in study.table("results")}
    assert counts == Counter(row["factor"] for row in rows) and len(counts) == 3
    assert server.client.get("/feedback/summary").json() == ratings_before


def test_a_study_outlives_its_folder_and_a_restart(tmp_path, folder):
    copy = shutil.copytree(folder, tmp_path / "copy")
    with Server(tmp_path) as first:
        me = make_study(first, copy, "window").join()
        first.client.put(f"{me}/1", json=ANSWERS["window"])
        before = first.client.get(f"{me}/2/0.png")
    shutil.rmtree(copy)
    with Server(tmp_path, port=first.port) as second:
        assert second.client.put(me).json()["answered"] == 1
        assert np.array_equal(pixels(second.client.get(f"{me}/2/0.png")), pixels(before))
    assert me.split("/")[-2] not in second.log.read_text()


def test_a_study_can_be_full_closed_reopened_and_erased(server, folder):
    study = make_study(server, folder, "blind", "--max-participants", 1)
    me, put = study.join(), server.client.put
    assert code(put(f"{study.url}/{'0' * 32}")) == (409, "study_full")
    assert put(me).is_success
    study_command(server, "close", study.number)
    assert code(put(f"{me}/1", json=ANSWERS["blind"])) == (410, "study_closed")
    assert code(server.client.get(f"{me}/1/0.png")) == (410, "study_closed")
    assert "has closed" in server.client.get(study.url).text
    study_command(server, "reopen", study.number, "--max-participants", 2)
    assert put(f"{me}/1", json=ANSWERS["blind"]).json()["recorded"]
    study.join()
    assert study_command(server, "delete", study.number, input="n\n").exit_code == 1
    assert len(study.table("answers")) == 1
    study_command(server, "delete", study.number, input="y\n")
    assert code(server.client.get(study.url)) == (404, "not_found")
    assert make_study(server, folder, "blind").number > study.number


def test_an_early_export_says_which_images_it_lacks(server, folder):
    study = make_study(server, folder, "pairs")
    server.client.put(f"{study.join()}/1", json=ANSWERS["pairs"])
    exported = study_command(server, "export", study.number)
    lacking = exported.stderr.split("no result")[1]
    for file in folder.iterdir():
        assert (file.name in exported.stdout) != (file.name in lacking)


def test_bad_answers_and_addresses_are_refused_and_store_nothing(server, folder):
    study, other = (make_study(server, folder, "window") for _ in range(2))
    me, good = study.join(), ANSWERS["window"]
    changes = [{"size": 0}, {"size": 630}, {"x": -1}, {"y": None}, {"size": "80"}, {"choice": 0}]
    changes += [{"response_ms": -1}, {"response_ms": 10**30}, {"note": "x" * 300_000}]
    for body in [ANSWERS["pairs"], [], *(good | change for change in changes)]:
        assert server.client.put(f"{me}/1", json=body).status_code in (413, 422), body
    assert server.client.put(f"{me}/{10**30}", json=good).status_code == 422
    assert server.client.put(f"{study.url}/short").status_code == 422
    assert code(server.client.get(f"{me}/1/1.png")) == (404, "not_found")
    assert code(server.client.put(f"{other.url}/{me[-32:]}/1", json=good)) == (404, "not_found")
    assert code(server.client.get(f"/study/{study.number}")) == (404, "not_found")
    assert code(server.as_operator(f"/operator/studies/{10**30}")) == (404, "not_found")
    assert study.table("answers") == other.table("answers") == []


def test_results_are_for_the_operator_and_names_stay_text(server, folder, tmp_path):
    shutil.copy(folder / "secret-10.png", tmp_path / "=1+1 <i>.png")
    study = make_study(server, tmp_path, "window", "--title", "<script>x</script>")
    here = f"/operator/studies/{study.number}"
    assert "no answers yet" in server.as_operator(here).text
    assert code(server.as_operator(f"{here}/results.csv")) == (422, "study_error")
    server.client.put(f"{study.join()}/1", json=ANSWERS["window"])
    tables = [f"{here}/{name}.csv" for name in ("results", "answers", "observers")]
    for path in ["/operator/studies", here, f"{here}/images/0.jpg", *tables]:
        assert server.client.get(path).status_code == 401
        text = server.as_operator(path).raise_for_status().text
        assert path in tables or ("<script>x" not in text and "<i>.png" not in text)
    assert study.table("results")[0]["image"] == study.table("answers")[0]["image"]
    assert study.table("results")[0]["image"] == "'=1+1 <i>.png"


@pytest.mark.parametrize("design", ANSWERS)
def test_leavers_and_those_left_out_are_listed_but_change_no_result(server, folder, design):
    study = make_study(server, folder, design, "--trials", 4)

    def take_part(trials):
        me = study.join()
        for trial in range(1, trials + 1):
            server.client.put(f"{me}/{trial}", json=ANSWERS[design])

    take_part(4)
    alone = study.table("results")
    take_part(3)
    take_part(4)
    assert study.table("results") != alone
    assert study_command(server, "leave-out", study.number, "P3").exit_code == 0
    assert study.table("results") == alone
    reasons = {"P1": "", "P2": "too few answers", "P3": "left out by the operator"}
    assert {row["participant"]: row["flag"] for row in study.table("observers")} == reasons
    assert {row["participant"]: row["left_out"] for row in study.table("answers")} == reasons
    assert "P2 (too few answers)" in study_command(server, "export", study.number).stderr

    here = f"/operator/studies/{study.number}/participants/P1"
    assert server.client.put(here, json={"left_out": True}).status_code == 401
    assert "no participant P4" in study_command(server, "leave-out", study.number, 4).stderr
    study_command(server, "leave-out", study.number, "P3", "--undo")
    assert study.table("results") != alone
