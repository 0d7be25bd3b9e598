"""Finds the rules in a package, so that a new one needs no entry in any list."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules

from .command import Command


def rules_in(package: str, path: Iterable[str]) -> list[type[Command]]:
    modules = [import_module(found.name) for found in iter_modules(path, f"{package}.")]
    rules = [
        rule
        for module in modules
        for rule in vars(module).values()
        if isinstance(rule, type) and issubclass(rule, Command) and rule.__module__ == module.__name__
    ]
    for rule in rules:
        rule.op = str(rule.__struct_config__.tag)
    return rules
