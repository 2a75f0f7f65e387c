"""What a run prints."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator

from wizard.inputs.layers import Values
from wizard.model.choices import Choices
from wizard.model.findings import Finding
from wizard.model.option import Origin
from wizard.options.table import ACCELERATOR
from wizard.output.write import Written
from wizard.pipeline import Report, Session, Start
from wizard.ui import next_steps, rows
from wizard.ui.style import SEVERITY_LOOKS, Look, Style, printable
from wizard.wording import counted

_WIDEST_VALUE = 44
_DIFF_LOOKS = {"+": Look.GOOD, "-": Look.ERROR, "@": Look.FAINT}


def as_flags(values: Values) -> str:
    """The arguments that choose some values, for a shell."""
    words = shlex.join(word for option, value in values.items() for word in option.arguments(value))
    return re.sub("[\udc80-\udcff]", lambda byte: f"'$'\\x{ord(byte[0]) & 0xFF:x}''", words)  # bytes that are not UTF-8


def title(session: Session) -> str:
    target = session.target
    if not target.root:
        return f"{target.title}, built in: there is no checkout"
    return f"{target.title}, in {target.root}"


def heading(session: Session, style: Style) -> list[str]:
    lines = [style(Look.STRONG, title(session))]
    if tested := session.target.tested.as_text():
        # The compiler's row has its own name in it.
        parts = [version if name == "compiler" else f"{name} {version}" for name, version in tested.items()]
        lines.append(style(Look.FAINT, f"Tested upstream with {', '.join(parts)}"))
    return lines


def summary(report: Report, style: Style) -> Iterator[str]:
    shown = [row for row in rows.of(report).values() if row.is_notable]
    label_width = max(len(row.option.label) for row in shown)
    value_width = min(max(len(row.shown) for row in shown), _WIDEST_VALUE)
    for row in shown:
        origin = row.value.origin.value
        if row.option is ACCELERATOR and not row.value.chosen:
            origin += f": {row.value.source}"
        yield f"  {row.option.label:{label_width}}  {printable(row.shown):{value_width}}  {style(Look.FAINT, origin)}"


def remarks(report: Report, style: Style) -> Iterator[str]:
    """The findings, and then what the wizard has done about other things."""
    yield from finding_lines(report.findings, style)
    for workaround in report.workarounds:
        id = f"[{workaround.id}]"
        message = style.flow(workaround.message, len(f"Fixed for you: {id} "))
        yield f"{style(Look.GOOD, 'Fixed for you:')} {style(Look.FAINT, id)} {message}"
        if workaround.other_way:
            yield f"    {workaround.other_way}"


def finding_lines(findings: Iterable[Finding], style: Style) -> Iterator[str]:
    for finding in findings:
        severity, id = str(finding.severity), f"[{finding.id}]"
        message = style.flow(finding.message, len(f"{severity} {id} "))
        yield f"{style(SEVERITY_LOOKS[finding.severity], severity)} {style(Look.FAINT, id)} {message}"
        if finding.has_advice:
            yield f"    Fix: {printable(finding.fix)}"
        if finding.change:
            yield f"    Use: {style(Look.STRONG, as_flags(finding.change))}"


def headless_command(session: Session, report: Report) -> str:
    """The command that gives the same build, also where detection would find something else, or no GPU."""
    setup, target = session.setup, session.target
    words = ["configure-wizard", "--headless", "--fresh"]
    if not target.root:
        words.append(f"--target={target.release}")
    words += next_steps.place_flags(session)
    if setup.force:
        words.append("--force")
    return f"{shlex.join(words)} {as_flags(_pinned(report.choices))}".strip()


def _pinned(choices: Choices) -> Values:
    pinned = {}
    for option, value in choices.values.items():
        was_detected = value.origin in (Origin.DETECTED, Origin.SAVED) and value.is_set
        if option in choices.chosen:
            pinned[option] = choices.chosen[option]
        elif was_detected and option.facts.changes_result and not option.facts.advanced:
            pinned[option] = value
    return pinned


def another_try(session: Session, report: Report) -> str:
    return f"Nothing was written. Your choices, for another try:\n  {printable(headless_command(session, report))}"


def outcome(session: Session, report: Report, written: Written | None, dry_run: bool, style: Style) -> str:
    lines = [*heading(session, style), *summary(report, style), ""]
    if said := list(remarks(report, style)):
        lines += [*said, ""]
    if dry_run and session.setup.start is Start.APPLIED:
        lines += _differences(session, report, style)
    elif dry_run:
        for path, content in report.plan.files.items():
            lines += [style(Look.STRONG, f"--- {short_path(session, path)}"), *map(printable, content.splitlines()), ""]
    if session.blocks(report):
        lines.append(style(Look.ERROR, f"{counted(len(report.errors), 'error')}. Nothing was written."))
        return "\n".join(lines)

    if written:
        lines += _written_files(session, report, written, style)
    else:
        lines.append("Nothing was written: this is a dry run.")
    if session.setup.interactive:
        lines += ["", "The same again, with no questions:", f"  {printable(headless_command(session, report))}"]
    return "\n".join([*lines, "", *next_steps.as_lines(next_steps.after_writing(session, report), style)])


def short_path(session: Session, path: str) -> str:
    return printable(path.removeprefix(f"{session.setup.context.folder}/"))


def _differences(session: Session, report: Report, style: Style) -> Iterator[str]:
    from wizard.ui import diff

    for path, content in report.plan.files.items():
        name = short_path(session, path)
        if changes := diff.changes(path, content):
            yield from (style(Look.STRONG, f"--- {name}"), style(Look.STRONG, f"+++ {name}"))
            yield from (style(_DIFF_LOOKS.get(line[0], Look.PLAIN), line) for line in changes)
        else:
            yield f"Unchanged {name}"
        yield ""


def _written_files(session: Session, report: Report, written: Written, style: Style) -> Iterator[str]:
    for path in dict.fromkeys([*report.plan.files, *written.changed]):
        if path not in written.changed:
            verb = "Unchanged"
        elif os.path.lexists(path):
            verb = "Wrote"
        else:
            verb = "Removed"
        yield f"{style(Look.GOOD, f'{verb:9}')} {short_path(session, path)}"
    if written.backup:
        yield f"{'Backup':9} {short_path(session, written.backup)}"
