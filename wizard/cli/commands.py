"""What each command does. A command imports what only it needs, since most of a run's time is spent importing."""

import os
import sys

from wizard.cli import piped
from wizard.cli.arguments import Arguments
from wizard.cli.start import make_setup
from wizard.cli.usage import Command
from wizard.errors import ChangedMeanwhile, Refusal
from wizard.model.file_names import rc_path_in
from wizard.model.machine import Machine
from wizard.model.option import PathContext
from wizard.output import write
from wizard.output.write import Written
from wizard.pipeline import Report, Session, Start
from wizard.ui import text
from wizard.ui.style import Style

_TRIES_TO_WRITE = 10


def dispatch(arguments: Arguments, machine: Machine) -> int:
    host = machine.host
    context = PathContext(os.getcwd(), host.home, host.env)
    style = Style.of(sys.stdout, host.env)
    if arguments.command in (Command.CONFIGURE, Command.APPLY):
        return _configure(arguments, machine, context, style)
    if arguments.command is Command.DOCTOR:
        return _doctor(arguments, machine, context, style)
    if arguments.command in (Command.VERIFY, Command.BUILD):
        return _run_bazel(arguments, machine, context, style)

    from wizard.cli import tools

    if arguments.command is Command.PRESET:
        print(tools.preset(arguments, host, context))
    elif arguments.command is Command.UNDO:
        print(tools.undo(arguments, context))
    elif arguments.command is Command.EXPLAIN:
        print(tools.explain(arguments, style))
    elif arguments.command is Command.OPTIONS:
        print(tools.options())
    else:
        print(tools.completion(arguments.operand))
    return 0


def _doctor(arguments: Arguments, machine: Machine, context: PathContext, style: Style) -> int:
    from wizard.ui import doctor

    session = Session(make_setup(arguments, context, Start.SAVED), machine)
    report = doctor.examine(session)
    print(_json(session, report, None) if arguments.json else doctor.render(session, report, style))
    return 1 if report.errors else 0


def _run_bazel(arguments: Arguments, machine: Machine, context: PathContext, style: Style) -> int:
    """Options that are given are applied first, as `apply` would."""
    from wizard.cli.building import Run

    if arguments.fix and arguments.installed:
        raise Refusal("--fix changes the configuration, so it does not go with --installed.")
    setup = make_setup(arguments, context, Start.APPLIED)
    if not os.path.exists(rc_path_in(setup.output, setup.target)):
        raise Refusal(f"{setup.output} is not configured yet. Run configure-wizard there first.")
    session = Session(setup, machine)
    if (arguments.typed or arguments.preset) and not arguments.installed:
        session, report, written = _write(session, session.evaluate())
        if not written:
            return _finish(session, report, arguments, style)
        session = Session(setup._replace(layers=()), machine)
    return Run(session, arguments).carry_out()


def _configure(arguments: Arguments, machine: Machine, context: PathContext, style: Style) -> int:
    asks = _asks_questions(arguments)
    setup = make_setup(arguments, context, _start(arguments, asks))._replace(interactive=asks)
    session = Session(setup, machine)
    sequel = None
    if not asks:
        report = session.evaluate()
        if arguments.command is Command.CONFIGURE and not arguments.headless:
            piped.refuse_answers()  # only now, so that whatever writes them has had time to
    elif arguments.plain or machine.host.env.get("TERM") == "dumb":
        from wizard.ui import plain

        report = plain.ask(session, style)
    else:
        from wizard.ui.screen import show

        session, report, sequel = show(session)
    status = _finish(session, report, arguments, style)
    if status or not sequel:
        return status
    print()
    following = Arguments(Command(sequel.value), None, "", {}, arguments.workspace, output=arguments.output)
    return _run_bazel(following, machine, context, style)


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


def _start(arguments: Arguments, asks: bool) -> Start:
    if arguments.command is Command.APPLY:
        return Start.APPLIED
    if asks:
        return Start.SAVED
    # Whoever only asks for another kind of output, with --json or `| tee`, does not mean to lose their choices.
    only_output_differs = arguments.json or sys.stdin.isatty()
    return Start.CHOSEN if only_output_differs and not arguments.headless else Start.BY_HAND


def _finish(session: Session, report: Report, arguments: Arguments, style: Style) -> int:
    written = None
    try:
        if not arguments.dry_run:
            session, report, written = _write(session, report)
        elif not session.blocks(report):
            write.check(report.plan)
    except Refusal:
        if session.setup.interactive:  # the edits must not be lost with the screen
            print(text.another_try(session, report))
        raise
    is_blocked = session.blocks(report)
    log = session.leave_log(report) if is_blocked and not arguments.dry_run else ""
    if arguments.json:
        print(_json(session, report, written))
    else:
        print(text.outcome(session, report, written, arguments.dry_run, style))
        if is_blocked and session.setup.interactive:
            print(text.another_try(session, report))
        if log:
            print(f"What each tool answered is in {text.short_path(session, log)}")
    return 1 if is_blocked else 0


def _write(session: Session, report: Report) -> tuple[Session, Report, Written | None]:
    """If the files have changed since they were read, the same request is laid over them as they are now."""
    tries_left = _TRIES_TO_WRITE
    while not session.blocks(report):
        try:
            return session, report, session.write(report)
        except ChangedMeanwhile:
            tries_left -= 1
            if not tries_left:
                raise
        session = Session(session.setup, session.machine)
        report = session.evaluate(report.edits)
    return session, report, None


def _json(session: Session, report: Report, written: Written | None) -> str:
    from wizard.ui import document

    return document.render(session, report, written)
