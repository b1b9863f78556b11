import csv
import io
import sqlite3
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.server import OPERATOR_TOKEN, Server
from tests.service.samples import error_of, lab_model, photo, rate
from texture_scale_app.storage import feedback
from texture_scale_app.storage.database import MIGRATIONS, Database, StorageUnavailable
from texture_scale_app.storage.receipts import Receipts
from texture_scale_app.storage.serving import served_settings


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A service with no operator token, and no place for a database."""
    folder = tmp_path_factory.mktemp("bare")
    (folder / "file").touch()
    with Server(folder, operator_token="", database=folder / "file" / "db") as running:
        yield running


def total(server):
    return server.client.get("/feedback/summary").json()["total"]


def test_rating_survives_a_kill_and_a_second_replaces_it(tmp_path):
    with Server(tmp_path) as server:
        untouched = server.database.read_bytes()
        answer = server.post("/estimate", photo((300, 400))).json()
        assert server.database.read_bytes() == untouched
        assert rate(server, "much_too_small", answer["estimate_id"]).status_code == 201
        server.process.kill()
    with Server(tmp_path) as server:
        assert server.client.get("/feedback/summary").json()["counts"]["much_too_small"] == 1
        assert (
            rate(server, "about_right", answer["estimate_id"], comment="Ça va").status_code == 201
        )
        (row,) = csv.DictReader(io.StringIO(server.run("feedback", "export").stdout))
    assert row.pop("rated_at").endswith("+00:00")
    kept = ("method", "model_version", "jnd", "window_px", "image_width_px", "image_height_px")
    assert row == {"rating": "about_right", "comment": "Ça va"} | {k: str(answer[k]) for k in kept}


def test_one_picture_s_result_counts_once_for_each_rater(server):
    def rated(image=None, rater=None, **fields):
        before = total(server)
        answer = server.post("/estimate", image or photo(301), **fields).json()
        assert rate(server, estimate_id=answer["estimate_id"], rater=rater).status_code == 201
        return total(server) - before

    assert [rated(), rated(), rated(pixel_size="1um", overlay=True)] == [1, 0, 0]
    assert [rated(rater="ann"), rated(rater="ann"), rated(rater="bo")] == [1, 0, 1]
    assert [rated(photo(302)), rated(method="simplified"), rated(region="0,0,280")] == [1, 1, 1]


def test_any_characters_sign_in_and_commands_learn_how_the_service_runs(tmp_path, monkeypatch):
    token, model = "clé d’accès", lab_model(tmp_path)
    with Server(tmp_path, operator_token=token, model=model.name) as server:
        for given in (token, unicodedata.normalize("NFD", token)):
            assert server.client.get("/operator", auth=("Zoë", given)).status_code == 200
        for header, status in ((f"Bearer {token}", 200), ("Basic é", 401), (token, 401)):
            answer = server.client.get("/operator", headers={"Authorization": header.encode()})
            assert answer.status_code == status
        monkeypatch.setenv("TEXTURE_SCALE_DATABASE", str(server.database))
        monkeypatch.setenv("TEXTURE_SCALE_PORT", "9")
        assert (served_settings().port, served_settings().model) == (server.port, model)
    assert (served_settings().port, served_settings().model) == (9, model)


def test_only_estimates_that_this_service_gave_can_be_rated(server, tmp_path):
    answer = server.post("/estimate", photo()).json()
    own, foreign = answer["estimate_id"], Receipts(tmp_path / "other").issue(answer, b"pixels")
    spliced = f"{foreign.rpartition('.')[0]}.{own.rpartition('.')[2]}"
    for estimate_id in (foreign, spliced, "made-up", "é.☃"):
        assert error_of(rate(server, estimate_id=estimate_id), 422)["code"] == "unknown_estimate"


def test_rating_and_comment_are_bounded(server):
    assert "about_right" in error_of(rate(server, "fine"), 422)["message"]
    assert "2000" in error_of(rate(server, comment="x" * 2001), 422)["message"]
    assert error_of(rate(server, comment="x" * 300_000), 413)["code"] == "body_too_large"


def test_comments_stay_text_and_only_the_operator_sees_them(server):
    comment = "=1+1 <script>alert(1)</script>'); DROP TABLE feedback;--"
    assert rate(server, comment=comment).status_code == 201
    assert "&lt;script&gt;alert(1)" in server.as_operator("/operator").text
    assert "'=1+1 <script>" in server.as_operator("/operator/feedback.csv").text
    for public in ("/feedback", "/feedback/summary"):
        assert "alert(1)" not in server.client.get(public).text
    for private in ("/operator", "/operator/feedback.csv"):
        error_of(server.client.get(private), 401)
        error_of(server.client.get(private, auth=("operator", "guess")), 401)
        assert server.client.get(private, auth=("anyone", OPERATOR_TOKEN)).status_code == 200


def test_operator_pages_are_closed_without_a_token(bare):
    for auth in (None, ("operator", "")):
        assert error_of(bare.client.get("/operator", auth=auth), 403)["code"] == "operator_closed"
    page = bare.client.get("/operator", headers={"Accept": "text/html"})
    assert (page.status_code, "<h1>This page is closed" in page.text) == (403, True)


def test_backup_of_a_live_database_is_whole_and_overwrites_nothing(server, tmp_path):
    rate(server)
    before, copy = total(server), tmp_path / "copy.sqlite3"
    with ThreadPoolExecutor(2) as threads:
        ratings = [threads.submit(rate, server) for _ in range(12)]
        assert server.run("backup", copy).returncode == 0
    assert {rating.result().status_code for rating in ratings} == {201}
    with Database(copy).reading() as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    assert before <= len(feedback.rows(Database(copy))) <= before + 12
    for existing in (copy, server.database):
        assert "already exists" in server.run("backup", existing).stderr
    assert total(server) == before + 12


def test_commands_do_not_invent_a_missing_database(tmp_path):
    stopped = Server(tmp_path)
    for command in (("feedback", "export"), ("backup", tmp_path / "copy")):
        assert "no database" in stopped.run(*command).stderr
    assert list(tmp_path.iterdir()) == []


def test_first_schema_migrates_with_its_rows_and_a_newer_one_is_refused(tmp_path):
    path = tmp_path / "old.sqlite3"
    with closing(sqlite3.connect(path)) as old:
        old.executescript(
            MIGRATIONS[0].read_text()
            + "INSERT INTO feedback VALUES ('a', 'then', 'about_right', '', 'm', 'v', 1, 2, 3, 4);"
            + "PRAGMA user_version=1"
        )
    database = Database(path)
    assert feedback.counts(database)["about_right"] == 1
    with database.writing() as connection:
        assert connection.execute("PRAGMA user_version").fetchone()[0] == len(MIGRATIONS)
        connection.execute(f"PRAGMA user_version={len(MIGRATIONS) + 1}")
    with pytest.raises(StorageUnavailable, match="newer"):
        feedback.counts(database)


def test_read_only_database_refuses_ratings_but_not_estimates(server):
    def set_write_version(version):
        # File modes do not bind root. A later write version in the header binds everyone.
        with server.database.open("r+b") as file:
            file.seek(18)
            file.write(bytes([version]))

    before = total(server)
    set_write_version(3)
    try:
        assert "readonly" in error_of(rate(server), 503)["message"]
        assert total(server) == before
    finally:
        set_write_version(1)
    assert rate(server).status_code == 201


def test_service_starts_where_no_database_can_be_made(bare):
    assert error_of(rate(bare), 503)["code"] == "storage_unavailable"
