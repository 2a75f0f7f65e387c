"""Runs trials side by side, and looks for the cures that make the failed ones pass."""

from collections.abc import Callable, Sequence
from functools import partial

from detectors.host import Host
from wizard.model.machine import Job, Machine
from wizard.trials import links
from wizard.trials.trial import Outcome, Trial

_PROBES_PER_COMPILE = 12  # a compile may take as long as this many probes

# Gives the trials of the rc that would be written with some cures.
Planner = Callable[[Sequence[str]], list[Trial]]


def run_with_cures(machine: Machine, plan: Planner) -> list[Outcome]:
    """A cure is tried by planning again with it, so a trial never gets a flag that the rc would not have."""
    cured: list[Outcome] = []
    while True:
        cures = [outcome.cure for outcome in cured]
        trials = plan(cures)
        # The kernel is last in the plan and takes longest, so it starts first.
        jobs = [_start(machine, trial) for trial in reversed(trials)]
        outcomes: list[Outcome] = []
        for job in reversed(jobs):
            outcome = job.result()
            if outcome.was_rejected and (cure := _find_cure(machine, plan, cures, outcome.trial)):
                cured.append(Outcome(outcome.trial, cure=cure))
                break
            outcomes.append(outcome)
        else:
            names = {outcome.trial.what for outcome in cured}
            return cured + [outcome for outcome in outcomes if outcome.problem or outcome.trial.what not in names]


def _find_cure(machine: Machine, plan: Planner, cures: Sequence[str], failed: Trial) -> str:
    for cure in failed.cures:
        if cure in cures:
            continue
        again = [trial for trial in plan([*cures, cure]) if trial.what == failed.what]
        # A cure may also take the failing code out of the build, and then there is nothing left to try.
        if not again or not _start(machine, again[0]).result().problem:
            return cure
    return ""


def _start(machine: Machine, trial: Trial) -> Job:
    limit = machine.host.limit * _PROBES_PER_COMPILE * (len(trial.commands) + 1)
    return machine.job(trial, partial(_run, machine.host, trial), partial(Outcome, trial), limit)


def _run(host: Host, trial: Trial) -> Outcome:
    folder = host.runner.folder()
    for name, text in trial.files:
        with open(f"{folder}/{name}", "w") as file:
            file.write(text)

    stand_ins = {}
    for path, entries in trial.folders:
        stand_ins[path] = f"{folder}/{path.rpartition('/')[2]}"
        links.make(stand_ins[path], dict(entries))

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
            return Outcome(trial, result.problem, result.output.replace(f"{folder}/", ""))
    return Outcome(trial)
