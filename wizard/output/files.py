"""Careful steps on files. Whatever interrupts one, each file is whole: old or new."""

import contextlib
import fcntl
import os
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping

from wizard.errors import Refusal

STAGED = ".configure-wizard-new"
_OWNER_ONLY = 0o600


def guard(path: str, output: str) -> None:
    """A checkout can ship a link in place of an output, or of a folder on the way to it."""
    inner = path
    while len(inner) > len(output):
        if os.path.islink(inner):
            raise Refusal(f"{inner} is a link, and the wizard does not write through one. Remove it, or use --output.")
        inner = os.path.dirname(inner)
    if os.path.exists(path) and not os.path.isfile(path):
        raise Refusal(f"{path} is not a regular file. Move it away, or use --output.")


def current(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def is_private(path: str) -> bool:
    return os.path.exists(path) and not os.stat(path).st_mode & (stat.S_IRGRP | stat.S_IROTH)


def replace(files: Mapping[str, bytes], private: Collection[str] = ()) -> None:
    """Stages every file before it moves any, so that a full disk changes none. Each keeps its mode, unless private."""
    staged = {path: f"{os.path.dirname(path)}/{STAGED}-{os.path.basename(path)}" for path in files}
    try:
        for path, temporary in staged.items():
            os.makedirs(os.path.dirname(path), exist_ok=True)
            remove(temporary)
            mode = _OWNER_ONLY if path in private else 0o666
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                if os.path.exists(path) and path not in private:
                    os.fchmod(file.fileno(), stat.S_IMODE(os.stat(path).st_mode))
                file.write(files[path])
        for path, temporary in staged.items():
            os.replace(temporary, path)
    finally:
        for temporary in staged.values():
            remove(temporary)


def make_private(paths: Iterable[str]) -> None:
    for path in paths:
        if not is_private(path):
            os.chmod(path, _OWNER_ONLY)


def link_target(link: str) -> str:
    return os.readlink(link) if os.path.islink(link) else ""


def set_link(link: str, target: str) -> None:
    """An empty target removes the link."""
    if os.path.islink(link):
        os.unlink(link)
    if target:
        os.symlink(target, link)


def remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        import shutil

        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


@contextlib.contextmanager
def locked(folder: str) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # NFS cannot lock a folder; each file is still replaced whole
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def claimed(path: str) -> Iterator[None]:
    """For work that takes too long to wait for."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("Another `verify` or `build` is running in this checkout. Wait for it, or stop it.") from None
        except OSError:  # the file system has no locks, and Bazel's own will have to do
            pass
        yield
    finally:
        os.close(descriptor)


def give_to_owner(output: str, paths: Iterable[str]) -> None:
    """After a run under sudo or in Docker, the folder's owner must still be able to change what was written."""
    owner = os.stat(output)
    if os.geteuid() != 0 or owner.st_uid == 0:
        return
    everything = list(paths)
    for path in list(everything):
        if not os.path.islink(path):
            for folder, folders, names in os.walk(path):
                everything += [f"{folder}/{name}" for name in (*folders, *names)]
    for path in everything:
        with contextlib.suppress(OSError):  # it is gone, or the file system has no owners
            status = os.lstat(path)
            # A second name for the same file could belong to a file of the system.
            if status.st_uid == 0 and (status.st_nlink == 1 or stat.S_ISDIR(status.st_mode)):
                os.lchown(path, owner.st_uid, owner.st_gid)
