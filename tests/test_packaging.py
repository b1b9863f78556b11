import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.needs import need
from tests.server import Server
from tests.service.samples import photo
from texture_scale_app.settings import PREFIX

CHECKOUT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    need(shutil.which("git") and (CHECKOUT / ".git").exists(), "needs a git checkout")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_installed_copy_serves_its_page_and_an_estimate(source, tmp_path):
    site = tmp_path / "site"
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation")
    run(*pip, "--target", site, source(tmp_path))
    packages = {path.parent.name for path in site.glob("*/__init__.py")}
    assert packages == {"texture_scale", "texture_scale_app"}
    server = Server(tmp_path)
    server.env["PYTHONPATH"] = str(site)
    where = "import texture_scale_app.static as static; print(static.__file__)"
    assert run(sys.executable, "-c", where, env=server.env, cwd=tmp_path).startswith(str(site))
    with server:
        assert "Drop or paste" in server.client.get("/").text
        assert server.client.get("/static/js/calculator/main.js").status_code == 200
        assert server.client.get("/feedback/summary").status_code == 200
        assert server.post("/estimate", photo()).json()["window_px"] > 0


def test_compose_file_is_private_until_published_and_passes_on_every_setting():
    need(shutil.which("docker-compose"), "needs docker-compose on PATH")

    def service(**env):
        command = ("docker-compose", "--env-file", os.devnull, "config", "--format", "json")
        config = run(*command, cwd=CHECKOUT, env={"PATH": os.environ["PATH"], **env})
        return json.loads(config)["services"]["texture-scale"]

    default = service()
    assert [port["host_ip"] for port in default["ports"]] == ["127.0.0.1"]
    assert default["read_only"]
    assert service(TEXTURE_SCALE_PUBLISH="0.0.0.0")["ports"][0]["host_ip"] == "0.0.0.0"
    manual = (CHECKOUT / "docs/deployment.md").read_text("utf-8")
    settings = set(re.findall(rf"^\| `({PREFIX}\w+)`", manual, re.MULTILINE))
    fixed_by_the_image = {PREFIX + name for name in ("HOST", "PORT", "DATABASE")}
    assert set(default["environment"]) == settings - fixed_by_the_image


def test_help_loads_no_numerical_library_and_the_service_no_research_code():
    def modules(statement):
        return set(
            run(sys.executable, "-c", f"import sys; {statement}; print(*sys.modules)").split()
        )

    assert not modules("import texture_scale_app.cli") & {"numpy", "pydantic", "PIL"}
    served = modules("from texture_scale_app.service.application import create_app; create_app()")
    assert not served & {"texture_scale.training.thesis", "torch", "sklearn", "skimage", "numba"}


@pytest.mark.parametrize(
    ("system", "machine", "package", "works", "fails"),
    [
        ("win32", "AMD64", "numpy", "2.5.1", ["2.5.2", "2.5.3", "2.5.4", "2.5.5"]),
        ("darwin", "x86_64", "numba", "0.62.1", ["0.63.0"]),
    ],
)
def test_a_platform_is_offered_no_release_that_fails_there(system, machine, package, works, fails):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    platform, offered = {"sys_platform": system, "platform_machine": machine}, [works, *fails]
    for asked in map(Requirement, project["dependencies"]):
        if asked.name == package and (not asked.marker or asked.marker.evaluate(platform)):
            offered = list(asked.specifier.filter(offered))
    assert offered == [works]
