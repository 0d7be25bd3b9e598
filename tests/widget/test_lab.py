"""Real JupyterLab in a real browser, against the real server."""

import re

import pytest

from tests.support.processes import eventually
from tests.widget.evening import play_evening
from tests.widget.lab import Lab, run


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path) as process:
        yield process


def says(element, text):
    element.filter(has_text=text).wait_for()


def test_a_dm_plays_from_jupyterlab(lab, browser, start_server, client, wire):
    server = start_server()
    dm = client(server.create_table())
    play_evening(dm)
    chidi = wire(dm.invite("Chidi").url)
    page = lab.open(browser, f' "{dm.link.url}" ')
    panel, cells = page.locator(".tf-panel"), page.locator(".jp-CodeCell")

    def shows_pool(label):
        panel.get_by_role("img", name=label).wait_for()

    # A click reaches a player's socket.
    shows_pool("Players 3, DM 3")
    panel.locator(".tf-card", has_text="Pip").get_by_role("button", name="Bond +1").click()
    chidi.until(lambda frame: frame.get("entry", {}).get("op") == "award")
    assert chidi.view["players"]["chidi"]["inspiration"] == 1

    # New rolls take neither the cursor nor what was typed.
    chidi.do("report_roll", roll="first", kind="check", d20s=[5], label="First")
    panel.get_by_role("tab", name="Rolls").click()
    first = panel.locator(".tf-card", has_text="First")
    first.get_by_label("Target").press_sequentially("1")
    chidi.do("report_roll", roll="second", kind="check", d20s=[5], label="Second")
    panel.locator(".tf-card", has_text="Second").wait_for()
    page.keyboard.type("8")
    first.get_by_role("button", name="Set").click()
    assert dm.wait_for(lambda table: table.rolls["first"].target == 18, 60)

    # A player's spend shows while another cell is busy.
    run(
        page,
        cells.nth(1),
        "import os; print('spin' + 'ning', flush=True); any(iter(lambda: os.path.exists('stop'), None))",
    )
    says(cells.nth(1), "spinning")
    chidi.do("boost", roll="second")
    shows_pool("Players 2, DM 4")
    says(cells.nth(1).locator(".jp-InputPrompt"), "[*]:")
    (lab.folder / "stop").touch()

    # The panel outlives the server, and running its cell again asks for nothing.
    server.kill()
    says(panel.locator(".tf-state"), "Reconnecting")
    server.start()
    dm.adjust_pool(players=1)
    shows_pool("Players 3, DM 4")
    run(page, cells.first)
    says(cells.first.locator(".jp-InputPrompt"), "[3]:")
    shows_pool("Players 3, DM 4")

    # A refusal is one line, and the saved notebook holds no key.
    run(page, cells.nth(1), "dm.award('Ana', 'courage')")
    says(
        cells.nth(1).locator(".jp-OutputArea-output"),
        re.compile(r"^Refused: 'courage' .* flaw or table\.\s*$"),
    )
    page.keyboard.press("ControlOrMeta+s")
    notebook = lab.folder / "campaign.ipynb"
    eventually(lambda: "flaw or table" in notebook.read_text("utf-8"))
    assert dm.link.key not in notebook.read_text("utf-8")
    page.close()
