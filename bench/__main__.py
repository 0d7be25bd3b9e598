"""The command line."""

import gc
import json
import tempfile
from pathlib import Path

import click
import uvloop

from .figures import Figure
from .options import Options
from .rows import throughput

ROWS = {"throughput": throughput.throughput}


@click.command()
@click.option("--only", multiple=True, type=click.Choice(list(ROWS)), help="Run this row. May be repeated.")
@click.option(
    "--rounds", default=5, show_default=True, type=click.IntRange(1), help="Samples of each figure."
)
@click.option("--alone", is_flag=True, help="Leave out the peer and the ceiling.")
@click.option(
    "--profile", type=click.Path(path_type=Path, resolve_path=True), help="cProfile the server to this file."
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures last, as one line of JSON.")
def main(only: tuple[str, ...], rounds: int, alone: bool, profile: Path | None, as_json: bool) -> None:
    """Measure Tokenflip against its targets."""
    figures: list[Figure] = []

    async def run(options: Options) -> None:
        for name in only or ROWS:
            async for figure in ROWS[name](options):
                figures.append(figure)
                click.echo("  {:<58}{:>12}  {:<18}{}".format(*figure.cells()))

    gc.disable()
    with tempfile.TemporaryDirectory(prefix="tokenflip-bench-") as folder:
        uvloop.run(
            run(Options(folder=Path(folder), rounds=rounds, alone=alone or bool(profile), profile=profile))
        )
    if as_json:
        click.echo(json.dumps({figure.key: figure.value for figure in figures}))


main(prog_name="scripts/bench")
