"""Real JupyterLab, started as a DM starts it, with settings and a home of its own."""

import json
import sys
import urllib.request

from tests.support.processes import Process, free_port

PATIENCE = 60_000
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def own_jupyter(home):
    """Environment variables that keep Jupyter and IPython out of the user's real folders."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "XDG_DATA_HOME")
    return {name: str(home / name.lower()) for name in names}


class Lab(Process):
    def __init__(self, home):
        port, self.folder = free_port(), home / "My campaign"
        self.url = f"http://127.0.0.1:{port}"
        for name, settings in SETTINGS.items():
            path = home / "jupyter_config_dir/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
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

    def open(self, browser, link, **options):
        """Open the ready notebook, run its first cell, and paste `link` where it asks."""
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 1100}} | options)
        page.set_default_timeout(PATIENCE)
        page.goto(f"{self.url}/?token=test")
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        run(page, page.locator(".jp-CodeCell").first)
        page.locator(".jp-Stdin-input").fill(link)
        page.keyboard.press("Enter")
        page.locator(".tf-panel").wait_for()
        return page


def run(page, cell, source=None):
    cell.locator(".cm-content").click()
    if source:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
    page.keyboard.press("ControlOrMeta+Enter")
