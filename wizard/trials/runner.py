"""Runs trials side by side, and looks for the workarounds that make the failed ones pass."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from detectors.host import Host
from detectors.process import Ending
from wizard.model.machine import Job, Machine
from wizard.model.workaround import Workaround
from wizard.trials import links
from wizard.trials.trial import Outcome, Trial

_PROBES_PER_COMPILE = 12  # a compile may take as long as this many probes

# Gives the trials of the rc that would be written with some workarounds.
Planner = Callable[[Sequence[Workaround]], list[Trial]]


def run_all(machine: Machine, plan: Planner) -> list[Outcome]:
    """A workaround is tried by planning again with it, so a trial never gets a flag that the rc would not have."""
    helped: list[Outcome] = []
    while True:
        learned = workarounds_in(helped)
        outcomes = []
        for outcome in _side_by_side(machine, plan(learned)):
            if outcome.was_rejected and (workaround := _find_workaround(machine, plan, learned, outcome.trial)):
                helped.append(Outcome(outcome.trial, workaround=workaround))
                break
            if not outcome.passed or not any(outcome.trial.is_same_test(one.trial) for one in helped):
                outcomes.append(outcome)
        else:
            return helped + outcomes


def workarounds_in(outcomes: Iterable[Outcome]) -> list[Workaround]:
    return [outcome.workaround for outcome in outcomes if outcome.workaround]


def _side_by_side(machine: Machine, trials: Sequence[Trial]) -> Iterator[Outcome]:
    # The kernel is last in the plan and takes longest, so it starts first.
    jobs = [_start(machine, trial) for trial in reversed(trials)]
    return (job.result() for job in reversed(jobs))


def _find_workaround(
    machine: Machine, plan: Planner, learned: Sequence[Workaround], failed: Trial
) -> Workaround | None:
    for workaround in failed.workarounds:
        if workaround in learned:
            continue
        again = [trial for trial in plan([*learned, workaround]) if trial.is_same_test(failed)]
        # A workaround may also take the failing code out of the build, and then there is nothing left to try.
        if not again or _start(machine, again[0]).result().passed:
            return workaround
    return None


def _start(machine: Machine, trial: Trial) -> Job[Outcome]:
    limit = machine.host.limit * _PROBES_PER_COMPILE * (len(trial.commands) + 1)
    return machine.job(trial, partial(_run, machine.host, trial), partial(Outcome, trial, Ending.TOO_SLOW), limit)


def _run(host: Host, trial: Trial) -> Outcome:
    folder = host.runner.folder()
    for name, text in trial.files:
        with open(f"{folder}/{name}", "w") as file:
            file.write(text)

    stand_ins = {}
    for path, entries in trial.folders:
        stand_ins[path] = f"{folder}/{path.rpartition('/')[2]}"
        links.make(stand_ins[path], entries)

    def relocated(text: str) -> str:
        for path, stand_in in stand_ins.items():
            text = text.replace(path, stand_in)
        return text

    environment = {name: relocated(value) for name, value in trial.environment} | {"LC_ALL": "C", "TMPDIR": folder}
    steps = [(list(map(relocated, command)), environment) for command in trial.commands]
    if trial.run:
        steps.append(([f"{folder}/a.out"], {}))
    for command, variables in steps:
        result = host.runner.run(command, variables, host.limit * _PROBES_PER_COMPILE, folder)
        if not result.ok:
            return Outcome(trial, result.ending, result.problem, result.output.replace(f"{folder}/", ""))
    return Outcome(trial)
