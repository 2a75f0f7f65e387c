"""What a check has to say. A finding never changes the build; a workaround does."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from wizard.model.ids import Error, Notice
from wizard.model.option import AnyOption, Value

NOTHING_TO_DO = "Nothing to do."


class Severity(Enum):
    """The worst comes first."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    def __str__(self) -> str:
        return self.value

    @property
    def order(self) -> int:
        return list(Severity).index(self)


class Finding(NamedTuple):
    id: Error | Notice
    severity: Severity
    message: str
    fix: str
    options: tuple[AnyOption, ...] = ()  # those to blame, the likeliest first
    change: Mapping[AnyOption, Value] = {}  # values that fix it
    has_advice: bool = True  # false if `fix` only says that there is nothing to do
    names_source: bool = False  # the message already says where the value came from
    only_untested: bool = False  # no failure is known, so it is no reason to give up a saved value

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def is_problem(self) -> bool:
        return self.severity is not Severity.NOTE

    @property
    def main_option(self) -> AnyOption | None:
        return self.options[0] if self.options else None


class Score(NamedTuple):
    """Lower is better."""

    errors: int
    warnings: int


PERFECT = Score(0, 0)


def error(id: Error, message: str, fix: str, *options: AnyOption) -> Finding:
    return Finding(id, Severity.ERROR, message, fix, options)


def warning(id: Notice, message: str, fix: str, *options: AnyOption) -> Finding:
    return Finding(id, Severity.WARNING, message, fix, options)


def note(id: Notice, message: str, fix: str, *options: AnyOption) -> Finding:
    return Finding(id, Severity.NOTE, message, fix, options)


def remark(id: Notice, message: str, *options: AnyOption, why: str = NOTHING_TO_DO) -> Finding:
    """A note that asks nothing of the user."""
    return Finding(id, Severity.NOTE, message, why, options, has_advice=False)


def score(findings: Iterable[Finding]) -> Score:
    severities = [finding.severity for finding in findings]
    return Score(severities.count(Severity.ERROR), severities.count(Severity.WARNING))


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.is_error for finding in findings)
