"""The flags that commands share, and the store that they name."""

import re
import sys
from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from platformdirs import user_data_path

from tokenflip_rules import Refusal

from ..stores import Store, StoreError

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def flag(name: str, *names: str, **options: Any) -> Decorator:
    """An option that a `TOKENFLIP_*` variable can set too."""
    variable = "TOKENFLIP_" + name.removeprefix("--").upper().replace("-", "_")
    return click.option(name, *names, envvar=variable, show_envvar=True, **options)


def _origin(context: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    origin = url.strip().rstrip("/").lower()
    if not re.fullmatch(r"https?://[\w.:\[\]-]+", origin):
        raise click.BadParameter("give a scheme and a host with no path, such as https://dice.example.org")
    return origin


public_url = flag("--public-url", callback=_origin, metavar="URL", help="The address to put in links.")
as_json = flag("--json", "as_json", is_flag=True, help="Print JSON.")


def with_store(*, adds_tables: bool = False) -> Decorator:
    """Run an async command on the store that the flags name, and turn its failures into messages.

    Only a command that adds tables may start a new store, and it takes none that could lose them.
    """

    def decorate(command: Callable[..., Awaitable[None]]) -> Callable[..., None]:
        async def session(store: Store, options: dict[str, Any]) -> None:
            try:
                if adds_tables and (dangers := await store.dangers()):
                    raise click.ClickException(f"{dangers}To vouch for it as it is, add --trust-redis.")
                await command(store, **options)
            finally:
                await store.close()

        @flag("--redis", metavar="URL", help="Keep tables in this Redis.")
        @flag("--trust-redis", is_flag=True, help="Vouch that this Redis loses no write, and skip the check.")
        @flag(
            "--data",
            type=click.Path(file_okay=False, path_type=Path),
            help="Keep tables in SQLite in this folder.",
        )
        @wraps(command)
        def runner(redis: str | None, trust_redis: bool, data: Path | None, **options: Any) -> None:
            try:
                if redis is not None and _prefers_redis(data):
                    store = _redis(redis, trusted=trust_redis)
                else:
                    store = _sqlite(data, may_be_new=adds_tables)
                run(session(store, options))
            except Refusal as refusal:
                raise click.ClickException(refusal.message) from None
            except StoreError as error:
                raise click.ClickException(error.detail) from None
            except UnicodeError:
                raise click.ClickException("An argument is not valid text.") from None

        return runner

    return decorate


def _prefers_redis(data: Path | None) -> bool:
    """A flag overrules the other store's variable."""
    source = click.get_current_context().get_parameter_source
    if data and source("redis") is source("data"):
        raise click.UsageError("Give --redis or --data (or their TOKENFLIP_ variables), not both.")
    return source("data") is not ParameterSource.COMMANDLINE


def _redis(url: str, *, trusted: bool) -> Store:
    from ..stores.redis import RedisStore  # Here, so that each store starts without the other's libraries.

    if not url:  # As from a printed `--redis "$TOKENFLIP_REDIS"`, in a terminal that lacks the variable.
        raise click.UsageError("--redis is empty. Give it, or TOKENFLIP_REDIS, the URL that the server has.")
    return RedisStore(url, trusted=trusted)


def _sqlite(data: Path | None, *, may_be_new: bool) -> Store:
    from ..stores.sqlite import SqliteStore

    store = SqliteStore(data.expanduser() if data else user_data_path("tokenflip", appauthor=False))
    if not store.exists():
        if not may_be_new:
            raise click.ClickException(f"There is no store at {store.path}. Check `--data` or `--redis`.")
        click.echo(f"Starting a new store at {store.path}.", err=True)
    return store
