import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from .checker import check
from .planted import BUGS
from .run import FAILOVERS, FAULTS, fault_run


@click.command()
@click.option("--commands", default=100_000, show_default=True, help="Acknowledged commands, at least.")
@click.option("--faults", default=100, show_default=True)
@click.option("--failovers", default=6, show_default=True, help="In a second run, under Sentinel.")
@click.option("--seed", default=1, show_default=True, help="Fixes the faults and each seat's choices.")
@click.option("--plant", type=click.Choice(BUGS), help="Run servers with this bug, to see it caught.")
def main(commands, faults, failovers, seed, plant):
    """Play through two servers on loopback while killing them and Redis, then check the ledgers."""
    findings = run_and_check(FAULTS, commands=commands, faults=faults, seed=seed, plant=plant)
    if failovers:
        print()
        findings += run_and_check(FAILOVERS, commands=0, faults=failovers, seed=seed, plant=plant)
    sys.exit(bool(findings))


def run_and_check(kinds, **plan):
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        report = fault_run(Path(folder), kinds, **plan)
    seats = [seat for table in report.tables for seat in table.seats]
    findings = [finding for table in report.tables for finding in check(table)]

    print(f"Seed {plan['seed']}, {time.monotonic() - began:.0f} s, {len(seats)} seats")
    print(f"Faults: {dict(Counter(report.faults))}")
    print(f"Commands: {dict(sum((seat.tally for seat in seats), Counter()))}")
    print(f"Ledger entries: {sum(len(table.ledger) for table in report.tables)}")
    print(f"Findings: {dict(Counter(kind for kind, _ in findings)) or 'none'}")
    for kind, detail in findings[:10]:
        print(f"  {kind}: {detail}")
    return findings


main()
