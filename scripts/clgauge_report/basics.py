"""What all parts of the report tool share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

PROGRAM = "clgauge-report"
VERSION = "0.1.0"

Item = TypeVar("Item")
Key = TypeVar("Key")


class UsageError(Exception):
    """The program cannot do as asked. The message is one line that names the cause."""


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def printable(text: object) -> str:
    """XML has no way to write control characters, nor UTF-8 to write lone surrogates."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))
