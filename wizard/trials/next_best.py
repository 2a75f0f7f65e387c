"""Goes on to the next best toolchain when the best one fails a trial, which the ranking knows nothing of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from wizard.model.choices import Choices, FailedToolchain
from wizard.model.findings import Finding, note
from wizard.resolve import search as settle
from wizard.resolve.search import Attempt
from wizard.trials import verdict
from wizard.trials.trial import Outcome

TOOLCHAIN_OPTIONS = ("compiler", "cuda-compiler", "cuda-path")
_MOST_TOOLCHAINS = 8  # each costs a round of trials


class Tried(NamedTuple):
    attempt: Attempt
    outcomes: list[Outcome]


def find(first: Tried, free: Sequence[str], run_trials: Callable[[Choices], list[Outcome]]) -> Tried | None:
    """The best other toolchain that passes. It may differ in the `free` options, and in those with no value yet."""
    choices = first.attempt.choices
    request = first.attempt.request.without(free)
    errors_before = _errors(first.attempt)
    failed: list[FailedToolchain] = []
    notes: list[Finding] = []
    current = first
    while failure := toolchain_failure(current.outcomes):
        failed.append(_culprit(current.attempt.choices, failure))
        notes.append(_skipped(current.attempt.choices, failure))
        other = settle.attempt(choices.target, choices.machine, request, failed)
        compiler, cuda = other.choices.compiler, other.choices.cuda
        if not compiler or any(one.covers(compiler, cuda) for one in failed):
            return None
        if len(failed) >= _MOST_TOOLCHAINS or not _errors(other) <= errors_before:
            return None
        current = Tried(other._replace(findings=[*other.findings, *notes]), run_trials(other.choices))
    return current if failed else None


def toolchain_failure(outcomes: Sequence[Outcome]) -> Outcome | None:
    """A failure that other tools might not have. The kernel's comes last, since it rules out the least."""
    for outcome in verdict.failures(outcomes):
        if outcome.was_rejected and "compiler" in outcome.trial.blamed:
            return outcome
    return None


def _errors(attempt: Attempt) -> set[str]:
    return {finding.id for finding in attempt.findings if finding.severity == "error"}


def _culprit(choices: Choices, failure: Outcome) -> FailedToolchain:
    assert choices.compiler
    if "cuda-compiler" in failure.trial.blamed:
        return FailedToolchain(choices.compiler.path, choices["cuda-compiler"], choices["cuda-path"])
    return FailedToolchain(choices.compiler.path)


def _skipped(choices: Choices, failure: Outcome) -> Finding:
    message = f"Skipped {choices.compiler} ({choices['compiler']}). {verdict.describe(failure)}"
    return note("toolchain-skipped", message, "Nothing to do: the next best toolchain is used.", "compiler")
