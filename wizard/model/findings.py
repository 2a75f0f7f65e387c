"""What a check has to say."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

SEVERITIES = ("error", "warning", "note")

Score = tuple[int, int]


class Finding(NamedTuple):
    id: str
    severity: str
    message: str
    fix: str
    options: tuple[str, ...] = ()  # those to blame, the likeliest first
    change: Mapping[str, str] = {}  # values that mend it
    only_untested: bool = False  # no failure is known, so it is no reason to give up a saved value

    @property
    def has_advice(self) -> bool:
        return not self.fix.startswith("Nothing to do")


def error(id: str, message: str, fix: str, *options: str) -> Finding:
    return Finding(id, "error", message, fix, options)


def warning(id: str, message: str, fix: str, *options: str) -> Finding:
    return Finding(id, "warning", message, fix, options)


def note(id: str, message: str, fix: str, *options: str) -> Finding:
    return Finding(id, "note", message, fix, options)


def score(findings: Iterable[Finding]) -> Score:
    """Lower is better."""
    severities = [finding.severity for finding in findings]
    return severities.count("error"), severities.count("warning")


def listed(items: Iterable[object], joint: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)
