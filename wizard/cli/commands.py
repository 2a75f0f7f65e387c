"""What each command does. A command imports what only it needs, since most of a run's time is spent importing."""

import os
import stat
import sys

from detectors.host import Host
from wizard.cli.arguments import Arguments
from wizard.cli.start import make_setup
from wizard.cli.usage import Command
from wizard.errors import Refusal
from wizard.inputs.layers import Layer
from wizard.model.findings import note
from wizard.model.ids import Notice
from wizard.model.machine import Machine
from wizard.model.option import PathContext
from wizard.output import write
from wizard.output.write import Written
from wizard.pipeline import Report, Session, Start
from wizard.ui import text
from wizard.ui.style import Style


def dispatch(arguments: Arguments, host: Host) -> int:
    context = PathContext(os.getcwd(), host.home, host.env)
    style = Style.of(sys.stdout, host.env)
    if arguments.command in (Command.CONFIGURE, Command.APPLY):
        return _configure(arguments, host, context, style)
    if arguments.command is Command.DOCTOR:
        return _doctor(arguments, host, context, style)

    from wizard.cli import tools

    if arguments.command is Command.PRESET:
        print(tools.preset(arguments, host, context))
    elif arguments.command is Command.EXPLAIN:
        print(tools.explain(arguments, style))
    elif arguments.command is Command.OPTIONS:
        print(tools.options())
    else:
        print(tools.completion(arguments.operand))
    return 0


def _doctor(arguments: Arguments, host: Host, context: PathContext, style: Style) -> int:
    from wizard.ui import doctor

    session = Session(make_setup(arguments, context, Start.SAVED), Machine(host))
    report = doctor.examine(session)
    print(_json(session, report, None) if arguments.json else doctor.render(session, report, style))
    return 1 if report.errors else 0


def _configure(arguments: Arguments, host: Host, context: PathContext, style: Style) -> int:
    asks = _asks_questions(arguments)
    if arguments.command is Command.APPLY:
        start = Start.APPLIED
    elif asks:
        start = Start.SAVED
    else:
        start = Start.NOTHING
    setup = make_setup(arguments, context, start)._replace(interactive=asks)
    if start is Start.NOTHING and not arguments.headless and _is_piped():
        message = "Answers piped to standard input are ignored: the questions differ from those of ./configure."
        piped = note(Notice.PIPED_ANSWERS, message, "Use flags or variables.")
        setup = setup._replace(layers=[*setup.layers, Layer(findings=[piped])])

    session = Session(setup, Machine(host))
    if not asks:
        report = session.evaluate()
    elif arguments.plain or host.env.get("TERM") == "dumb":
        from wizard.ui import plain

        report = plain.ask(session, style)
    else:
        from wizard.ui.screen import show

        session, report = show(session)
    return _finish(session, report, arguments, style)


def _asks_questions(arguments: Arguments) -> bool:
    in_terminal = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
    if arguments.plain:
        if arguments.headless or arguments.json:
            raise Refusal("--plain asks questions, so it does not go with --headless or --json.")
        if not in_terminal:
            raise Refusal("--plain needs a terminal. Use --headless with flags or variables.")
        return True
    if arguments.command is Command.APPLY or arguments.headless or arguments.json or arguments.dry_run:
        return False
    return in_terminal


def _is_piped() -> bool:
    try:
        status = os.fstat(sys.stdin.fileno())
    except (AttributeError, OSError, ValueError):  # it is closed
        return False
    return stat.S_ISFIFO(status.st_mode) or status.st_size > 0


def _finish(session: Session, report: Report, arguments: Arguments, style: Style) -> int:
    is_blocked = session.blocks(report)
    written = None
    if not is_blocked:
        try:
            if arguments.dry_run:
                write.check(report.plan)
            else:
                written = session.write(report)
        except Refusal:
            if session.setup.interactive:  # the edits must not be lost with the screen
                print(text.another_try(session, report))
            raise
    log = session.leave_log(report) if is_blocked and not arguments.dry_run else ""
    if arguments.json:
        print(_json(session, report, written))
    else:
        print(text.outcome(session, report, written, arguments.dry_run, style))
        if log:
            print(f"What each tool answered is in {text.short_path(session, log)}")
    return 1 if is_blocked else 0


def _json(session: Session, report: Report, written: Written | None) -> str:
    from wizard.ui import document

    return document.render(session, report, written)
