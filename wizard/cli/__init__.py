"""The command line: errors become a message and an exit status here, and nowhere else."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from detectors.host import Host
from wizard.cli import arguments, commands
from wizard.errors import Refusal
from wizard.ui.style import printable


def main(argv: Sequence[str], host: Host) -> int:
    try:
        return commands.dispatch(arguments.read(argv), host)
    except Refusal as refusal:
        print(f"configure-wizard: {printable(str(refusal))}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, EOFError):
        print("Cancelled.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        raise
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"configure-wizard: {printable(where)}{error.strerror or error}.", file=sys.stderr)
        return 2
    finally:
        host.runner.close()


def run() -> None:
    """As a process."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = main(sys.argv[1:], Host(dict(os.environ)))
        sys.stdout.flush()
    except BrokenPipeError:
        status = 128 + signal.SIGPIPE
    # Everything is written and every probe is dead. Taking the interpreter apart would only cost time.
    sys.stderr.flush()
    os._exit(status)
