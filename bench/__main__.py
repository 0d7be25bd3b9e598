"""The command line."""

import json
import tempfile
import time
from pathlib import Path

import click

from .figures import Figure, Unsound
from .options import Options
from .rows import ROWS


@click.command()
@click.option("--only", multiple=True, type=click.Choice(list(ROWS)), help="Run this row. May be repeated.")
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1), help="Turns for each server.")
@click.option("--alone", is_flag=True, help="Leave out the peer and the ceiling.")
@click.option(
    "--profile",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help="Run the server alone, under cProfile, and keep the last one's statistics in this file.",
)
@click.option("--write", is_flag=True, help="Put the figures and their chart in docs/performance.md.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures last, as one line of JSON.")
def main(
    only: tuple[str, ...], rounds: int, alone: bool, profile: Path | None, write: bool, as_json: bool
) -> None:
    """Measure Tokenflip against its targets. A missed target is reported; an unsound run fails."""
    if write and (only or alone or profile):
        raise click.UsageError("--write needs a whole run. Leave out --only, --alone and --profile.")

    with tempfile.TemporaryDirectory(prefix="tokenflip-bench-") as folder:
        options = Options(folder=Path(folder), rounds=rounds, alone=alone or bool(profile), profile=profile)
        try:
            results = {name: _measure(name, options) for name in only or ROWS}
        except Unsound as fault:
            raise click.ClickException("\n".join([str(fault), *getattr(fault, "__notes__", ())])) from None

    if write:
        from .report import publish  # matplotlib is slow to import.

        publish(results)
    if as_json:
        figures = [figure for row in results.values() for figure in row]
        values = {figure.key: round(figure.value, 3) for figure in figures}
        ranges = {
            f.key: [round(min(f.samples), 3), round(max(f.samples), 3)] for f in figures if f.samples[1:]
        }
        click.echo(json.dumps({**values, "ranges": ranges, "missed": [f.key for f in figures if f.missed]}))


def _measure(name: str, options: Options) -> list[Figure]:
    click.secho(f"{name}: {ROWS[name].__doc__}", bold=True)
    began, figures = time.monotonic(), []
    for figure in ROWS[name](options):
        figures.append(figure)
        click.echo("  {:<56}{:>11}  {:<18}{}".format(*figure.cells()).rstrip())
    click.secho(f"  ({time.monotonic() - began:.0f} s)", dim=True)
    return figures


main(prog_name="scripts/bench")
