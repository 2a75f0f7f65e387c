"""Runs probes under limits of time and output, and leaves no process behind."""

import contextlib
import errno
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from detectors.scan import Unusable

OUTPUT_LIMIT = 1 << 20


class Ending(Enum):
    SUCCESS = "success"
    FAILURE = "failure"  # it exited with another status than 0, or it crashed
    TOO_SLOW = "too slow"
    UNUSABLE = "unusable"  # it could not be started, or it printed without end


class Run(NamedTuple):
    command: tuple[str, ...]
    output: str
    ending: Ending = Ending.SUCCESS
    problem: str = ""  # in words, such as "exited with 1"

    @property
    def ok(self) -> bool:
        return self.ending is Ending.SUCCESS

    def unusable(self, path: str, what: str, otherwise: str) -> Unusable:
        """For a program that did not answer as it should. `otherwise` is the reason if it ended well."""
        if self.ending is Ending.TOO_SLOW:
            return Unusable(path, self.problem, broken=True, too_slow=True)
        return Unusable(path, f"is not a working {what}: it {self.problem or otherwise}", broken=True)


class Runner:
    """Owns the probes of one run: their log, their scratch folder and their processes."""

    def __init__(self) -> None:
        self.log: list[Run] = []
        self.tracebacks: list[str] = []  # of the detectors that crashed
        self._lock = threading.Lock()
        self._live: set[subprocess.Popen[bytes]] = set()
        self._scratch = ""
        self._folders: list[str] = []
        self._closed = False

    def folder(self) -> str:
        """A new empty folder that lasts until `close`."""
        with self._lock:
            if self._closed:
                raise InterruptedError("the run has ended")
            self._scratch = self._scratch or _folder_for_programs()
            self._folders.append(f"{self._scratch}/{len(self._folders)}")
            os.mkdir(self._folders[-1])
            return self._folders[-1]

    def run(self, command: Sequence[str], env: Mapping[str, str], limit: float, cwd: str = "") -> Run:
        try:
            process = self._start(command, env, cwd or self.folder())
        except OSError as error:
            output, ending, problem = b"", Ending.UNUSABLE, f"could not be started ({error.strerror or error})"
        else:
            try:
                output, ending, problem = _collect(process, limit)
            finally:
                _kill(process)
                self._live.discard(process)
        result = Run(tuple(command), output.decode(errors="replace"), ending, problem)
        self.log.append(result)
        return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in list(self._live):
                _kill(process)
            if self._scratch:
                _remove([*self._folders, self._scratch])

    def _start(self, command: Sequence[str], env: Mapping[str, str], cwd: str) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise InterruptedError("the run has ended")
            process = subprocess.Popen(
                command,
                env=env,
                cwd=cwd,
                start_new_session=True,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            self._live.add(process)
            return process


def _folder_for_programs() -> str:
    """Trials run what they compile, and many machines mount their temporary folder with noexec."""
    places = [os.environ.get("TMPDIR", ""), "/tmp", "/var/tmp", "/dev/shm", os.environ.get("HOME", "")]
    places = [place for place in places if place.startswith("/")]
    for place in places:
        folder = f"{place.rstrip('/')}/configure-wizard-{os.urandom(8).hex()}"
        try:
            os.mkdir(folder, 0o700)
        except OSError:
            continue
        if _can_hold_programs(folder):
            return folder
        _remove([folder])
    raise OSError(errno.EACCES, f"programs cannot be made and run in {', '.join(places)}. Set TMPDIR to another folder")


def _can_hold_programs(folder: str) -> bool:
    program = f"{folder}/program"
    try:
        with open(os.open(program, os.O_WRONLY | os.O_CREAT, 0o700), "wb") as file:
            file.write(b"This fails on a full disk.")
        can_run = os.access(program, os.X_OK)
        os.unlink(program)
    except OSError:
        return False
    return can_run


def _remove(folders: Sequence[str]) -> None:
    """The last one holds the others. Without trials all are empty, which saves importing shutil."""
    try:
        for folder in folders:
            os.rmdir(folder)
    except OSError:
        import shutil

        shutil.rmtree(folders[-1], ignore_errors=True)


def _collect(process: "subprocess.Popen[bytes]", limit: float) -> tuple[bytes, Ending, str]:
    assert process.stdout
    deadline = time.monotonic() + limit
    late = f"gave no answer in {limit:g} s"
    output = b""
    with process.stdout as pipe:
        while True:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([pipe], [], [], left)[0]:
                return output, Ending.TOO_SLOW, late
            if not (chunk := os.read(pipe.fileno(), 1 << 16)):
                break
            output += chunk
            if len(output) > OUTPUT_LIMIT:
                return output[:4096], Ending.UNUSABLE, "flooded its output"
    try:
        status = process.wait(max(deadline - time.monotonic(), 0.1))
    except subprocess.TimeoutExpired:
        return output, Ending.TOO_SLOW, late
    if status < 0:
        return output, Ending.FAILURE, f"crashed ({signal.strsignal(-status)})"
    if status > 0:
        return output, Ending.FAILURE, f"exited with {status}"
    return output, Ending.SUCCESS, ""


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    # A process stuck inside a driver cannot be reaped, and must not hold us.
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)
