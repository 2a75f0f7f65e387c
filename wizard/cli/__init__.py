"""The command line: errors become a message and an exit status here, and nowhere else."""

import sys
from collections.abc import Sequence

from detectors.host import Host
from detectors.registry import COMPILERS
from wizard.cli import arguments
from wizard.cli.arguments import Arguments
from wizard.cli.usage import Command
from wizard.errors import Refusal
from wizard.model.machine import Machine
from wizard.options.table import COMPILER
from wizard.ui.style import printable


def main(argv: Sequence[str], host: Host) -> int:
    try:
        status = _run(arguments.read(argv), Machine(host))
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


def _run(given: Arguments, machine: Machine) -> int:
    # Asking the compilers for their versions is the slowest step, so it runs while the rest is being imported.
    if given.command is Command.CONFIGURE and "/" not in given.typed.get(COMPILER, ""):
        machine.start(COMPILERS)
    from wizard.cli import commands

    return commands.dispatch(given, machine)
