"""The steps from a request to files and findings. Every front end enters here."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wizard.bazelrc import block
from wizard.bazelrc.evaluate import Rc
from wizard.checks import rc
from wizard.checks import replaced as remarks
from wizard.emit import bazel, emit
from wizard.emit.sheet import Sheet
from wizard.errors import Refusal
from wizard.inputs import env_file as envfile
from wizard.inputs import saved
from wizard.inputs.layers import Layer, Value, merge
from wizard.inputs.variables import Setting
from wizard.model.choices import Choices
from wizard.model.findings import SEVERITIES, Finding, note
from wizard.model.machine import Machine
from wizard.options import OPTIONS, Place
from wizard.output import write
from wizard.resolve import search as settle
from wizard.resolve import workarounds as cures
from wizard.targets import locate
from wizard.targets.target import Target
from wizard.trials import next_best, plan, runner, verdict
from wizard.trials.next_best import TOOLCHAIN_OPTIONS, Tried
from wizard.trials.trial import Outcome, Trial

_LEADING = ("wheel-has-library",)  # said before anything else: the build may not be needed at all


class Setup(NamedTuple):
    """What a front end was started with."""

    target: Target
    output: str
    place: Place
    layers: Sequence[Layer] = ()  # presets, then flags
    start: str = "afresh"  # or "saved", or "applied"
    file: str = ""  # what is applied, if not the output folder's files
    fresh: bool = False
    quick: bool = False
    force: bool = False
    interactive: bool = False


class Report(NamedTuple):
    request: Layer
    choices: Choices
    sheet: Sheet
    files: dict[str, str]
    findings: list[Finding]
    command: str
    outcomes: Sequence[Outcome] = ()

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]


class Session:
    def __init__(self, setup: Setup, machine: Machine) -> None:
        host = machine.host
        self.setup = setup
        self.target = setup.target
        self.machine = machine
        self.existing = saved.in_folder(setup.target, setup.output, host.home)
        self.start = saved.in_file(setup.file, setup.target, host.home) if setup.file else self.existing
        if setup.start == "afresh" or (setup.fresh and setup.start != "applied"):
            self.start = saved.Saved()
        elif self.start.broken:
            raise Refusal(self.start.broken + ("" if setup.start == "applied" else " Or start with --fresh."))
        elif setup.start == "applied" and not self.start.exists:
            raise Refusal(
                f"There is nothing to apply: {setup.output} has no {bazel.ENV_FILE}. Run configure-wizard first."
            )
        settings = {} if setup.fresh else {name: Setting(text, name) for name, text in host.env.items()}
        self.environment = envfile.decode(settings, setup.target, "environment", setup.place).layer

    def again(self) -> "Session":
        """Reads the checkout and the saved files again, and forgets what was detected."""
        target = locate.at(self.target.root) if self.target.root else self.target
        return Session(self.setup._replace(target=target), Machine(self.machine.host.afresh()))

    def blocks(self, report: Report) -> bool:
        """Whether errors keep the files from being written."""
        return bool(report.errors) and not self.setup.force

    def request(self, edits: Sequence[Layer] = ()) -> Layer:
        start = self.start.layers(self.target)
        if self.setup.start == "saved" and not self.start.trusted:
            start = [saved.without_programs_in(self.setup.output, layer) for layer in start]
        request = merge([self.environment, *start, *self.setup.layers, *edits])
        # A value that cannot be read matters only while nothing above it takes its place.
        given = {name for name, value in request.values.items() if value.origin not in ("environment", "saved")}
        below = [finding for layer in (self.environment, *start) for finding in layer.findings]
        findings = [f for f in request.findings if f not in below or not given.intersection(f.options)]
        if self.setup.interactive or self.start.record.layer.complete:  # the environment does not decide
            stale = self.environment.findings
            findings = [f._replace(severity="warning") if f in stale and f.severity == "error" else f for f in findings]
        return request._replace(findings=findings)

    def evaluate(self, edits: Sequence[Layer] = (), with_trials: bool = True) -> Report:
        now = settle.settle(self.target, self.machine, self.request(edits), self.setup.interactive)
        outcomes: list[Outcome] = []
        from_trials: list[Finding] = []
        if with_trials and not self.setup.quick:
            now, outcomes = self._best_that_passes(now)
            from_trials = self._trial_findings(Tried(now, outcomes))
            found = [outcome.cure for outcome in outcomes]
        else:
            found = self._saved_cures(now.choices)
        choices = now.choices
        sheet, files, whole_rc = self._draft(choices, found)
        findings = [settle.with_change(now, finding) for finding in now.findings]
        findings += [*from_trials, *sheet.notes, *rc.check(sheet, whole_rc), *self._remarks(now, sheet)]
        unique = {finding.message: _sourced(finding, choices) for finding in findings if choices.heeds(finding.id)}
        ordered = sorted(unique.values(), key=lambda f: (f.id not in _LEADING, SEVERITIES.index(f.severity)))
        return Report(now.request, choices, sheet, files, ordered, bazel.command(sheet), outcomes)

    def write(self, report: Report) -> write.Written:
        runs = self.machine.host.runner.log
        log = "".join(f"$ {shlex.join(run.command)}\n{run.output}[{run.problem or 'ok'}]\n\n" for run in list(runs))
        log += "".join(f"{finding.severity} {finding.id}: {finding.message}\n" for finding in report.findings)
        return write.write(report.sheet, report.files, log)

    def _draft(self, choices: Choices, found: Sequence[str]) -> tuple[Sheet, dict[str, str], Rc]:
        """What would be written with some cures, and all the rc lines that Bazel would then read."""
        sheet = emit(choices, cures.wanted(choices, found), self.setup.output)
        files = self._files(sheet)
        return sheet, files, rc.combined(sheet, files[sheet.rc_path])

    def _run_trials(self, choices: Choices) -> list[Outcome]:
        saved_cures = self._saved_cures(choices)

        def planned(found: Sequence[str]) -> list[Trial]:
            sheet, _, whole_rc = self._draft(choices, found)
            return plan.trials(sheet, rc.effect_on_build(sheet, whole_rc), saved_cures)

        return runner.run_with_cures(self.machine, planned)

    def _best_that_passes(self, now: settle.Attempt) -> Tried:
        """Tools that the user chose are kept, even if they fail."""
        first = Tried(now, self._run_trials(now.choices))
        remembered = [name for name in TOOLCHAIN_OPTIONS if name not in now.choices.chosen]
        return next_best.find(first, remembered, self._run_trials) or first

    def _trial_findings(self, tried: Tried) -> list[Finding]:
        """Without those that a check has explained already. Another toolchain is offered only if it passes."""
        choices = tried.attempt.choices
        errors = [finding for finding in tried.attempt.findings if finding.severity == "error"]
        explained = {name for finding in errors for name in finding.options}
        found = [one for one in verdict.findings(choices, tried.outcomes) if explained.isdisjoint(one.options)]
        chosen = [name for name in TOOLCHAIN_OPTIONS if name in choices.chosen]
        if not chosen or not any("compiler" in finding.options for finding in found):
            return found
        if not (other := next_best.find(tried, TOOLCHAIN_OPTIONS, self._run_trials)):
            return found
        theirs = other.attempt.choices
        change = {name: theirs[name] or "auto" for name in TOOLCHAIN_OPTIONS if theirs[name] != choices[name]}
        return [one._replace(change=change) if "compiler" in one.options else one for one in found]

    def _saved_cures(self, choices: Choices) -> list[str]:
        records = [self.start.record, self.existing.record]
        trusted = self.existing.trusted or self.setup.start == "applied"
        found = [
            name for record in records if record.cures_for == envfile.compiler_key(choices) for name in record.cures
        ]
        return [name for name in found if trusted or not name.startswith(cures.LIBRARY_PATH)]

    def _files(self, sheet: Sheet) -> dict[str, str]:
        own = [text for _, text in sheet.lines]
        kept = list(self.existing.rc.kept)
        there = set(kept)
        kept += [line for line in self.start.rc.kept if line not in there]
        modules = self.machine.host.env.get("LOADEDMODULES", "")
        if self.start.record.layer.complete and (self.setup.start == "applied" or not modules):
            modules = self.start.record.modules
        env = envfile.render(sheet.choices, sheet.cures, modules, self.existing.record.kept)
        return {sheet.rc_path: block.render(own, kept), f"{sheet.output}/{bazel.ENV_FILE}": env, **sheet.files}

    def _remarks(self, now: settle.Attempt, sheet: Sheet) -> Iterator[Finding]:
        backup = os.path.relpath(write.next_backup(self.setup.output), self.setup.output)
        old = [(name, value) for name, value in self.existing.values() if value.chosen]
        yield from remarks.on_values(now.choices, old + self.start.values(), now.request, backup)
        yield from remarks.on_files(sheet, self.start, self.existing, backup)
        if not self.target.root:
            message = f"There is no checkout here, so this configures the built-in {self.target.title}."
            yield note(
                "no-checkout", message, "Run it in a checkout, name one with --workspace, or a release with --target."
            )


def _sourced(finding: Finding, choices: Choices) -> Finding:
    """Says where the value came from."""
    values: Mapping[str, Value] = choices.values
    given = [name for name in finding.options if name in values and values[name].chosen and values[name].source]
    if finding.severity == "note" or not given or values[given[0]].source in finding.message:
        return finding
    return finding._replace(message=f"{finding.message} ({OPTIONS[given[0]].label} is from {values[given[0]].source}.)")
