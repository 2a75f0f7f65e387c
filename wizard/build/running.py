"""Runs one long command, keeps all that it prints in a log, and stops it cleanly on Ctrl-C."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from typing import BinaryIO, NamedTuple

from wizard import secrets
from wizard.build.progress import Progress, Status
from wizard.errors import Refusal
from wizard.textfile import encode

_PIECE = 1 << 16
_SECONDS_TO_STOP = 60

Watcher = Callable[[Status], None]


class Ran(NamedTuple):
    status: int  # negative if a signal has killed it
    log_start: int  # where its output begins in the log
    seconds: float


class Runner:
    """Every command gets the same environment, so that Bazel repeats no work between them."""

    def __init__(self, folder: str, environment: Mapping[str, str], log: BinaryIO, watcher: Watcher) -> None:
        self._folder = folder
        self._environment = environment
        self._log = log
        self._watcher = watcher

    def run(self, step: str, command: Sequence[str]) -> Ran:
        self._record(encode(f"$ {shlex.join(command)}\n"))
        log_start, started = self._log.tell(), time.monotonic()
        try:
            # In a session of its own, so that it gets one interrupt, from us. Three would kill Bazel's server.
            process = subprocess.Popen(
                command,
                cwd=self._folder,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise Refusal(f"{command[0]} cannot be started: {error.strerror}.") from None
        with process:
            try:
                self._follow(process, Progress(step, started))
                process.wait()
            finally:
                _stop(process)
        return Ran(process.returncode, log_start, time.monotonic() - started)

    def _follow(self, process: "subprocess.Popen[bytes]", progress: Progress) -> None:
        assert process.stdout
        unfinished_line = b""
        while True:
            if select.select([process.stdout], [], [], 1)[0]:
                piece = os.read(process.stdout.fileno(), _PIECE)
                if not piece:
                    break
                whole_lines, newline, unfinished_line = (unfinished_line + piece).rpartition(b"\n")
                if len(unfinished_line) > _PIECE:
                    whole_lines, newline, unfinished_line = whole_lines + newline + unfinished_line, b"", b""
                progress.read(self._record(whole_lines + newline), time.monotonic())
            elif process.poll() is not None:  # something that it started still holds the pipe
                break
            self._watcher(progress.status(time.monotonic()))
        self._record(unfinished_line)

    def _record(self, output: bytes) -> str:
        """Bazel repeats the flags of every rc file, with any secrets in them."""
        text = secrets.hide(output.decode(errors="surrogateescape"))
        try:
            self._log.write(encode(text))
        except OSError as error:
            raise Refusal(
                f"{self._log.name} cannot be written: {error.strerror}. Make room on that disk, and run this again."
            ) from None
        return text


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is not None:
        return
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGINT)
        try:
            process.communicate(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
