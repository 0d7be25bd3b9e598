"""The wheel, in a new virtual environment outside the checkout, with no Node in reach."""

import io
import json
import re
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.support.processes import Process, clean_environment, eventually, free_port

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.timeout(900)

SPEND = """
import sys
from tokenflip_widget import connect
dm = connect(sys.argv[1])
dm.start_session(tokens=4)
print(dm.plan("Rope", "Hob").text)
assert "tokenflip-notebook" in dm.panel().table._esm
"""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The new environment's folder of programs."""
    home = tmp_path_factory.mktemp("stranger")
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    pip = [home / "venv/bin/pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", home, ROOT], check=True)
    (wheel,) = home.glob("tokenflip-*.whl")
    subprocess.run([*pip, "install", "--no-compile", f"{wheel}[notebook]"], check=True)
    return home / "venv/bin"


@pytest.fixture
def stranger(programs, tmp_path, monkeypatch):
    """Their environment variables."""
    monkeypatch.chdir(tmp_path)
    return {"PATH": str(programs), "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "share")}


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as response:
        return response.read()


def test_it_serves_the_page_and_the_module_and_plays_a_spend(programs, stranger, tmp_path):
    port = free_port()
    command = [programs / "tokenflip", "serve", "--port", port, "--first-table", "Ours"]
    with Process(command, port, tmp_path / "log", stranger) as server:
        link = eventually(lambda: re.search(r"DM link: +(\S+)", server.output()))[1]
        origin = link.partition("/t/")[0]

        wanted = re.findall(r'(?:src|href)="(/[^"]+)"', fetch(link).decode())
        assert any(path.endswith(".js") for path in wanted)
        assert all(fetch(origin + path) for path in wanted)

        manifest = json.loads(fetch(f"{origin}/foundry/module.json"))
        module = zipfile.ZipFile(io.BytesIO(fetch(manifest["download"])))
        assert set(module.namelist()) == {
            "LICENSE",
            "module.json",
            "lang/en.json",
            "bundle/tokenflip.js",
            "bundle/tokenflip.css",
        }
        assert json.loads(module.read("module.json")) == manifest

        told = subprocess.check_output(
            [programs / "python", "-c", SPEND, link], env=clean_environment(**stranger)
        )
        assert told.startswith(b"The DM flips 1 token for Good Planning")
    assert (tmp_path / "share/tokenflip/tokenflip.sqlite3").exists()


def test_it_opens_the_notebook(programs, stranger, tmp_path):
    port = free_port()
    jupyter = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--IdentityProvider.token=t",
    ]
    command = [programs / "tokenflip", "notebook", tmp_path / "campaign", *jupyter]
    lab = Process(command, port, tmp_path / "log", stranger).start()
    try:
        notebook = json.loads(fetch(f"http://127.0.0.1:{port}/api/contents/campaign.ipynb?token=t"))
        page = fetch(f"http://127.0.0.1:{port}/lab/tree/campaign.ipynb?token=t")
    finally:
        lab.stop()
    assert any("connect(" in cell["source"] for cell in notebook["content"]["cells"])
    assert all(extension in page for extension in (b"@jupyter-widgets/jupyterlab-manager", b"anywidget"))
