"""What each command does."""

import os
import stat
import sys
from argparse import Namespace

from detectors.host import Host
from wizard.cli.start import setup
from wizard.errors import Refusal
from wizard.inputs.layers import Layer
from wizard.model.findings import note
from wizard.model.machine import Machine
from wizard.options import Place
from wizard.output import write
from wizard.pipeline import Report, Session
from wizard.ui import text

_OPERANDS = {
    "": (0, 0),
    "apply": (0, 1),
    "doctor": (0, 0),
    "explain": (1, 1),
    "preset": (1, 2),
    "options": (0, 0),
    "completion": (1, 1),
}


def dispatch(arguments: Namespace, host: Host) -> int:
    command, *operands = arguments.words or [""]
    least, most = _OPERANDS[command]
    if not least <= len(operands) <= most:
        problem = f"does not take {operands[most]}" if operands[most:] else "needs an argument"
        raise Refusal(f"`{command}` {problem}. See `configure-wizard --help`.")
    place = Place(os.getcwd(), host.home)
    style = text.Style.of(sys.stdout, host.env)
    if command in ("", "apply"):
        return _configure(arguments, host, place, style)
    if command == "doctor":
        from wizard.ui import doctor

        session = Session(setup(arguments, place, "saved"), Machine(host))
        report = doctor.examine(session)
        print(_json(session, report, None) if arguments.json else doctor.render(session, report, style))
        return int(bool(report.errors))
    from wizard.cli import tools

    if command == "preset":
        return tools.preset(
            operands, place, lambda: Session(setup(arguments, place, "saved"), Machine(host)), arguments.dry_run
        )
    if command == "explain":
        return tools.explain(operands[0], style, arguments.json)
    print(tools.options() if command == "options" else tools.completion(operands[0]))
    return 0


def _configure(arguments: Namespace, host: Host, place: Place, style: text.Style) -> int:
    applies = bool(arguments.words)
    if arguments.plain and (arguments.headless or arguments.json or applies):
        raise Refusal("--plain asks questions, so it does not go with --headless, --json or `apply`.")
    terminal = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
    if arguments.plain and not terminal:
        raise Refusal("--plain needs a terminal. Use --headless with flags or variables.")
    asks = terminal and not (
        applies or arguments.headless or arguments.json or (arguments.dry_run and not arguments.plain)
    )
    start = setup(arguments, place, "applied" if applies else "saved" if asks else "afresh")
    start = start._replace(interactive=asks)
    if not (terminal or applies or arguments.headless) and _is_piped():
        message = "Answers piped to standard input are ignored: the questions differ from those of ./configure."
        start = start._replace(
            layers=[*start.layers, Layer(findings=[note("piped-answers", message, "Use flags or variables.")])]
        )
    session = Session(start, Machine(host))
    if not asks:
        report = session.evaluate()
    elif arguments.plain or host.env.get("TERM") == "dumb":
        from wizard.ui import plain

        report = plain.ask(session, style)
    else:
        from wizard.ui.screen import show

        session, report = show(session)
    return _finish(session, report, arguments, style)


def _is_piped() -> bool:
    try:
        status = os.fstat(sys.stdin.fileno())
    except (AttributeError, OSError, ValueError):  # it is closed
        return False
    return stat.S_ISFIFO(status.st_mode) or status.st_size > 0


def _finish(session: Session, report: Report, arguments: Namespace, style: text.Style) -> int:
    failed = session.blocks(report)
    written = None
    if not failed:
        try:
            write.check(report.sheet, report.files)
            written = None if arguments.dry_run else session.write(report)
        except Refusal:
            if session.setup.interactive:  # the edits must not be lost with the screen
                print(text.another_try(session, report))
            raise
    if arguments.json:
        print(_json(session, report, written))
    else:
        print(text.outcome(session, report, written, arguments.dry_run, style))
    return int(failed)


def _json(session: Session, report: Report, written: write.Written | None) -> str:
    from wizard.ui import document

    return document.render(session, report, written)
