"""What each id means, its general fix, and its signatures in a build log."""

import os
from functools import cache
from typing import NamedTuple

from wizard.data_files import read_toml
from wizard.model.ids import Id, all_ids


class Entry(NamedTuple):
    meaning: str
    fix: str
    log: tuple[str, ...]  # regular expressions, each for one line
    unless: frozenset[Id]  # causes of which its signatures are only an echo
    not_configuration: bool  # no choice causes it


@cache
def catalog() -> dict[Id, Entry]:
    ids = all_ids()
    entries = {}
    for name, entry in read_toml(f"{os.path.dirname(__file__)}/catalog.toml").items():
        unless = entry.get("unless", [])
        entries[ids[name]] = Entry(
            entry["meaning"],
            entry["fix"],
            tuple(entry.get("log", ())),
            frozenset(ids.values() if unless == ["*"] else [ids[other] for other in unless]),
            entry.get("not_configuration", False),
        )
    return entries
