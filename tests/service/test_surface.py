"""What the service shows to the network and its log."""

import html
import pkgutil
import random
import re
import subprocess
import sys
from importlib import import_module
from urllib.parse import urljoin

import pytest
from fastapi.params import Form

from tests.server import OPERATOR_TOKEN, Server
from tests.service.samples import error_of, photo, two_channels
from texture_scale_app.service import routes
from texture_scale_app.settings import InvalidSetting, read_settings

PAGES = ("/", "/batch", "/compare", "/feedback", "/docs", "/operator", "/operator/studies")


def test_listens_on_loopback_only(server):
    listening = [c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@pytest.mark.parametrize("path", PAGES)
def test_pages_have_a_strict_policy_and_links_that_stay_under_a_prefix(server, path):
    response = server.as_operator(path)
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    links = re.findall(r'(?:href|src)="([^"]*)"', response.text)
    assert links
    for link in links:
        # As a browser resolves it behind a proxy that strips /lab.
        target = urljoin(f"/lab{path}", link)
        assert target.startswith("/lab/")
        assert server.as_operator(target.removeprefix("/lab")).status_code == 200, link


@pytest.mark.parametrize(
    "name", ["__init__.py", "../app/settings.py", "%2e%2e/templates/base.html", "no.js", "a%00.js"]
)
def test_only_assets_are_served(server, name):
    error_of(server.client.get(f"/static/{name}"), 404)


@pytest.mark.parametrize(
    ("path", "status"),
    [("/nowhere", 404), ("/study/deleted", 404), ("/operator", 401), ("/estimate", 405)],
)
def test_people_get_a_page_for_an_error_and_scripts_get_json(server, path, status):
    message = error_of(server.client.get(path), status)["message"]
    page = server.client.get(path, headers={"Accept": "text/html,*/*;q=0.8"})
    assert (page.status_code, page.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert message in html.unescape(page.text)
    assert ("WWW-Authenticate" in page.headers) == (status == 401)


def test_no_route_leaves_its_form_to_the_parser_that_spools_to_disk():
    for module in pkgutil.iter_modules(routes.__path__):
        for route in import_module(f"{routes.__name__}.{module.name}").router.routes:
            assert not (route.body_field and isinstance(route.body_field.field_info, Form)), route


def test_log_and_metrics_hold_no_file_name(server):
    for content in (photo(), b"not an image"):
        server.client.post("/estimate", files={"image": ("patient-0042.png", content)})
    server.client.get("/patient-0042.png")
    metrics = server.client.get("/metrics").text
    assert 'texture_scale_requests_total{method="POST",route="/estimate",status="200"}' in metrics
    assert "POST /estimate 200" in server.log.read_text()
    assert "patient" not in metrics + server.log.read_text()


def test_mutated_files_never_cause_a_server_error(server):
    rng = random.Random(0)
    originals = [photo(256, format=kind) for kind in ("PNG", "JPEG", "GIF", "WEBP", "BMP")]
    statuses = set()
    for original in [*originals, two_channels()] * 20:
        content = bytearray(original)
        for _ in range(rng.randint(1, 6)):
            content[rng.randrange(rng.choice((40, 400, len(content))))] = rng.randrange(256)
        cut = rng.choice((len(content), len(content), rng.randrange(len(content))))
        statuses.add(server.post("/estimate", bytes(content[:cut]), page=1).status_code)
    assert statuses == {200, 415, 422}


def test_schemathesis_finds_no_server_error_or_undeclared_answer(server, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,"
        "content_type_conformance,response_schema_conformance"
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--checks", checks, "--seed", "1", "--max-examples", "25"]
    command += ["--phases", "coverage,fuzzing", "-H", f"Authorization: Bearer {OPERATOR_TOKEN}"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"\d{3,} generated", run.stdout)


def test_real_answers_fit_the_schema(server):
    import schemathesis

    schema = schemathesis.openapi.from_dict(server.client.get("/openapi.json").json())
    for path, fields in {
        "/estimate": {"overlay": True, "explain": True, "describe": True},
        "/analyse": {"overlay": True},
        "/map": {"overlay": True},
        "/preview": {},
    }.items():
        response = server.post(path, two_channels(), page=1, **fields)
        assert response.status_code == 200
        response.request.read()
        schema[path]["POST"].validate_response(response)


def test_limits_are_settings(tmp_path):
    with Server(tmp_path, min_side=128, max_side=300, max_megapixels=1) as server:
        assert server.post("/estimate", photo(128)).status_code == 200
        assert "300 px" in error_of(server.post("/estimate", photo(320)), 422)["message"]
        over = server.post("/estimate", photo(1001), downscale=True)
        assert "1 megapixel" in error_of(over, 422)["message"]


def test_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("TEXTURE_SCALE_WORKERS", "many")
    with pytest.raises(InvalidSetting, match="TEXTURE_SCALE_WORKERS"):
        read_settings()
    assert read_settings(workers=3, port=None).workers == 3
