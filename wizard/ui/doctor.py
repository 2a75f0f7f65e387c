"""Detection and findings as text for a bug report."""

import shlex
import sys

from wizard import __version__
from wizard.model.machine import SCANS
from wizard.pipeline import Report, Session
from wizard.ui import answers, panels, text

_COLOURS = {"found": "good", "incomplete": "warning", "failed": "error"}
_OUTPUT_LINES = 20


def examine(session: Session) -> Report:
    session.machine.start(SCANS)
    report = session.evaluate()
    for name in SCANS:
        session.machine.scan(name)
    return report


def render(session: Session, report: Report, style: text.Style) -> str:
    machine, choices = session.machine, report.choices
    system, host = machine.system, machine.host
    lines = [
        *text.heading(session, style),
        f"configure-wizard {__version__} on Python {sys.version.split()[0]}, {host.system} {host.arch}, "
        f"{system.cpus} cores, {system.memory / 2**30:.0f} GiB",
    ]

    def listing(scan: str) -> list[str]:
        return [
            text.printable(line)
            for found in answers.candidates(choices, scan)
            for line in (
                f"    {found.label}  {found.text}  ({found.remark})",
                f"      does not fit: {found.objection}",
            )[: 1 + bool(found.objection)]
        ]

    for panel in panels.of(machine, report):
        glyph = style(_COLOURS.get(panel.state, ""), f"[{panels.GLYPHS[panel.state]}]")
        lines += ["", f"{glyph} {panel.kind.title}: {text.printable('; '.join(filter(None, panel.lines)))}"]
        lines += [f"    {text.printable(panels.purpose(choices, panel.kind))}", *listing(panel.kind.scans[0])]
        lines += [f"    {text.printable(fact)}" for fact in panels.facts(machine, panel.kind)]
    for title, scan in (("Compilers", "compilers"), ("Bazel", "bazel")):
        lines += ["", title, *(listing(scan) or ["    none"])]
        lines += [f"    Problem: {text.printable(problem)}" for problem in machine.scan(scan).problems]
    lines += ["", "Choices", *text.summary(report, style), ""]
    for outcome in report.outcomes:
        result = outcome.problem or (f"passed with {outcome.cure}" if outcome.cure else "passed")
        lines.append(text.printable(f"Trial: {outcome.trial.what}: {result}"))
        if outcome.problem:
            output = [f"$ {shlex.join(command)}" for command in outcome.trial.commands]
            output += outcome.output.splitlines()[:_OUTPUT_LINES]
            lines += [f"    {text.printable(line)}" for line in output]
    lines += [""] * bool(report.outcomes) + (list(text.findings(report.findings, style)) or ["No findings."])
    return "\n".join(lines)
