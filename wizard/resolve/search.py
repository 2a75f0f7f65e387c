"""Resolves a request again without some of its values: to drop stale ones, and to find the value that fits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wizard import checks
from wizard.inputs.layers import Layer
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.findings import Finding, note, score
from wizard.model.machine import Machine
from wizard.options import OPTIONS
from wizard.resolve import resolve
from wizard.targets.target import Target


class Attempt(NamedTuple):
    request: Layer
    choices: Choices
    findings: list[Finding]


def attempt(target: Target, machine: Machine, request: Layer, avoid: Sequence[FailedToolchain] = ()) -> Attempt:
    choices = resolve(target, machine, request, avoid)
    findings = [finding for finding in checks.check(choices) if choices.heeds(finding.id)]
    # What follows from a wrong path is not worth saying.
    wrong = {finding.options[0] for finding in findings if finding.id == "wrong-path"}
    return Attempt(
        request, choices, [f for f in findings if f.id == "wrong-path" or not wrong.intersection(f.options[:1])]
    )


def settle(target: Target, machine: Machine, request: Layer, lenient: bool) -> Attempt:
    """Drops remembered values that no longer fit. If `lenient`, also answers in the environment that cannot."""
    now = attempt(target, machine, request)
    while True:
        values = now.request.values
        stale = [
            name
            for finding in now.findings
            for name in finding.options
            if finding.severity != "note"
            and not finding.only_untested
            and name in values
            and (
                values[name].remembered
                or (lenient and values[name].origin == "environment" and finding.severity == "error")
            )
        ]
        names, better = next(_improvements(now, stale), ((), None))
        if not better:
            return now
        notes = [
            note(
                "value-set-aside",
                f"{values[name].source} asks for {values[name].text}, which cannot fit.",
                "It is not used.",
                name,
            )
            for name in names
            if values[name].chosen
        ]
        now = Attempt(
            better.request._replace(findings=[*better.request.findings, *notes]),
            better.choices,
            better.findings + notes,
        )


def with_change(now: Attempt, finding: Finding) -> Finding:
    """Adds the values that mend a finding, if there are any."""
    if finding.change or finding.severity == "note":
        return finding
    pinned = [name for name in finding.options if name in now.request.values]
    for names, better in _improvements(now, pinned):
        left = {(other.id, other.options[:1]) for other in better.findings if other.severity != "note"}
        if (finding.id, finding.options[:1]) not in left:
            return finding._replace(change={name: better.choices[name] or _nothing(name) for name in names})
    return finding


def _nothing(name: str) -> str:
    return "off" if OPTIONS[name].kind == "switch" else "auto"


def _improvements(now: Attempt, names: Sequence[str]) -> Iterator[tuple[Sequence[str], Attempt]]:
    """Each value is left out alone, and then all of them together."""
    unique = list(dict.fromkeys(names))
    for group in [*([name] for name in unique), *[unique] * (len(unique) > 1)]:
        other = attempt(now.choices.target, now.choices.machine, now.request.without(group))
        if score(other.findings) < score(now.findings):
            yield group, other
