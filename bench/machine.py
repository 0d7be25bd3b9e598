"""What a run was measured on."""

import platform
import re
import subprocess
from pathlib import Path

import psutil
from msgspec import json

from .processes import ROOT

DESCRIBE = """
import platform, sysconfig
from importlib.metadata import version
flags = " ".join(map(str, sysconfig.get_config_vars("CONFIG_ARGS", "PY_CFLAGS_NODIST")))
guided = "with" if "--enable-optimizations" in flags or "-fprofile-use" in flags else "without"
print(f"Python {platform.python_version()} built {guided} profile-guided optimisation,", end=" ")
print("aiohttp", version("aiohttp"))
"""


def machine(python: Path) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    peer = json.decode((ROOT / "bench/peer/package.json").read_bytes())["dependencies"]
    build = subprocess.check_output([python, "-c", DESCRIBE], text=True).strip()
    return (
        f"Measured on {psutil.cpu_count()} cores of {model[1] if model else platform.machine()} with "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, under {platform.system()}: "
        f"{build}, "
        f"Redis {_version('redis-server')}, Node {_version('node')}, Socket.IO {peer['socket.io']}, "
        f"Chromium {_version('chromium')}."
    )


def _version(program: str) -> str:
    told = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout
    return str(re.findall(r"\d+\.\d+\.\d+", told)[0])
