"""Answers that were piped in for ./configure. Its questions are not ours, so they cannot be followed."""

import os
import select
import stat
import sys

from wizard.errors import Refusal

_ENOUGH = 4096  # `yes ""` never ends

_MESSAGE = (
    "Answers are piped to standard input, and the wizard cannot use them: it does not ask the questions of "
    "./configure. Give them as flags (--accelerator cuda, --cuda-capabilities 8.6, --python PATH, --compiler clang) "
    "or as variables (TF_NEED_CUDA=1, TF_CUDA_COMPUTE_CAPABILITIES=8.6, PYTHON_BIN_PATH). `configure-wizard options` "
    "lists them all. If standard input is not meant for the wizard, add --headless."
)


def refuse_answers() -> None:
    """Blank lines ask for the defaults, which is what the wizard gives."""
    if _waiting_input().strip():
        raise Refusal(_MESSAGE)


def _waiting_input() -> bytes:
    """Never waits: under CI, standard input is often a pipe that stays open and silent."""
    try:
        descriptor = sys.stdin.fileno()
        mode = os.fstat(descriptor).st_mode
        if stat.S_ISREG(mode):
            return os.pread(descriptor, _ENOUGH, os.lseek(descriptor, 0, os.SEEK_CUR))
        if stat.S_ISFIFO(mode) and select.select([descriptor], [], [], 0)[0]:
            return os.read(descriptor, _ENOUGH)
    except (OSError, ValueError):  # it is closed, or is no file
        pass
    return b""
