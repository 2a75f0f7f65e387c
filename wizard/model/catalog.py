"""Every finding id: what it means, the general fix, and its signatures in a build log."""

import os
from functools import cache
from typing import NamedTuple

from wizard.textfile import read_toml


class Entry(NamedTuple):
    meaning: str
    fix: str
    log: tuple[str, ...] = ()  # regular expressions, each for one line
    unless: tuple[str, ...] = ()  # causes of which its signatures are only an echo; "*" is any
    not_configuration: bool = False  # no choice causes it; its signatures are tried last


@cache
def catalog() -> dict[str, Entry]:
    entries = read_toml(f"{os.path.dirname(__file__)}/catalog.toml")
    return {
        id: Entry(**entry | {key: tuple(entry.get(key, ())) for key in ("log", "unless")})
        for id, entry in entries.items()
    }
