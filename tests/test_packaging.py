import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.needs import need
from tests.server import Server
from tests.service.samples import photo
from texture_scale_app.settings import PREFIX, Settings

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
    fixed_by_the_image = {"host", "port", "database"}
    names = Settings.model_fields.keys() - fixed_by_the_image
    assert set(default["environment"]) == {PREFIX + name.upper() for name in names}


def test_help_loads_no_numerical_library_and_the_service_no_research_code():
    def modules(statement):
        return set(
            run(sys.executable, "-c", f"import sys; {statement}; print(*sys.modules)").split()
        )

    assert not modules("import texture_scale_app.cli") & {"numpy", "pydantic", "PIL"}
    served = modules("from texture_scale_app.service.application import create_app; create_app()")
    assert not served & {"texture_scale.training.thesis", "torch", "sklearn", "skimage", "numba"}
