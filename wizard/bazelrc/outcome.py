"""Which flags of an rc have the last word, so that two versions of a file can be compared."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wizard.bazelrc.evaluate import Effect, Rc
from wizard.bazelrc.syntax import Line

# Bazel collects the values of these flags. Any other flag has one value, the last.
_COLLECTED = r"\w*opt|\w+_header|\w*(args?|features)|extra_\w+|override_\w+|strategy\w*|config|"
# The compiler in turn takes only the last flag of each of these kinds.
_COMPILER_SETTING = r"-O|-g(?=\d?$)|-(march|mtune|mcpu|std|fuse-ld)=|-D\w+"

Key = tuple[str, str]


class Context(NamedTuple):
    """One way to call Bazel."""

    command: str = "build"
    config: str = ""

    @classmethod
    def of(cls, line: Line) -> "Context":
        """The simplest call in which a line can have an effect."""
        return cls("build" if line.command in ("common", "always") else line.command, line.config)


def key(name: str, value: str) -> Key:
    """Of two flags with the same key, the later one undoes the earlier."""
    if name.endswith("_env") or name == "define":
        return name, value.partition("=")[0]
    if not re.fullmatch(_COLLECTED, name):
        return name.removeprefix("no"), ""
    setting = re.match(_COMPILER_SETTING, value)
    return name, setting[0] if setting else value


class Outcome:
    """What one call of Bazel comes to."""

    def __init__(self, effect: Effect) -> None:
        self._effect = effect
        self._configs = set(effect.configs)
        self._last = {key(flag.name, flag.value): (flag.name, flag.value) for flag in effect.flags}

    def holds(self, name: str, value: str) -> bool:
        """Whether Bazel gets this flag, and nothing later undoes it."""
        if name == "config":
            return value in self._configs
        return self._last.get(key(name, value)) == (name, value)

    def gives_rules(self, assignment: str) -> bool:
        """Whether repository rules get NAME=value, by either of the flags that can carry it."""
        name, _, value = assignment.partition("=")
        return self._effect.seen_by_rules(name) is not None and self._effect.value(name) == value

    def sets(self, name: str, value: str) -> bool:
        """Whether the same thing is set at all, to any value."""
        if name in ("action_env", "repo_env"):
            return self._effect.seen_by_rules(value.partition("=")[0]) is not None
        return key(name, value) in self._last


class Outcomes:
    """Of some rc lines, in each context. One is worked out when it is first asked for."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.rc = Rc(list(lines))
        self._known: dict[Context, Outcome] = {}

    def __getitem__(self, context: Context) -> Outcome:
        if context not in self._known:
            configs = [context.config] if context.config else []
            self._known[context] = Outcome(self.rc.evaluate(configs, context.command))
        return self._known[context]
