"""Detection and findings as text for a bug report."""

import shlex
import sys
from collections.abc import Iterable, Iterator

from detectors.registry import BAZELS, COMPILERS, DETECTORS, PathDetector
from detectors.scan import Candidate
from wizard import __version__
from wizard.checks import replaced
from wizard.model.choices import Choices
from wizard.pipeline import Report, Session
from wizard.trials.trial import Outcome
from wizard.ui import answers, panels, text
from wizard.ui.panels import Panel, PanelState
from wizard.ui.style import Look, Style, printable

_LOOKS = {PanelState.FOUND: Look.GOOD, PanelState.INCOMPLETE: Look.WARNING, PanelState.FAILED: Look.ERROR}
_OUTPUT_LINES = 20


def examine(session: Session) -> Report:
    session.machine.start(*DETECTORS)
    report = session.evaluate()
    for detector in DETECTORS:
        session.machine.scan(detector)
    stale = None if session.setup.fresh else replaced.out_of_date(report.choices, report.plan, session.existing)
    if stale and not any(layer.values for layer in session.setup.layers):
        return report._replace(findings=[stale, *report.findings])
    return report


def render(session: Session, report: Report, style: Style) -> str:
    machine, choices = session.machine, report.choices
    system, host = machine.system, machine.host
    lines = text.heading(session, style)
    lines.append(
        f"configure-wizard {__version__} on Python {sys.version.split()[0]}, {host.system} {host.arch}, "
        f"{system.cpus} cores, {system.memory / 2**30:.0f} GiB"
    )
    for panel in panels.of(machine, report):
        lines += ["", *_panel(choices, panel, style)]
    for title, detector in (("Compilers", COMPILERS), ("Bazel", BAZELS)):
        problems = [f"Problem: {problem}" for problem in machine.scan(detector).problems]
        lines += ["", title, *_indented(list(_candidates(choices, detector)) or ["none"]), *_indented(problems)]
    lines += ["", "Choices", *text.summary(report, style), ""]
    for outcome in report.outcomes:
        lines += _trial(outcome)
    if report.outcomes:
        lines.append("")
    if not report.findings:
        lines.append("No findings.")
    return "\n".join([*lines, *text.remarks(report, style)])


def _panel(choices: Choices, panel: Panel, style: Style) -> Iterator[str]:
    topic = panel.topic
    sign = style(_LOOKS.get(panel.state, Look.PLAIN), f"[{panel.state.value}]")
    yield f"{sign} {topic.title}: {printable('; '.join(filter(None, panel.lines)))}"
    yield from _indented([panels.purpose(choices, topic)])
    yield from _indented(_candidates(choices, topic.detector))
    yield from _indented(panels.facts(choices.machine, topic))


def _candidates(choices: Choices, detector: PathDetector[Candidate]) -> Iterator[str]:
    for found in answers.candidates(choices, detector):
        yield f"{found.label}  {found.text}  ({found.remark})"
        if found.objection:
            yield f"  does not fit: {found.objection}"


def _trial(outcome: Outcome) -> Iterator[str]:
    if outcome.workaround:
        yield printable(f"Trial: {outcome.trial.what}: passed with {outcome.workaround.saved_as}")
    elif outcome.passed:
        yield printable(f"Trial: {outcome.trial.what}: passed")
    else:
        yield printable(f"Trial: {outcome.trial.what}: {outcome.problem}")
        yield from _indented(f"$ {shlex.join(command)}" for command in outcome.trial.commands)
        yield from _indented(outcome.output.splitlines()[:_OUTPUT_LINES])


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {printable(line)}" for line in lines]
