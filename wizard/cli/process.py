"""Runs the command line as a process: its signals, its standard streams and its exit status."""

import contextlib
import io
import os
import signal
import sys
from types import FrameType

from detectors.host import Host
from wizard.cli import main

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run() -> None:
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as nohup leaves SIGHUP
            signal.signal(number, _stop)
    _repair_streams()
    try:
        status = main(sys.argv[1:], Host(dict(os.environ)))
    except SystemExit as request:  # from --help and --version
        status = int(request.code or 0)
    except BrokenPipeError:
        status = 128 + signal.SIGPIPE
    except OSError:  # standard error is full too, so nothing can be said
        status = 2
    # Everything is written and every probe is dead. Taking the interpreter apart would only cost time.
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)


def _stop(number: int, frame: FrameType | None) -> None:
    """Only the first signal counts. A second one would cut the cleaning up short."""
    for other in _STOP_SIGNALS:
        signal.signal(other, lambda *_: None)
    raise KeyboardInterrupt


def _repair_streams() -> None:
    """A closed stream gets a stand-in, or the next file that is opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
