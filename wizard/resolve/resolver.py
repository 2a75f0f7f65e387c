"""The steps that every option is resolved with."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from detectors.scan import Unusable
from wizard.inputs.layers import Layer, Value
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.findings import Finding, error, note, score
from wizard.options import OPTIONS

T = TypeVar("T")


class Resolver:
    def __init__(self, choices: Choices, request: Layer, avoid: Sequence[FailedToolchain] = ()) -> None:
        self.avoid = avoid
        self.choices = choices
        self.target = choices.target
        self.machine = choices.machine
        self.host = choices.host
        self.request = request.values
        choices.findings += request.findings

    def lock(self, name: str) -> str:
        """Why an option does not apply, given what is settled so far."""
        option = OPTIONS[name]
        if option.needs and not self.target.has(option.needs):
            return f"{self.target.title} has no use for it"
        for parent, wanted in option.when:
            value = self.choices[parent]
            if value != wanted and not (value and wanted == "*"):
                return f"it needs {OPTIONS[parent].label} to be {'set' if wanted == '*' else wanted}"
        return ""

    def asked(self, name: str) -> str:
        return self.request[name].text if name in self.request else ""

    def settle(self, name: str, derived: str = "", origin: str = "default", reason: str = "") -> str:
        """Takes what was asked for, else the derived value."""
        return self.record(name, self.asked(name) or derived, origin, reason)

    def record(self, name: str, text: str, origin: str = "detected", reason: str = "") -> str:
        """`text` is what the request comes to, such as the exact version for a prefix."""
        if self.lock(name):
            return ""
        text = text or self.asked(name)
        asked = self.request.get(name)
        self.choices.values[name] = asked._replace(text=text) if asked else Value(text, origin, reason)
        return text

    def candidates(self, name: str, *more: object) -> Sequence[Any]:
        """The one that was asked for, or all that were found. A wrong path has no fallback."""
        option = OPTIONS[name]
        if not (path := self.asked(name)):
            return self.search(name)
        if option.kind == "program" and "/" not in path:
            path = self.host.which(path, self.host.search_path)
        result = (
            self.machine.inspect(option.scan, path, *more) if path else Unusable(self.asked(name), "is not on PATH")
        )
        if not isinstance(result, Unusable):
            return [result]
        message = f"{option.label}: {result.path} {result.reason}."
        self.report(error("wrong-path", message, "Name another, or leave it to detection.", name))
        return []

    def search(self, name: str) -> Sequence[Any]:
        scan = self.machine.scan(OPTIONS[name].scan)
        for problem in scan.problems:
            self.report(note("probe-failed", f"Passed over: {problem}.", "Mend it, if you meant to use it.", name))
        return scan.found

    def report(self, finding: Finding) -> None:
        if finding not in self.choices.findings:
            self.choices.findings.append(finding)

    def rank(self, findings: Iterable[Finding]) -> tuple[int, int]:
        return score(finding for finding in findings if self.choices.heeds(finding.id))

    def best(self, candidates: Iterable[T], rule: Callable[[T], Iterable[Finding]]) -> T | None:
        """The first of those that the rule has least to say against."""
        winner, lowest = None, (1 << 30, 0)
        for candidate in candidates:
            if (rank := self.rank(rule(candidate))) < lowest:
                winner, lowest = candidate, rank
            if rank == (0, 0):
                break
        return winner

    def finish(self) -> Choices:
        choices = self.choices
        for name in OPTIONS:
            if name not in choices.values and not self.lock(name):
                self.settle(name)
        choices.locked = {name: self.lock(name) for name in OPTIONS if name not in choices.values}
        choices.values = {name: choices.values[name] for name in OPTIONS if name in choices.values}
        for name, settled in choices.values.items():
            if settled.chosen and settled.text:
                choices.chosen[name] = self.asked(name) if OPTIONS[name].kind == "version" else settled.text
        for name, reason in choices.locked.items():
            value = self.request.get(name)
            if value and value.chosen and value.text != "off" and value.origin != "environment":
                message = f"{OPTIONS[name].label} ({value.text}) is not used: {reason}."
                self.report(note("not-applicable", message, "Nothing to do, if that is what you expect.", name))
        return choices


def starts(version: object, prefix: str) -> bool:
    """Whether 12.8.1 is meant by 12, 12.8 or 12.8.1. One that is known less exactly, as 12.8, is too."""
    ours, theirs = str(version).split("."), prefix.split(".")
    return not prefix or all(int(a) == int(b) for a, b in zip(ours, theirs, strict=False))
