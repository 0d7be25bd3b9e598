import json
import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.widget.lab import own_jupyter
from tokenflip_widget.__main__ import main, place_notebook

MANUAL = Path(__file__).parents[2] / "docs" / "notebook.md"


def test_the_shipped_notebook_runs_and_saves_no_key(evening, tmp_path, monkeypatch):
    for name, value in (own_jupyter(tmp_path) | {"TOKENFLIP_LINK": evening.link.url}).items():
        monkeypatch.setenv(name, value)
    place_notebook(tmp_path)
    notebook = nbformat.read(tmp_path / "campaign.ipynb", 4)
    NotebookClient(notebook, timeout=180, store_widget_state=True).execute(cwd=tmp_path)

    shown = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/png" in output.get("data", ()) for output in shown) == 3
    saved = json.dumps(notebook)
    assert all(text in saved for text in ("AnyModel", "A grappling hook", "pool is empty"))
    assert evening.link.key not in saved


def test_the_manuals_examples_run(dm_link, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKENFLIP_LINK", dm_link)
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(example, names)
    with names["dm"] as dm:
        assert "Captain Mira" in dm.recap()
    assert (tmp_path / "ledger.csv").exists()


def test_the_dms_own_notebook_is_never_overwritten(tmp_path):
    (tmp_path / "campaign.ipynb").write_text("mine")
    place_notebook(tmp_path)
    assert (tmp_path / "campaign.ipynb").read_text() == "mine"


def test_the_command_explains_what_stops_it(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Name another folder"):
        main([str(tmp_path / "file")])
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    with pytest.raises(SystemExit, match=r"(?s)`notebook` extra.* jupyterlab matplotlib pandas"):
        main([str(tmp_path)])
