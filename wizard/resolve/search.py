"""Resolves a request again without some of its values: to drop stale ones, and to find the value that fits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wizard.checks import check_all
from wizard.inputs.layers import Layer
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.findings import Finding, Score, note, score
from wizard.model.ids import Error, Notice
from wizard.model.machine import Machine
from wizard.model.option import NO_VALUE, AnyOption, Origin, Value
from wizard.model.target import Target
from wizard.options.table import COMPILER, CUDA_COMPILER, CUDA_PATH
from wizard.resolve import resolve

TOOLCHAIN: tuple[AnyOption, ...] = (COMPILER, CUDA_COMPILER, CUDA_PATH)


class Attempt(NamedTuple):
    """A request, what it comes to, and all that the checks say of that, whether ignored or not."""

    request: Layer
    choices: Choices
    findings: list[Finding]

    @property
    def score(self) -> Score:
        return score(without_consequences(self.findings))


def attempt(target: Target, machine: Machine, request: Layer, avoid: Sequence[FailedToolchain] = ()) -> Attempt:
    choices = resolve(target, machine, request, avoid)
    return Attempt(request, choices, list(check_all(choices)))


def without_consequences(findings: Sequence[Finding]) -> list[Finding]:
    """What follows from a wrong path, or from a tool that gave no answer, is not worth saying."""
    causes = (Error.WRONG_PATH, Error.NO_ANSWER)
    wrong = {finding.main_option for finding in findings if finding.id in causes}
    return [finding for finding in findings if finding.id in causes or finding.main_option not in wrong]


def without_stale_values(now: Attempt, lenient: bool) -> Attempt:
    """Drops remembered values that no longer fit. If `lenient`, also answers in the environment that cannot."""
    while improvement := next(_improvements(now, _stale(now, lenient)), None):
        dropped, better = improvement
        notes = []
        for option in dropped:
            value = now.request.values[option]
            if value.chosen:
                message = f"{value.source} asks for {value.text}, which cannot fit."
                notes.append(note(Notice.VALUE_SET_ASIDE, message, "It is not used.", option))
        now = Attempt(better.request.with_findings(notes), better.choices, better.findings + notes)
    return now


def with_fix(now: Attempt, finding: Finding) -> Finding:
    """Adds the values that remove a finding, if there are any."""
    if finding.change or not finding.is_problem:
        return finding
    asked_for = [option for option in finding.options if option in now.request.values]
    for dropped, better in _improvements(now, asked_for):
        if not any(_is_same_problem(finding, other) for other in better.findings):
            return finding._replace(change={option: _value_for_fix(better.choices, option) for option in dropped})
    return finding


def _stale(now: Attempt, lenient: bool) -> Iterator[AnyOption]:
    if any(finding.id is Error.NO_ANSWER for finding in now.findings):
        return  # while something is unknown, it cannot be told what no longer fits
    for finding in without_consequences(now.findings):
        if not finding.is_problem or finding.only_untested:
            continue
        for option in finding.options:
            value = now.request.values.get(option, NO_VALUE)
            is_bad_variable = value.origin is Origin.ENVIRONMENT and finding.is_error
            if value.remembered or (lenient and is_bad_variable):
                yield option


def _improvements(now: Attempt, options: Iterable[AnyOption]) -> Iterator[tuple[Sequence[AnyOption], Attempt]]:
    """Each value is left out alone, and then all of them together."""
    unique = list(dict.fromkeys(options))
    groups = [[option] for option in unique]
    if len(unique) > 1:
        groups.append(unique)
    for group in groups:
        other = attempt(now.choices.target, now.choices.machine, now.request.without(group))
        if other.score < now.score:
            yield group, other


def _is_same_problem(finding: Finding, other: Finding) -> bool:
    return other.is_problem and other.id is finding.id and other.main_option is finding.main_option


def _value_for_fix(choices: Choices, option: AnyOption) -> Value:
    if option.is_switch and not choices.applies(option):
        return Value(False, "off", Origin.DEFAULT)
    return choices.value(option)
