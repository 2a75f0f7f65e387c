"""Puts back the files of before the last write."""

import os
from typing import NamedTuple

from detectors.host import is_under
from wizard import secrets
from wizard.errors import Refusal
from wizard.model.file_names import BY_HAND_FILE, STATE_FOLDER
from wizard.output import files, history, write
from wizard.output.history import Step
from wizard.textfile import encode


class Undone(NamedTuple):
    restored: list[str]
    removed: list[str]  # the write had created them
    backup: str  # holds the files as they were before this, with any edits since the write
    steps_left: int


def undo_last_write(output: str, dry_run: bool) -> Undone:
    state = f"{output}/{STATE_FOLDER}"
    if not os.path.isdir(state):
        raise _nothing_to_undo(output)
    write.check_state_folder(output)
    with files.locked(state):
        steps = history.steps(output)
        if not steps:
            raise _nothing_to_undo(output)
        step = steps.pop()
        old = {_inside(output, name): _old_content(output, step, name) for name in step.replaced}
        created = [_inside(output, name) for name in step.created]
        links = {_link_inside(output, name): target for name, target in step.links.items()}
        undone = Undone([*old, *links], created, "", len(steps))
        if dry_run:
            return undone

        present = {path: data for path in (*old, *created) if (data := files.current(path))}
        backup = history.back_up(output, present)
        private = [path for path, data in old.items() if secrets.has_secret(data.decode(errors="replace"))]
        bookkeeping = {f"{output}/{BY_HAND_FILE}": encode(step.by_hand), **history.as_file(output, steps)}
        files.replace(old | bookkeeping, private)
        for path in created:
            files.remove(path)
        for link, target in links.items():
            files.set_link(link, target)
        files.give_to_owner(output, [state, *old, *links])
    return undone._replace(backup=backup)


def _nothing_to_undo(output: str) -> Refusal:
    return Refusal(f"There is nothing to undo in {output}. Older files may be in {STATE_FOLDER}/backups there.")


def _inside(output: str, name: str) -> str:
    path = os.path.normpath(f"{output}/{name}")
    if not is_under(path, output):
        raise Refusal(f"{output}/{STATE_FOLDER}/history is damaged: it names {path}. Delete it.")
    files.guard(path, output)
    return path


def _link_inside(output: str, name: str) -> str:
    folder, base = os.path.split(name)
    return f"{os.path.dirname(_inside(output, os.path.join(folder, files.STAGED)))}/{base}"


def _old_content(output: str, step: Step, name: str) -> bytes:
    """A file that was empty has no copy."""
    folder = history.backup_folder(output, step.backup)
    if step.backup and not os.path.isdir(folder):
        raise Refusal(f"The last write cannot be undone: its backup {folder} is gone.")
    return files.current(f"{folder}/{os.path.basename(name)}") or b""
