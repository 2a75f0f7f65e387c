"""The steps that every option is resolved with."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from packaging.version import Version

from detectors.registry import PathDetector
from detectors.scan import Candidate, FoundVia, SomeCandidate, Unusable
from wizard.inputs.layers import Layer
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.findings import PERFECT, Finding, error, note, remark, score, warning
from wizard.model.ids import Error, Notice
from wizard.model.option import NO_VALUE, AnyOption, Located, Option, Origin, Shape, Value
from wizard.options.table import IGNORE, OPTIONS

T = TypeVar("T")

_ASK_AGAIN = "The machine or a network disk may be busy. Run the wizard again, or name the one to use."


class Resolver:
    def __init__(self, choices: Choices, request: Layer, avoid: Sequence[FailedToolchain]) -> None:
        self.choices = choices
        self.target = choices.target
        self.machine = choices.machine
        self.host = choices.host
        self.avoid = avoid
        self._request = request.values
        choices.findings += request.findings
        choices.ignored = frozenset(self.asked(IGNORE) or ())

    def asked(self, option: Option[T]) -> T | None:
        return option.content_in(self._request)

    def why_locked(self, option: AnyOption) -> str:
        """Why an option does not apply, given what is resolved so far. Empty if it does."""
        if option.facts.needs and not self.target.has(option.facts.needs):
            return f"{self.target.title} has no use for it"
        for condition in option.facts.when:
            if not condition.is_met_by(self.choices.value(condition.option)):
                wanted = condition.wanted.text if condition.wanted else "set"
                return f"it needs {condition.option.label} to be {wanted}"
        return ""

    def take(self, option: AnyOption) -> None:
        """Takes what was asked for, or else the option's fixed default."""
        self._store(option, self._request.get(option) or option.default())

    def derive(self, option: Option[T], content: T | None, origin: Origin = Origin.DETECTED, reason: str = "") -> None:
        """Takes what was asked for, or else this value."""
        self._store(option, self._request.get(option) or option.value(content, origin, reason))

    def record(self, option: Option[T], content: T | None, origin: Origin = Origin.DETECTED, reason: str = "") -> None:
        """Takes this value, which is what any request has come to: the exact version for a 12, say."""
        value, asked = option.value(content, origin, reason), self._request.get(option)
        if asked and value.text:
            value = asked._replace(content=value.content, text=value.text)
        self._store(option, value if value.text else asked or value)

    def record_found(self, option: Option[str], found: Candidate | None) -> None:
        if found:
            self.record(option, found.path, reason=str(found.how))

    def candidates(
        self, option: Located[SomeCandidate], detector: PathDetector[SomeCandidate] | None = None
    ) -> Sequence[SomeCandidate]:
        """The one that was asked for, or all that were found. A wrong path has no fallback."""
        asked = self.asked(option)
        if not asked:
            return self.search(option)
        path = asked
        if option.form.shape is Shape.PROGRAM and "/" not in asked:
            path = self.host.which(asked, self.host.search_path)
        result: SomeCandidate | Unusable = Unusable(asked, "is not on PATH")
        if path:
            result = self.machine.inspect(detector or option.typed_detector, path)
        if not isinstance(result, Unusable):
            return [result]
        message = f"{option.label}: {result.path} {result.reason}."
        if result.too_slow:
            self.report(error(Error.NO_ANSWER, message, _ASK_AGAIN, option))
        else:
            self.report(error(Error.WRONG_PATH, message, "Name another, or leave it to detection.", option))
        return []

    def search(self, option: Located[SomeCandidate]) -> Sequence[SomeCandidate]:
        scan = self.machine.scan(option.typed_detector)
        might_be_the_default = not scan.found or any(place.how.via is FoundVia.VARIABLE for place in scan.unknown)
        if scan.unknown and might_be_the_default:
            message = f"It is not known which {option.label} to use: {'; '.join(scan.problems)}."
            self.report(error(Error.NO_ANSWER, message, f"{_ASK_AGAIN} Use --{option.name}.", option))
            return scan.found
        report = warning if scan.unknown else note
        for problem in scan.problems:
            self.report(report(Notice.PROBE_FAILED, f"Skipped: {problem}.", "Name it, if you meant to use it.", option))
        return scan.found

    def report(self, finding: Finding) -> None:
        if finding not in self.choices.findings:
            self.choices.findings.append(finding)

    def finish(self) -> Choices:
        choices = self.choices
        for option in OPTIONS:
            if option not in choices.values:
                self.take(option)
        choices.values = {option: choices.values[option] for option in OPTIONS if option in choices.values}
        for option in OPTIONS:
            if option in choices.values:
                self._note_if_chosen(option)
            else:
                self._lock(option)
        return choices

    def _store(self, option: AnyOption, value: Value) -> None:
        if not self.why_locked(option):
            self.choices.values[option] = value

    def _note_if_chosen(self, option: AnyOption) -> None:
        value = self.choices.values[option]
        if value.chosen and value.text:
            is_version = option.form.shape is Shape.VERSION
            self.choices.chosen[option] = self._request[option] if is_version else value

    def _lock(self, option: AnyOption) -> None:
        reason = self.choices.locked[option] = self.why_locked(option)
        asked = self._request.get(option, NO_VALUE)
        if not asked.chosen or asked.origin is Origin.ENVIRONMENT:
            return
        self.choices.resting[option] = asked
        if asked.is_set:
            message = f"{option.label} ({asked.text}) is not used: {reason}."
            why = "Nothing to do. It is kept for when it applies again."
            self.report(remark(Notice.NOT_APPLICABLE, message, option, why=why))


def best(candidates: Iterable[T], rule: Callable[[T], Iterable[Finding]]) -> T | None:
    """The first of those that the rule has least to say against. What the user ignores counts all the same."""
    winner, lowest = None, None
    for candidate in candidates:
        result = score(rule(candidate))
        if lowest is None or result < lowest:
            winner, lowest = candidate, result
        if result == PERFECT:
            break
    return winner


def matches(version: Version, wanted: Version | None) -> bool:
    """Whether 12.8.1 is meant by 12, 12.8 or 12.8.1. One that is known less exactly, as 12.8, is too."""
    if wanted is None:
        return True
    return all(ours == theirs for ours, theirs in zip(version.release, wanted.release, strict=False))
