"""The real server with some constants changed, so that no test waits a minute or opens 20,000 sockets."""

import json
import os
from importlib import import_module

if __name__ == "__main__":
    for path, value in json.loads(os.environ["TUNED"]).items():
        module, _, name = f"tokenflip_server.{path}".rpartition(".")
        assert hasattr(import_module(module), name), path
        setattr(import_module(module), name, value)
    import_module("tokenflip_server.cli").main()
