"""Real Redis and Tokenflip processes on free loopback ports."""

import asyncio
import os
import socket
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tokenflip_server import tables
from tokenflip_server.stores.redis import RedisStore
from tokenflip_server.stores.sqlite import SqliteStore

TOKENFLIP = [sys.executable, "-m", "tokenflip_server"]
DURABLE = ["--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction", "--save", ""]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=30):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{condition} was still false after {seconds} s"
        time.sleep(0.02)
    return value


def clean_environment(**extra):
    return {name: value for name, value in os.environ.items() if not name.startswith("TOKENFLIP_")} | extra


def tokenflip(*arguments, check=True, **options):
    """Run the command line, and return the finished process."""
    options = {"env": clean_environment(), "stdin": subprocess.DEVNULL, "encoding": "utf-8"} | options
    done = subprocess.run([*TOKENFLIP, *map(str, arguments)], capture_output=True, timeout=120, **options)
    assert not check or done.returncode == 0, done.stderr
    return done


class Process:
    """Can be killed and started again on the same port, with the same data. Its output goes to `log`."""

    def __init__(self, command, port, log, environment=None):
        self.command, self.port, self.log = [str(word) for word in command], port, Path(log)
        self.environment = clean_environment(**(environment or {}))
        self.process = None

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self.environment
            )
        try:
            eventually(self._ready, 60)
        except BaseException:
            self.kill()
            raise
        return self

    def _ready(self):
        assert self.process.poll() is None, self.output()
        try:
            return self.answers()
        except OSError:
            return False

    def answers(self):
        socket.create_connection(("127.0.0.1", self.port), 5).close()
        return True

    def kill(self):
        """As `kill -9` does."""
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def output(self):
        return self.log.read_text(errors="replace")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Redis(Process):
    """Durable unless `settings` say otherwise."""

    def __init__(self, folder, *settings):
        folder, port = Path(folder), free_port()
        folder.mkdir(parents=True, exist_ok=True)
        command = [
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            port,
            "--dir",
            folder,
            *DURABLE,
            *settings,
        ]
        super().__init__(command, port, folder / "redis.log")
        self.url = f"redis://127.0.0.1:{port}"
        self.flags = ["--redis", self.url]

    def answers(self):
        with socket.create_connection(("127.0.0.1", self.port), 5) as connection:
            connection.sendall(b"PING\r\n")
            return connection.recv(100).startswith((b"+PONG", b"-NOAUTH"))


class Server(Process):
    """`tokenflip serve`. `store` is `["--redis", URL]` or `["--data", FOLDER]`."""

    def __init__(self, folder, store, *flags, environment=None):
        port = free_port()
        command = [*TOKENFLIP, "serve", "--port", port, *store, *flags]
        super().__init__(command, port, Path(folder) / f"server-{port}.log", environment)
        self.store = list(store)
        self.url = f"http://127.0.0.1:{port}"

    def answers(self):
        with urllib.request.urlopen(f"{self.url}/healthz", timeout=10) as response:
            return response.status == 200

    def create_table(self, name="The Sunless Road"):
        """Returns the DM link."""

        async def create():
            flag, place = self.store
            store = RedisStore(place) if flag == "--redis" else SqliteStore(Path(place))
            try:
                return await tables.create(store, name, self.url)
            finally:
                await store.close()

        with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop.
            return thread.submit(asyncio.run, create()).result()["dm_link"]

    def relink(self, link):
        """The same seat, through this process."""
        return self.url + link[link.index("/t/") :]
