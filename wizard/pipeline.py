"""The steps from a request to files and findings. Every front end enters here.

inputs -> resolve -> trials -> emit -> checks -> output
"""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from wizard import secrets
from wizard.checks import rc as rc_checks
from wizard.checks import replaced
from wizard.emit import emit
from wizard.errors import Refusal
from wizard.inputs import by_hand, env_file, saved
from wizard.inputs.layers import Layer, merge
from wizard.inputs.saved import Saved
from wizard.inputs.variables import Setting
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.file_names import ENV_FILE, rc_path_in
from wizard.model.findings import Finding, Severity, note
from wizard.model.ids import Notice
from wizard.model.machine import Machine
from wizard.model.option import NO_VALUE, Origin, PathContext
from wizard.model.plan import Plan
from wizard.model.target import Target
from wizard.model.workaround import Workaround
from wizard.output import files, history, own_lines, write
from wizard.output.own_lines import Arrangement
from wizard.resolve import flag_workarounds, machine_changes, search, workarounds
from wizard.resolve.search import TOOLCHAIN, Attempt
from wizard.resolve.surroundings import look_around
from wizard.targets import locate

if TYPE_CHECKING:
    from wizard.trials.trial import Outcome, Trial


class Start(Enum):
    """What a run starts from."""

    BY_HAND = "by hand"  # only what a person has set, so that a script gives the same result each time
    CHOSEN = "chosen"  # all that was chosen before. What this run is given wins, a variable too.
    SAVED = "saved"  # the saved choices, if there are any
    APPLIED = "applied"  # the saved choices or a given file, which have to exist

    @property
    def takes_saved_values(self) -> bool:
        return self in (Start.SAVED, Start.APPLIED)


class Setup(NamedTuple):
    """What a front end was started with."""

    target: Target
    output: str
    context: PathContext
    layers: Sequence[Layer] = ()  # presets, then flags
    start: Start = Start.BY_HAND
    file: str = ""  # what is applied, if not the output folder's files
    fresh: bool = False
    quick: bool = False
    force: bool = False
    interactive: bool = False


class Lessons(NamedTuple):
    """What Bazel itself has shown, and no check or trial knows."""

    avoid: tuple[FailedToolchain, ...] = ()
    workarounds: tuple[Workaround, ...] = ()


_NO_LESSONS = Lessons()


