"""The steps from a request to files and findings. Every front end enters here.

inputs -> resolve -> trials -> emit -> checks -> output
"""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from wizard.checks import rc as rc_checks
from wizard.checks import replaced
from wizard.emit import emit
from wizard.errors import Refusal
from wizard.inputs import env_file, saved
from wizard.inputs.layers import Layer, merge
from wizard.inputs.saved import Saved
from wizard.inputs.variables import Setting
from wizard.model.choices import Choices
from wizard.model.file_names import ENV_FILE, rc_path_in
from wizard.model.findings import Finding, Severity, note
from wizard.model.ids import Notice
from wizard.model.machine import Machine
from wizard.model.option import Origin, PathContext
from wizard.model.plan import Plan
from wizard.model.target import Target
from wizard.model.workaround import Workaround
from wizard.output import write
from wizard.resolve import flag_workarounds, search, workarounds
from wizard.resolve.search import Attempt
from wizard.resolve.surroundings import look_around
from wizard.targets import locate

if TYPE_CHECKING:
    from wizard.trials.trial import Outcome, Trial


class Start(Enum):
    """What a run starts from."""

    NOTHING = "nothing"  # headless, so that a script gives the same result each time
    SAVED = "saved"  # the saved choices, if there are any
    APPLIED = "applied"  # the saved choices or a given file, which have to exist


class Setup(NamedTuple):
    """What a front end was started with."""

    target: Target
    output: str
    context: PathContext
    layers: Sequence[Layer] = ()  # presets, then flags
    start: Start = Start.NOTHING
    file: str = ""  # what is applied, if not the output folder's files
    fresh: bool = False
    quick: bool = False
    force: bool = False
    interactive: bool = False


class Report(NamedTuple):
    request: Layer
    choices: Choices
    plan: Plan
    findings: list[Finding]  # the worst first, and without those that the user ignores
    outcomes: Sequence["Outcome"] = ()

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_error]

    @property
    def workarounds(self) -> list[Workaround]:
        """Two that say the same count once."""
        return list({(one.id, one.message): one for one in self.plan.workarounds}.values())


