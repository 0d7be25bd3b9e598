"""The web pages and their files, compressed once and served from memory.

Each script and style sheet has its content's hash in its name, so a browser keeps it for good. A page is
checked on every visit, and names the files of its own build, so old scripts never run beside new ones.
"""

import gzip
import re
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from aiohttp import web

BUNDLE = Path(__file__).parent / "bundle"

POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'"
FOR_GOOD = "max-age=31536000, immutable"
FOR_A_DAY = "max-age=86400"
TYPES = {
    ".html": ("text/html; charset=utf-8", "no-cache"),
    ".js": ("text/javascript; charset=utf-8", FOR_GOOD),
    ".css": ("text/css; charset=utf-8", FOR_GOOD),
    ".svg": ("image/svg+xml", FOR_A_DAY),
    ".png": ("image/png", FOR_A_DAY),
    ".webmanifest": ("application/manifest+json", FOR_A_DAY),
}


@dataclass(frozen=True)
class File:
    plain: bytes
    gzipped: bytes
    tag: str
    headers: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> "File":
        plain = path.read_bytes()
        tag = sha256(plain).hexdigest()[:16]
        content_type, caching = TYPES[path.suffix]
        headers = {
            "Content-Type": content_type,
            "Cache-Control": caching,
            "ETag": f'W/"{tag}"',
            "Vary": "Accept-Encoding",
        }
        if path.suffix == ".html":
            headers["Content-Security-Policy"] = _policy(path.read_text(encoding="utf-8"))
        return cls(plain, gzip.compress(plain), tag, headers)

    def response(self, request: web.Request, status: int = 200) -> web.Response:
        if status == 200 and any(held.value == self.tag for held in request.if_none_match or ()):
            return web.Response(status=304, headers=self.headers)
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            headers = self.headers | {"Content-Encoding": "gzip"}
            return web.Response(body=self.gzipped, status=status, headers=headers)
        return web.Response(body=self.plain, status=status, headers=self.headers)


def _policy(page: str) -> str:
    """The usual one, which also lets the scripts that the build wrote into this page run, and no other."""
    scripts = re.findall(r"<script>(.*?)</script>", page, re.DOTALL)
    hashes = (f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts)
    return " ".join([f"{POLICY}; script-src 'self'", *hashes])


def read_bundle() -> dict[str, File]:
    """By name. Read as the server starts, so that an upgrade on disk changes nothing until it restarts."""
    return {path.name: File.read(path) for path in BUNDLE.iterdir() if path.suffix in TYPES}


def wants_a_page(request: web.Request) -> bool:
    """A person has followed or typed the address. Programs do not ask for HTML."""
    return "text/html" in request.headers.get("Accept", "")
