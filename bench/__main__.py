"""The command line."""

import json
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import click

from .figures import Figure, Unsound
from .machine import machine
from .options import Options
from .rows import ROWS

SECONDS_A_ROW = 300


@click.command()
@click.option("--only", multiple=True, type=click.Choice(list(ROWS)), help="Run this row. May be repeated.")
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1), help="Turns for each server.")
@click.option(
    "--python",
    default=sys.executable,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Run the servers on this Python, in which Tokenflip is installed.",
)
@click.option("--alone", is_flag=True, help="Leave out the other servers.")
@click.option(
    "--profile",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help="Run the server alone, under cProfile, and keep the last one's statistics in this file.",
)
@click.option("--write", is_flag=True, help="Put these rows' figures in docs/performance.md.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures last, as one line of JSON.")
def main(
    only: tuple[str, ...],
    rounds: int,
    python: Path,
    alone: bool,
    profile: Path | None,
    write: bool,
    as_json: bool,
) -> None:
    """Measure Tokenflip against its targets. A missed target is reported; an unsound row fails the run."""
    if write and (alone or profile):
        raise click.UsageError("--write needs the other servers. Leave out --alone and --profile.")

    with tempfile.TemporaryDirectory(prefix="tokenflip-bench-") as folder:
        options = Options(
            folder=Path(folder),
            python=python.absolute(),
            rounds=rounds,
            alone=alone or bool(profile),
            profile=profile,
        )
        click.echo(measured_on := machine(options.python))
        measured = {name: _measure(name, options) for name in only or ROWS}
    results = {name: figures for name, figures in measured.items() if figures is not None}
    failed = [name for name in measured if name not in results]

    if write:
        from .report import publish  # matplotlib is slow to import.

        publish(results, measured_on)
    if as_json:
        figures = [figure for row in results.values() for figure in row]
        values = {figure.key: round(figure.value, 3) for figure in figures}
        ranges = {
            f.key: [round(min(f.samples), 3), round(max(f.samples), 3)] for f in figures if f.samples[1:]
        }
        missed = [figure.key for figure in figures if figure.missed]
        click.echo(json.dumps({**values, "ranges": ranges, "missed": missed, "failed": failed}))
    if failed:
        raise click.ClickException(f"These rows failed, and have no figures: {', '.join(failed)}.")


def _measure(name: str, options: Options) -> list[Figure] | None:
    click.secho(f"{name}: {ROWS[name].__doc__}", bold=True)
    began, figures = time.monotonic(), []
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(SECONDS_A_ROW)
    try:
        for figure in ROWS[name](options):
            figures.append(figure)
            click.echo("  {:<68}{:>11}  {:<18}{}".format(*figure.cells()).rstrip())
    except Exception:  # The other rows are still worth having.
        traceback.print_exc()
        return None
    finally:
        signal.alarm(0)
        click.secho(f"  ({time.monotonic() - began:.0f} s)", dim=True)
    return figures


def _give_up(*_: object) -> None:
    raise Unsound(f"The row took more than {SECONDS_A_ROW} s.")


main(prog_name="scripts/bench")
