"""Runs the `tokenflip` command, then prints how many seconds it took, less Python's start and the imports."""

import time
from importlib import import_module

from tokenflip_server.cli import main

if __name__ == "__main__":
    for late in ("archive", "stores.redis", "stores.sqlite"):
        import_module(f"tokenflip_server.{late}")
    began = time.perf_counter()
    main(standalone_mode=False)
    print(time.perf_counter() - began)