class Report(NamedTuple):
    request: Layer
    choices: Choices
    plan: Plan
    findings: list[Finding]  # the worst first, and without those that the user ignores
    outcomes: Sequence["Outcome"] = ()
    edits: Sequence[Layer] = ()  # those that it was made with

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
        files.guard(f"{setup.output}/{ENV_FILE}", setup.output)
        files.guard(rc_path_in(setup.output, setup.target), setup.output)
        self._files_as_read = write.snapshot(setup.output, setup.target)
        self.existing = saved.in_folder(setup.target, setup.output, host.home)
        self.start = self._starting_point()
        # Files that came with a checkout are a stranger's, until the user applies them.
        self._trusts_saved = setup.start is Start.APPLIED or history.was_written_here(setup.output)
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
        earlier = self._earlier_layers()
        by_a_person = [by_hand.marked(layer, layer.values) for layer in edits]
        request = merge([*earlier, *self.setup.layers, *by_a_person])

        inherited = [finding for layer in earlier for finding in layer.findings]
        given_now = {option for option, value in request.values.items() if not value.origin.is_inherited}
        findings = []
        for finding in request.findings:
            if finding in inherited and given_now.intersection(finding.options):
                continue  # a value that cannot be read matters only while nothing takes its place
            if finding.is_error and finding in self.environment.findings and self._forgives_variables:
                finding = finding._replace(id=Notice.VARIABLE_IGNORED, severity=Severity.WARNING)
            findings.append(finding)
        return request._replace(findings=findings)

    def evaluate(self, edits: Sequence[Layer] = (), with_trials: bool = True, lessons: Lessons = _NO_LESSONS) -> Report:
        request = machine_changes.without_outdated(self.request(edits), self.machine)
        if lessons.avoid:
            request = request.without(option for option in TOOLCHAIN if not request.values.get(option, NO_VALUE).chosen)
        now = search.attempt(self.target, self.machine, request, lessons.avoid)
        now = search.without_stale_values(now, lenient=self._forgives_variables)

        outcomes: list[Outcome] = []
        from_trials: list[Finding] = []
        learned = self._saved_workarounds(now.choices)
        if with_trials and not self.setup.quick:
            from wizard.trials import next_best, runner

            run_trials = partial(self._run_trials, now.request)
            tried = next_best.first_that_passes(now, run_trials)
            now, outcomes = tried
            from_trials = next_best.findings(tried, run_trials)
            # A flag that `verify --fix` has added is one that no trial finds again.
            flags_only = [one for one in self._saved_workarounds(now.choices) if one.copts or one.linkopts]
            learned = [*runner.workarounds_in(outcomes), *flags_only]
        learned += [workaround for workaround in lessons.workarounds if now.choices.allows(workaround.id)]

        choices = now.choices
        plan, arrangement = self._plan(now.request, choices, learned)
        shown = [finding for finding in now.findings if finding.id not in choices.ignored]
        findings = [search.with_fix(now, finding) for finding in search.without_consequences(shown)]
        findings += from_trials
        findings += rc_checks.check(choices, plan, rc_checks.combined(choices, plan))
        findings += self._on_this_run(now, plan, arrangement)
        return Report(now.request, choices, plan, _for_the_user(findings, choices), outcomes, edits)

    def write(self, report: Report) -> write.Written:
        """Raises ChangedMeanwhile if the files are no longer as this session has read them."""
        earlier = {} if self.setup.fresh else dict(self.existing.values())
        notes = write.Notes(self._log(report.findings), by_hand.listing(report.choices, earlier))
        return write.write(report.plan, notes, self._files_as_read)

    def leave_log(self, report: Report) -> str:
        return write.leave_log(self.setup.output, self._log(report.findings))

    @property
    def _forgives_variables(self) -> bool:
        """A variable that cannot be used is an error only in a script whose answers it is."""
        return self.setup.interactive or self.start.record.layer.complete

    def _starting_point(self) -> Saved:
        setup = self.setup
        if setup.fresh and setup.start is not Start.APPLIED:
            return Saved()
        if not setup.start.takes_saved_values:
            if self.existing.unreadable:  # it may hold edits, and lines of the user's
                raise Refusal(f"{self.existing.unreadable} Or start with --fresh.")
            return Saved()
        start = saved.in_file(setup.file, self.target, self.machine.host.home) if setup.file else self.existing
        if start.broken:
            raise Refusal(start.broken if setup.start is Start.APPLIED else f"{start.broken} Or start with --fresh.")
        if setup.start is Start.APPLIED and not start.exists:
            raise Refusal(f"There is nothing to apply: {setup.output} has no {ENV_FILE}. Run configure-wizard first.")
        return start

    def _earlier_layers(self) -> list[Layer]:
        """The environment and what is saved, with the winner last."""
        setup = self.setup
        if setup.start.takes_saved_values:
            return [self.environment, *map(self._safe, self.start.layers(self.target))]
        if setup.fresh:
            return []
        carried_over = self.existing.chosen(self.target, only_by_hand=setup.start is Start.BY_HAND)
        return [self._safe(carried_over), self.environment]

    def _safe(self, layer: Layer) -> Layer:
        return layer if self._trusts_saved else saved.without_programs_in(self.setup.output, layer)

    def _plan(self, request: Layer, choices: Choices, learned: Sequence[Workaround]) -> tuple[Plan, Arrangement]:
        modules = self.machine.host.env.get("LOADEDMODULES", "")
        if self.start.record.layer.complete and (self.setup.start is Start.APPLIED or not modules):
            modules = self.start.record.modules
        surroundings = look_around(choices, self.setup.output)
        surroundings = surroundings._replace(own_env_lines=self.existing.record.kept, modules=modules)
        needed = workarounds.needed(choices, learned)
        plan = emit(choices, needed, surroundings)

        arrangement = own_lines.arrange(self.existing.rc, request, choices, plan)
        if self.setup.file:
            arrangement = arrangement.joined(own_lines.arrange(self.start.rc, request, choices, plan))
        if any(arrangement.own):
            plan = emit(choices, needed, surroundings._replace(own_rc_lines=arrangement.own))
        return plan, arrangement

    def _run_trials(self, request: Layer, choices: Choices) -> list["Outcome"]:
        from wizard.trials import runner, selection

        from_last_time = self._saved_workarounds(choices)

        def trials_with(learned: Sequence[Workaround]) -> list["Trial"]:
            plan, _ = self._plan(request, choices, learned)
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

    def _on_this_run(self, now: Attempt, plan: Plan, lines: Arrangement) -> Iterator[Finding]:
        backup = os.path.relpath(history.next_backup(self.setup.output), self.setup.output)
        old = [(option, value) for option, value in self.existing.values() if value.chosen]
        yield from replaced.on_values(now.choices, old + self.start.values(), now.request, backup)
        yield from replaced.on_lines(lines.gone, lines.rewritten, lines.shifted, backup)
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
        return secrets.hide("".join(parts))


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
