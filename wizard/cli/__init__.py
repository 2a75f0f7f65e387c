"""The command line: errors become a message and an exit status here, and nowhere else."""

import sys
from collections.abc import Sequence

from detectors.host import Host
from wizard.cli import arguments, commands
from wizard.errors import Refusal
from wizard.ui.style import printable


def main(argv: Sequence[str], host: Host) -> int:
    try:
        status = commands.dispatch(arguments.read(argv), host)
        sys.stdout.flush()
        return status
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
