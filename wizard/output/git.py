"""Keeps git from offering to add the wizard's files, without changing any file that git tracks."""

import os
import re
from collections.abc import Iterable

from detectors.host import capture, read
from wizard.output import files
from wizard.textfile import encode

_HEADING = "# Written by configure-wizard"


def exclude(output: str, paths: Iterable[str]) -> list[str]:
    """Returns the file that it changed, if any."""
    patterns = ["/" + os.path.relpath(path, output) for path in paths]
    if repository := _repository_of(output):
        listing = f"{repository}/info/exclude"
    elif _is_inside_repository(output) and not os.path.lexists(f"{output}/.gitignore"):
        listing, patterns = f"{output}/.gitignore", [*patterns, "/.gitignore"]
    else:
        return []
    if os.path.islink(listing) or os.path.islink(os.path.dirname(listing)):
        return []
    try:
        old = files.current(listing) or b""
        missing = [pattern for pattern in patterns if encode(pattern) not in old.splitlines()]
        if not missing:
            return []
        files.replace({listing: old + encode("\n".join(["", _HEADING, *missing, ""]))})
    except OSError:  # a repository that is mounted read-only cannot have files added to it either
        return []
    return [os.path.dirname(listing), listing] if repository else [listing]


def _repository_of(folder: str) -> str:
    """In a worktree or a submodule, .git is a file that names the real folder."""
    repository = f"{folder}/.git"
    if os.path.isfile(repository):
        repository = os.path.join(folder, capture(r"^gitdir: (.+)", read(repository)))
        repository = os.path.join(repository, re.sub(r"\n$", "", read(f"{repository}/commondir")))
    is_real = os.path.isfile(f"{repository}/HEAD") and os.path.isdir(f"{repository}/objects")
    return os.path.normpath(repository) if is_real else ""


def _is_inside_repository(folder: str) -> bool:
    while folder != "/":
        folder = os.path.dirname(folder)
        if os.path.exists(f"{folder}/.git"):
            return True
    return False
