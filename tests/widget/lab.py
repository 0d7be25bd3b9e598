"""Real JupyterLab, started as a DM starts it, with settings and a home of its own."""

import json
import sys
import urllib.request
from contextlib import contextmanager

from tests.support.presses import without_press_delay
from tests.support.processes import Process, free_port

PATIENCE = 60_000
PANEL = ".tokenflip-notebook"
SPIN = """import os, time
print("spin" + "ning", flush=True)
while os.path.exists("busy"): time.sleep(0.02)"""
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension/themes": {"adaptive-theme": True},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


def own_jupyter(home):
    """Environment variables that keep Jupyter and IPython out of the user's real folders."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "XDG_DATA_HOME")
    return {name: str(home / name.lower()) for name in names}


class Lab(Process):
    def __init__(self, home, *, save_widgets=False):
        port, self.folder = free_port(), home / "My campaign"
        self.url = f"http://127.0.0.1:{port}"
        saving = {"@jupyter-widgets/jupyterlab-manager/plugin": {"saveState": save_widgets}}
        for name, settings in (SETTINGS | saving).items():
            path = home / "jupyter_config_dir/lab/user-settings" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings))
        flags = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port",
            port,
            "--IdentityProvider.token=test",
        ]
        flags += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.news_url=None"]
        flags += ["--LabApp.extension_manager=readonly"]
        command = [sys.executable, "-m", "tokenflip_widget", self.folder, *flags]
        super().__init__(command, port, home / "lab.log", own_jupyter(home))

    def answers(self):
        with urllib.request.urlopen(f"{self.url}/api", timeout=10) as response:
            return response.status == 200

    def __exit__(self, *_):
        self.stop()  # So that it ends its kernels.

    def open(self, browser, link, *, press_delay=False, **options):
        """Open the ready notebook, run its first cell, and paste `link` where it asks."""
        context = browser.new_context(**{"viewport": {"width": 1400, "height": 1100}} | options)
        page = (context if press_delay else without_press_delay(context)).new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(f"{self.url}/?token=test")
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        run(page, page.locator(".jp-CodeCell").first)
        page.locator(".jp-Stdin-input").fill(link)
        page.keyboard.press("Enter")
        page.locator(f"{PANEL} .tokenflip-table").wait_for()
        return page

    @contextmanager
    def busy(self, page):
        """Keeps the second cell running."""
        cell, flag = page.locator(".jp-CodeCell").nth(1), self.folder / "busy"
        flag.touch()
        run(page, cell, SPIN)
        cell.locator(".jp-OutputArea-output", has_text="spinning").wait_for()
        yield
        flag.unlink()


def run(page, cell, source=None):
    cell.locator(".cm-content").click()
    if source:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
    page.keyboard.press("ControlOrMeta+Enter")
