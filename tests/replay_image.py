"""Replay the Dockerfile without a Docker engine: `python -m tests.replay_image [EXTRAS]`.

Its own COPY, RUN, ENV, HEALTHCHECK and CMD lines run in a scratch folder, with only the
dependencies that the project declares. As root, the service then runs as the image's user,
who can write to the data folder alone. This downloads packages, so it is no part of `pytest`.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

from tests.server import Server, free_port
from tests.service.samples import photo, rate, two_channels

CHECKOUT = Path(__file__).parents[1]


def instructions(root, port):
    text = (CHECKOUT / "Dockerfile").read_text().replace("\\\n", " ")
    text = re.sub(r"(?<=[ =])/(opt|data|source|tmp)\b", rf"{root}/\1", text)
    # The replay is outside any container, so it stays on loopback.
    text = text.replace("0.0.0.0", "127.0.0.1").replace("8000", str(port))
    return re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE)


def build(steps, extras):
    """Run the steps, and return the last of each kind with the final stage's environment."""
    path = f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.defpath}"
    for kind, rest in steps:
        if kind == "FROM":
            env = {"PATH": path, "EXTRAS": extras}
        elif kind == "ENV":
            env |= dict(pair.split("=") for pair in shlex.split(Template(rest).substitute(env)))
        elif kind == "WORKDIR":
            (folder := Path(rest)).mkdir(exist_ok=True)
        elif kind == "COPY" and "--from" not in rest:
            for name in rest.split()[:-1]:
                copy = shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy
                copy(CHECKOUT / name, folder / name)
        elif kind == "RUN":
            command = rest if os.geteuid() == 0 else re.sub(r"-[og] \d+", "", rest)
            subprocess.run(command, shell=True, cwd=folder, env=os.environ | env, check=True)
    return dict(steps), env


def replay_restore(server, volume, user):
    """The manual's steps, from a backup on the host into a new volume."""
    backup = (volume / "copy.sqlite3").read_bytes()
    for file in volume.glob("*.sqlite3*"):
        file.unlink()
    subprocess.run([*server.command, "restore", "-"], input=backup, env=server.env, check=True)
    owner = Path(server.env["TEXTURE_SCALE_DATABASE"]).stat().st_uid
    assert owner == (os.geteuid() or user)
    with server:
        rate(server).raise_for_status()
        assert server.client.get("/feedback/summary").json()["total"] == 2


def main(extras=""):
    with tempfile.TemporaryDirectory() as scratch:
        root, port = Path(scratch), free_port()
        root.chmod(0o755)
        last, env = build(instructions(root, port), extras)
        shutil.rmtree(root / "source")
        command = json.loads(last["CMD"])[:-1]
        if os.geteuid() == 0:
            user, group = last["USER"].split(":")
            # The one capability lets that user read a Python that lives in root's home.
            caps = [f"--{kind}-caps=+dac_read_search" for kind in ("inh", "ambient")]
            drop = [f"--reuid={user}", f"--regid={group}", "--clear-groups", *caps]
            command = [shutil.which("setpriv"), *drop, *command]
        server = Server(root / "data", command, port=port)
        server.env = env | {"TEXTURE_SCALE_PORT": str(port)}
        with server:
            subprocess.run(json.loads(last["HEALTHCHECK"].partition("CMD")[2]), env=env, check=True)
            assert "Drop or paste" in server.client.get("/").text
            for method in ("robust", "complete", *(["neural"] if "neural" in extras else [])):
                server.post("/estimate", photo(), method=method, explain=True).raise_for_status()
            if "neural" not in extras:
                assert "neural" not in server.client.get("/").text
                assert "pip install" in server.post("/estimate", photo(), method="neural").text
            for path in ("/analyse", "/map"):
                server.post(path, two_channels(), page=1, overlay=True).raise_for_status()
            rate(server).raise_for_status()
        with server:
            assert server.client.get("/feedback/summary").json()["total"] == 1
            assert "about_right" in server.run("feedback", "export").stdout
            assert server.run("backup", root / "data/copy.sqlite3").returncode == 0
        replay_restore(server, root / "data", int(last["USER"].partition(":")[0]))
    print("The image's steps give a working service.")


if __name__ == "__main__":
    main(*sys.argv[1:])
