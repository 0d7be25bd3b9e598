"""The real server with some constants changed, so that no test waits a minute or opens 20,000 sockets."""

import json
import os
from pkgutil import resolve_name

if __name__ == "__main__":
    for path, value in json.loads(os.environ["TUNED"]).items():
        owner, _, name = f"tokenflip_server.{path}".rpartition(".")
        assert hasattr(resolve_name(owner), name), path
        setattr(resolve_name(owner), name, (lambda *_: None) if value == "does nothing" else value)
    resolve_name("tokenflip_server.cli").main()
