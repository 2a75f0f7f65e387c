"""The backups of replaced files, and the record of what each write has changed."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from detectors.host import names, read
from wizard.model.file_names import STATE_FOLDER
from wizard.output import files
from wizard.textfile import checksum

KEPT_WRITES = 10
_ONLY_GENERATED = ".generated"


class Step(NamedTuple):
    """What undoes one write. Paths are relative to the output folder."""

    backup: str  # the number of the backup that holds the replaced files
    replaced: Sequence[str]
    created: Sequence[str]
    links: Mapping[str, str]  # the targets that they had
    link_folders: Sequence[str]  # those that the replaced files name
    by_hand: str


def stamp(output: str) -> str:
    """Nothing that a checkout ships can know this."""
    return str(os.stat(output).st_ino)


def was_written_here(output: str) -> bool:
    return os.path.isdir(output) and read(f"{output}/{STATE_FOLDER}/written").split()[:1] == [stamp(output)]


def steps(output: str) -> list[Step]:
    """The oldest first. A history that came with the checkout, or that is damaged, is none."""
    if not was_written_here(output):
        return []
    try:
        return [Step(**entry) for entry in json.loads(read(f"{output}/{STATE_FOLDER}/history"))]
    except (ValueError, TypeError):
        return []


def as_file(output: str, history: Sequence[Step]) -> dict[str, bytes]:
    return {f"{output}/{STATE_FOLDER}/history": json.dumps([step._asdict() for step in history]).encode()}


def backup_folder(output: str, number: str) -> str:
    return f"{output}/{STATE_FOLDER}/backups/{number}"


def next_backup(output: str) -> str:
    numbers = [int(name) for name in names(backup_folder(output, "")) if re.fullmatch(r"[0-9]{1,9}", name)]
    return backup_folder(output, str(max(numbers, default=0) + 1))


def back_up(output: str, old: Mapping[str, bytes]) -> str:
    """Returns the folder, or nothing if there was nothing to keep."""
    if not old:
        return ""
    folder = next_backup(output)
    ours = read(f"{output}/{STATE_FOLDER}/written").split() if was_written_here(output) else []
    copies = {f"{folder}/{os.path.basename(path)}": data for path, data in old.items()}
    if all(checksum(data.decode(errors="surrogateescape")) in ours for data in old.values()):
        copies[f"{folder}/{_ONLY_GENERATED}"] = b""
    os.makedirs(folder, 0o700)  # a file may have been readable by its owner alone
    files.replace(copies, private=copies)
    return folder


def remove_old_backups(output: str, history: Sequence[Step]) -> None:
    """Those that hold anything which the wizard did not write are never removed."""
    generated = [
        name
        for name in names(backup_folder(output, ""))
        if name.isdecimal() and os.path.exists(f"{backup_folder(output, name)}/{_ONLY_GENERATED}")
    ]
    needed = {step.backup for step in history}
    for name in sorted(generated, key=int)[:-KEPT_WRITES]:
        if name not in needed:
            files.remove(backup_folder(output, name))
