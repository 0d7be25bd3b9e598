"""For tests of one browser module by itself, which the bundles do not export."""

from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[2]


def serve_web_source(page):
    """Lets the page `import("/web/client/connection.js")`."""
    page.route(
        "**/web/**/*.js", lambda route: route.fulfill(path=ROOT / urlsplit(route.request.url).path[1:])
    )
    return page
