"""The only step that changes the output folder. Whatever interrupts it, each file is whole: old or new."""

import contextlib
import fcntl
import os
import re
import shutil
import stat
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detectors.host import names, read
from detectors.system import can_make
from wizard.errors import Refusal
from wizard.model.file_names import STATE_FOLDER
from wizard.model.plan import Plan
from wizard.textfile import checksum, encode
from wizard.trials import links

_KEPT_BACKUPS = 10
_LOG = "last-run.log"
_STAGED = ".configure-wizard-new"


class Written(NamedTuple):
    changed: list[str]
    backup: str


def guard(path: str, output: str) -> None:
    """A checkout can ship a link in place of an output, or of a folder on the way to it."""
    inner = path
    while len(inner) > len(output):
        if os.path.islink(inner):
            raise Refusal(f"{inner} is a link, and the wizard does not write through one. Remove it, or use --output.")
        inner = os.path.dirname(inner)
    if os.path.exists(path) and not os.path.isfile(path):
        raise Refusal(f"{path} is not a regular file. Move it away, or use --output.")


def check(plan: Plan) -> None:
    """Raises what `write` would, as far as that can be told without writing."""
    output = plan.output
    own = (".gitignore", "written", _LOG, f"backups/{_STAGED}", f"links/{_STAGED}")
    inside = [f"{output}/{STATE_FOLDER}/{name}" for name in own]
    for path in [*plan.files, *inside, *(f"{os.path.dirname(link)}/{_STAGED}" for link in plan.links)]:
        guard(path, output)
    for link, target in plan.links.items():
        if target and os.path.lexists(link) and not os.path.islink(link):
            raise Refusal(f"{link} is in the place of a link that the build needs. Move it away.")
    if not can_make(output):
        raise Refusal(f"{output} is not a folder that can be written to. Choose another with --output.")


def current(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def next_backup(output: str) -> str:
    numbers = [int(name) for name in names(f"{output}/{STATE_FOLDER}/backups") if re.fullmatch(r"[0-9]{1,9}", name)]
    return f"{output}/{STATE_FOLDER}/backups/{max(numbers, default=0) + 1}"


def was_written_here(output: str) -> bool:
    return os.path.isdir(output) and read(f"{output}/{STATE_FOLDER}/written").split()[:1] == [_stamp(output)]


def write(plan: Plan, log: str) -> Written:
    check(plan)
    state = f"{plan.output}/{STATE_FOLDER}"
    try:
        _make_state_folder(state)
        with _locked(state):
            _make_folders(plan)
            new = {path: encode(text) for path, text in plan.files.items()}
            old = {path: current(path) for path in new}
            changed = [path for path in new if old[path] != new[path]]
            backup = _back_up(plan.output, {path: data for path in changed if (data := old[path])})

            record = " ".join([_stamp(plan.output), *map(checksum, plan.files.values())])
            notes = {f"{state}/written": encode(record), f"{state}/{_LOG}": encode(log)}
            replace({path: new[path] for path in changed} | notes)
            changed += _make_links(plan.links)
            _tidy(plan)
    except OSError as error:
        raise Refusal(f"{error.filename or plan.output} cannot be written: {error.strerror}.") from None
    return Written(changed, backup)


def leave_log(output: str, log: str) -> str:
    """For a run that fails. Returns the log's path, or nothing if the folder does not take it."""
    state = f"{output}/{STATE_FOLDER}"
    try:
        guard(f"{state}/{_LOG}", output)
        guard(f"{state}/.gitignore", output)
        if not os.path.isdir(output):
            return ""
        _make_state_folder(state)
        replace({f"{state}/{_LOG}": encode(log)})
    except (OSError, Refusal):
        return ""
    return f"{state}/{_LOG}"


def _make_state_folder(state: str) -> None:
    os.makedirs(state, exist_ok=True)
    with contextlib.suppress(FileExistsError), open(f"{state}/.gitignore", "x") as file:
        file.write("*\n")


def replace(files: Mapping[str, bytes]) -> None:
    """Stages every file before it moves any, so that a full disk changes none."""
    staged = {path: f"{os.path.dirname(path)}/{_STAGED}-{os.path.basename(path)}" for path in files}
    try:
        for path, temporary in staged.items():
            os.makedirs(os.path.dirname(path), exist_ok=True)
            _remove(temporary)
            with open(temporary, "xb") as file:
                if os.path.exists(path):
                    os.fchmod(file.fileno(), stat.S_IMODE(os.stat(path).st_mode))
                file.write(files[path])
        for path, temporary in staged.items():
            os.replace(temporary, path)
    finally:
        for temporary in staged.values():
            _remove(temporary)


def _stamp(output: str) -> str:
    """Nothing that a checkout ships can know this."""
    return str(os.stat(output).st_ino)


@contextlib.contextmanager
def _locked(folder: str) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # NFS cannot lock a folder; each file is still replaced whole
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def _make_folders(plan: Plan) -> None:
    for folder, entries in plan.folders.items():
        if os.path.islink(folder) or not links.is_whole(folder, entries):
            _remove(folder + _STAGED)
            links.make(folder + _STAGED, entries)
            _remove(folder)
            os.rename(folder + _STAGED, folder)


def _make_links(wanted: Mapping[str, str]) -> Iterator[str]:
    for link, target in wanted.items():
        there = os.readlink(link) if os.path.islink(link) else ""
        if there != target:
            if there:
                os.unlink(link)
            if target:
                os.symlink(target, link)
            yield link


def _back_up(output: str, old: Mapping[str, bytes]) -> str:
    if not old:
        return ""
    folder = next_backup(output)
    ours = read(f"{output}/{STATE_FOLDER}/written").split() if was_written_here(output) else []
    only_ours = all(checksum(data.decode(errors="surrogateescape")) in ours for data in old.values())
    copies = {f"{folder}/{os.path.basename(path)}": data for path, data in old.items()}
    os.makedirs(folder, 0o700)  # a file may have been readable by its owner alone
    if only_ours:
        copies[f"{folder}/.generated"] = b""
    replace(copies)
    return folder


def _tidy(plan: Plan) -> None:
    """Backups that hold anything which the wizard did not write are never rotated out."""
    state = f"{plan.output}/{STATE_FOLDER}"
    ours = [
        name
        for name in names(f"{state}/backups")
        if name.isdecimal() and os.path.exists(f"{state}/backups/{name}/.generated")
    ]
    for name in sorted(ours, key=int)[:-_KEPT_BACKUPS]:
        _remove(f"{state}/backups/{name}")
    for name in names(f"{state}/links"):
        if f"{state}/links/{name}" not in plan.folders:
            _remove(f"{state}/links/{name}")
