"""The processes under measurement, each on a free loopback port."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

from .figures import require
from .options import Options

ROOT = Path(__file__).parent.parent
HOST = "127.0.0.1"
HOST_KEY = "the-benchmark-makes-its-own-tables"
RATE_LIMIT = 1_000_000  # The limiter does its work, and never refuses.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TOKENFLIP_")}
BASELINE = "6ebca36"  # The commit that 0.1.0 was released from.


@dataclass(frozen=True)
class Service:
    port: int
    process: psutil.Process

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    @property
    def memory(self) -> int:
        return self.process.memory_info().rss


@dataclass(frozen=True)
class Store:
    name: str
    flags: tuple[str, str]
    service: Service | None = None

    @property
    def key(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_memory: int = 0  # Unless it was watched.


def new_folder(options: Options) -> Path:
    return Path(tempfile.mkdtemp(dir=options.folder))


@contextmanager
def service(options: Options, *command: object, source: Path = ROOT) -> Iterator[Service]:
    """Run a command, with a free port in place of "PORT", and wait until it listens."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    words = [str(port if word == "PORT" else word) for word in command]
    log = new_folder(options) / "output"
    with log.open("wb") as output:
        process = subprocess.Popen(words, stdout=output, stderr=output, cwd=ROOT, env=_environment(source))
    try:
        deadline = time.monotonic() + 60
        while not _listens(port):
            starting = process.poll() is None and time.monotonic() < deadline
            require(starting, f"`{' '.join(words)}` did not start:\n{log.read_text()}")
            time.sleep(0.005)
        yield Service(port, psutil.Process(process.pid))
    except Exception as error:
        if process.poll() is not None:
            error.add_note(f"`{' '.join(words)}` had stopped:\n{log.read_text()}")
        raise
    finally:
        # A profile is written on a graceful stop. Nothing else needs one.
        process.terminate() if "cProfile" in words else process.kill()
        process.wait()


def _environment(source: Path) -> dict[str, str]:
    path = os.pathsep.join(str(source / part) for part in ("rules", "server"))
    # Some rows lay their tables on a Redis that does not sync.
    return ENVIRONMENT | {"PYTHONPATH": path, "TOKENFLIP_TRUST_REDIS": "1"}


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def redis(options: Options, fsync: str = "always") -> Iterator[Store]:
    """With the settings that compose.yaml gives it, but for `fsync`."""
    settings = {
        "bind": HOST,
        "port": "PORT",
        "dir": new_folder(options),
        "appendfsync": fsync,
        "auto-aof-rewrite-percentage": 0,  # Its fork would land in one contender's round and not another's.
    }
    flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
    with service(options, "redis-server", ROOT / "deploy/redis.conf", *flags) as started:
        yield Store("Redis", ("--redis", f"redis://{HOST}:{started.port}"), started)


@contextmanager
def sqlite(options: Options) -> Iterator[Store]:
    yield Store("SQLite", ("--data", str(new_folder(options))))


STORES: tuple[Callable[[Options], AbstractContextManager[Store]], ...] = (sqlite, redis)


@cache
def baseline(options: Options) -> Path | None:
    """The source of 0.1.0, unless this checkout lacks its commit."""
    folder = new_folder(options)
    command = ["git", "archive", "--output", folder / "source.tar", BASELINE]
    if subprocess.run([str(word) for word in command], cwd=ROOT).returncode:
        return None
    subprocess.run(["tar", "-xf", "source.tar"], cwd=folder, check=True)
    return folder


@contextmanager
def tokenflip(
    options: Options, store: Store, *, source: Path = ROOT, rate_limit: int = RATE_LIMIT
) -> Iterator[Service]:
    profiler = ("-m", "cProfile", "-o", options.profile) if options.profile else ()
    flags = ("--port", "PORT", "--host-key", HOST_KEY, "--rate-limit", rate_limit, *store.flags)
    command = (options.python, *profiler, "-m", "tokenflip_server", "serve", *flags)
    with service(options, *command, source=source) as started:
        yield started


def table_command(options: Options, store: Store, *arguments: object) -> Usage:
    """Run `tokenflip table …` to its end."""
    command = [str(options.python), "-m", "bench.stopwatch", "table", *map(str, arguments), *store.flags]
    peak = 0
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=ROOT, env=_environment(ROOT)
    ) as process:
        watched = psutil.Process(process.pid)
        # Sampled, as the peak that the system keeps for a child starts at its parent's size.
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, watched.memory_info().rss)
            time.sleep(0.005)
        output, _ = process.communicate()
    require(process.returncode == 0, f"`{' '.join(command)}` failed:\n{output}")
    return Usage(float(output.split()[-1]), peak)
