"""Goes on to the next best toolchain when the best one fails a trial, which the ranking knows nothing of."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from wizard.model.choices import Choices, FailedToolchain
from wizard.model.findings import Finding, remark
from wizard.model.ids import Id, Notice
from wizard.model.option import AnyOption
from wizard.options.table import COMPILER, CUDA_COMPILER, CUDA_PATH
from wizard.resolve.search import TOOLCHAIN, Attempt, attempt
from wizard.trials import verdict
from wizard.trials.trial import Outcome

_MOST_TOOLCHAINS = 8  # each costs a round of trials

TrialRunner = Callable[[Choices], list[Outcome]]


class Tried(NamedTuple):
    attempt: Attempt
    outcomes: list[Outcome]


def first_that_passes(best: Attempt, run_trials: TrialRunner) -> Tried:
    """Tools that the user chose are kept, even if they fail. If no toolchain passes, the best one is returned."""
    tried = Tried(best, run_trials(best.choices))
    return _find_other(tried, run_trials, keep=best.choices.chosen) or tried


def findings(tried: Tried, run_trials: TrialRunner) -> list[Finding]:
    """Without those that a check has explained already. Another toolchain is offered only if it passes."""
    choices = tried.attempt.choices
    shown_errors = [one for one in tried.attempt.findings if one.is_error and one.id not in choices.ignored]
    explained = {option for finding in shown_errors for option in finding.options}
    found = [one for one in verdict.findings(choices, tried.outcomes) if explained.isdisjoint(one.options)]

    blamed = {option for finding in found if COMPILER in finding.options for option in finding.options}
    if blamed.isdisjoint(choices.chosen):  # then every other toolchain has been tried already
        return found
    other = _find_other(tried, run_trials, keep=())
    if not other:
        return found
    theirs = other.attempt.choices
    change = {one: theirs.value(one) for one in TOOLCHAIN if theirs.text(one) != choices.text(one)}
    return [one._replace(change=change) if COMPILER in one.options else one for one in found]


def _find_other(first: Tried, run_trials: TrialRunner, keep: Collection[AnyOption]) -> Tried | None:
    """The best other toolchain that passes, with no new error. None also if the first has not failed."""
    choices = first.attempt.choices
    request = first.attempt.request.without(option for option in TOOLCHAIN if option not in keep)
    failed: list[FailedToolchain] = []
    notes: list[Finding] = []
    current = first
    while failure := _toolchain_failure(current.outcomes):
        failed.append(_culprit(current.attempt.choices, failure))
        notes.append(_skipped(current.attempt.choices, failure))
        other = attempt(choices.target, choices.machine, request, failed)
        compiler, cuda = other.choices.compiler, other.choices.cuda
        if not compiler or any(one.covers(compiler, cuda) for one in failed):
            return None
        if len(failed) >= _MOST_TOOLCHAINS or not _error_ids(other) <= _error_ids(first.attempt):
            return None
        current = Tried(other._replace(findings=[*other.findings, *notes]), run_trials(other.choices))
    return current if failed else None


def _toolchain_failure(outcomes: Sequence[Outcome]) -> Outcome | None:
    """A failure that other tools might not have. The kernel's comes last, since it rules out the least."""
    for outcome in verdict.failures(outcomes):
        if outcome.was_rejected and COMPILER in outcome.trial.blamed:
            return outcome
    return None


def _error_ids(result: Attempt) -> set[Id]:
    return {finding.id for finding in result.findings if finding.is_error}


def _culprit(choices: Choices, failure: Outcome) -> FailedToolchain:
    assert choices.compiler
    if CUDA_COMPILER in failure.trial.blamed:
        return FailedToolchain(choices.compiler.path, choices[CUDA_COMPILER], choices.text(CUDA_PATH))
    return FailedToolchain(choices.compiler.path)


def _skipped(choices: Choices, failure: Outcome) -> Finding:
    message = f"Skipped {choices.compiler} ({choices[COMPILER]}). {verdict.describe(failure)}"
    return remark(Notice.TOOLCHAIN_SKIPPED, message, COMPILER, why="Nothing to do: the next best toolchain is used.")