class Session:
    def __init__(self, setup: Setup, machine: Machine) -> None:
        host = machine.host
        self.setup = setup
        self.target = setup.target
        self.machine = machine
        write.guard(f"{setup.output}/{ENV_FILE}", setup.output)
        write.guard(rc_path_in(setup.output, setup.target), setup.output)
        self.existing = saved.in_folder(setup.target, setup.output, host.home)
        self.start = self._starting_point()
        # Files that came with a checkout are a stranger's, until the user applies them.
        self._trusts_saved = setup.start is Start.APPLIED or write.was_written_here(setup.output)
        settings = {} if setup.fresh else {name: Setting(text, name) for name, text in host.env.items()}
        self.environment = env_file.decode(settings, setup.target, Origin.ENVIRONMENT, setup.context).layer

    def again(self) -> "Session":
        """Reads the checkout and the saved files again, and forgets what was detected."""
        target = locate.at(self.target.root) if self.target.root else self.target
        return Session(self.setup._replace(target=target), Machine(self.machine.host.forgetting_all()))

    def blocks(self, report: Report) -> bool:
        """Whether errors keep the files from being written."""
        return bool(report.errors) and not self.setup.force

    def request(self, edits: Sequence[Layer] = ()) -> Layer:
        start = self.start.layers(self.target)
        if not self._trusts_saved:
            start = [saved.without_programs_in(self.setup.output, layer) for layer in start]
        request = merge([self.environment, *start, *self.setup.layers, *edits])

        inherited = [finding for layer in (self.environment, *start) for finding in layer.findings]
        given_now = {option for option, value in request.values.items() if not value.origin.is_inherited}
        environment_decides = not self.setup.interactive and not self.start.record.layer.complete
        findings = []
        for finding in request.findings:
            if finding in inherited and given_now.intersection(finding.options):
                continue  # a value that cannot be read matters only while nothing takes its place
            if finding.is_error and finding in self.environment.findings and not environment_decides:
                finding = finding._replace(id=Notice.VARIABLE_IGNORED, severity=Severity.WARNING)
            findings.append(finding)
        return request._replace(findings=findings)

    def evaluate(self, edits: Sequence[Layer] = (), with_trials: bool = True) -> Report:
        now = search.attempt(self.target, self.machine, self.request(edits))
        now = search.without_stale_values(now, lenient=self.setup.interactive)

        outcomes: list[Outcome] = []
        from_trials: list[Finding] = []
        learned = self._saved_workarounds(now.choices)
        if with_trials and not self.setup.quick:
            from wizard.trials import next_best, runner

            tried = next_best.first_that_passes(now, self._run_trials)
            now, outcomes = tried
            from_trials = next_best.findings(tried, self._run_trials)
            learned = runner.workarounds_in(outcomes)

        choices = now.choices
        plan = self._plan(choices, learned)
        shown = [finding for finding in now.findings if finding.id not in choices.ignored]
        findings = [search.with_fix(now, finding) for finding in search.without_consequences(shown)]
        findings += from_trials
        findings += rc_checks.check(choices, plan, rc_checks.combined(choices, plan))
        findings += self._on_this_run(now, plan)
        return Report(now.request, choices, plan, _for_the_user(findings, choices), outcomes)

    def write(self, report: Report) -> write.Written:
        return write.write(report.plan, self._log(report.findings))

    def leave_log(self, report: Report) -> str:
        return write.leave_log(self.setup.output, self._log(report.findings))

    def _starting_point(self) -> Saved:
        setup = self.setup
        if setup.start is Start.NOTHING or (setup.start is Start.SAVED and setup.fresh):
            return Saved()
        start = saved.in_file(setup.file, self.target, self.machine.host.home) if setup.file else self.existing
        if start.broken:
            raise Refusal(start.broken if setup.start is Start.APPLIED else f"{start.broken} Or start with --fresh.")
        if setup.start is Start.APPLIED and not start.exists:
            raise Refusal(f"There is nothing to apply: {setup.output} has no {ENV_FILE}. Run configure-wizard first.")
        return start

    def _plan(self, choices: Choices, learned: Sequence[Workaround]) -> Plan:
        kept = list(self.existing.rc.kept)
        already_there = set(kept)
        kept += [line for line in self.start.rc.kept if line not in already_there]
        modules = self.machine.host.env.get("LOADEDMODULES", "")
        if self.start.record.layer.complete and (self.setup.start is Start.APPLIED or not modules):
            modules = self.start.record.modules
        surroundings = look_around(choices, self.setup.output)._replace(
            kept_rc_lines=kept, kept_env_lines=self.existing.record.kept, modules=modules
        )
        return emit(choices, workarounds.needed(choices, learned), surroundings)

    def _run_trials(self, choices: Choices) -> list["Outcome"]:
        from wizard.trials import runner, selection

        from_last_time = self._saved_workarounds(choices)

        def trials_with(learned: Sequence[Workaround]) -> list["Trial"]:
            plan = self._plan(choices, learned)
            effect = rc_checks.effect_on_build(choices, plan, rc_checks.combined(choices, plan))
            return selection.trials_for(choices, plan, effect, from_last_time)

        return runner.run_all(self.machine, trials_with)

    def _saved_workarounds(self, choices: Choices) -> list[Workaround]:
        """What earlier trials found for this very compiler."""
        names: list[str] = []
        for record in (self.start.record, self.existing.record):
            if record.workarounds_for == env_file.compiler_key(choices):
                names += record.workarounds
        found = flag_workarounds.from_saved_names(names)
        return [workaround for workaround in found if self._trusts_saved or not workaround.library_folders]

    def _on_this_run(self, now: Attempt, plan: Plan) -> Iterator[Finding]:
        backup = os.path.relpath(write.next_backup(self.setup.output), self.setup.output)
        old = [(option, value) for option, value in self.existing.values() if value.chosen]
        yield from replaced.on_values(now.choices, old + self.start.values(), now.request, backup)
        yield from replaced.on_files(now.choices, plan, self.start, self.existing, backup)
        if not self.target.root:
            message = f"There is no checkout here, so this configures the built-in {self.target.title}."
            fix = "Run it in a checkout, name one with --workspace, or a release with --target."
            yield note(Notice.NO_CHECKOUT, message, fix)

    def _log(self, findings: Sequence[Finding]) -> str:
        runner = self.machine.host.runner
        parts = [f"$ {shlex.join(run.command)}\n{run.output}[{run.problem or 'ok'}]\n\n" for run in list(runner.log)]
        parts += [f"A detector crashed:\n{traceback}\n" for traceback in runner.tracebacks]
        parts += [f"{finding.severity} {finding.id}: {finding.message}\n" for finding in findings]
        return "".join(parts)


def _for_the_user(findings: Iterable[Finding], choices: Choices) -> list[Finding]:
    """Each once, with where its value came from, and the worst first."""
    unique = {(one.id, one.message): _with_source(one, choices) for one in findings if one.id not in choices.ignored}

    def order(finding: Finding) -> tuple[bool, int]:
        # That the build may not be needed at all is said before anything else.
        return finding.id is not Notice.WHEEL_HAS_LIBRARY, finding.severity.order

    return sorted(unique.values(), key=order)


def _with_source(finding: Finding, choices: Choices) -> Finding:
    if not finding.is_problem or finding.names_source:
        return finding
    for option in finding.options:
        value = choices.value(option)
        if value.chosen and value.source:
            return finding._replace(message=f"{finding.message} ({option.label} is from {value.source}.)")
    return finding
