"""The API page and docs/api.md leave nothing unexplained."""

import inspect
import re
from pathlib import Path

import pytest

import texture_scale as ts

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "api.md").read_text("utf-8")


@pytest.fixture(scope="module")
def api(server):
    return server.client.get("/openapi.json").json()


def forms(api):
    bodies = (
        (path, operation.get("requestBody", {}).get("content", {}).get("multipart/form-data"))
        for path, operations in api["paths"].items()
        for operation in operations.values()
    )
    return {path: body["schema"] for path, body in bodies if body}


def test_every_field_has_a_meaning(api, server):
    schemas = api["components"]["schemas"] | forms(api)
    fields = {
        f"{name}.{key}": field
        for name, schema in schemas.items()
        for key, field in schema.get("properties", {}).items()
    }
    assert {"Estimate.jnd", "Region.x", "/similarity.a"} < fields.keys()
    assert [name for name, field in fields.items() if not field.get("description")] == []
    assert '<td class="prose"></td>' not in server.client.get("/docs").text


def test_the_manual_names_every_form_field(api):
    names = {
        re.sub("_[ab]$", "", key) for form in forms(api).values() for key in form["properties"]
    }
    assert [name for name in names if not re.search(f"`{name}[`=]", MANUAL)] == []


@pytest.mark.parametrize("name", [name for name in ts.__all__ if name.islower()])
def test_the_manual_names_every_argument(name):
    written = re.search(rf"`{name}\((.*?)\)`", MANUAL)
    assert written, name
    parameters = inspect.signature(getattr(ts, name)).parameters
    assert re.findall(r"\w+", written[1]) == list(parameters)


def test_the_manual_names_every_error_code():
    folders = ("core", "app/service", "app/storage")
    source = "".join(
        path.read_text("utf-8") for name in folders for path in (ROOT / name).rglob("*.py")
    )
    declared = r'\bcode = "(\w+)"|Refusal\(\s*\d+,\s*"(\w+)"|code, cause = "(\w+)"|"code": "(\w+)"'
    codes = {"".join(groups) for groups in re.findall(declared, source)}
    assert {"unknown_descriptor", "internal_error", "worker_lost", "overloaded"} < codes
    assert sorted(code for code in codes if f"`{code}`" not in MANUAL) == []
