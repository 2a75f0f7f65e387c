"""What a set of rc files comes to: imports, config expansion and precedence."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wizard.bazelrc.syntax import Line, flags, parse
from wizard.errors import Refusal
from wizard.textfile import read_text

DEPTH_LIMIT = 32
_SIZE_LIMIT = 200_000  # lines or flags after expansion: a few small files can multiply without end
COMMAND_LINE = "the command line"  # stands for the file of a flag that is in none
IMPORTS = ("import", "try-import")


class Flag(NamedTuple):
    name: str
    value: str
    line: Line
    cause: Line | None = None  # the plain line whose --config brought it in


def imported(line: Line, workspace: str) -> str:
    """The file that an import line names."""
    if line.command not in IMPORTS or len(line.words) != 1:
        return ""
    return os.path.normpath(os.path.join(workspace, line.words[0].replace("%workspace%", workspace or ".")))


def load(
    lines: Iterable[Line], workspace: str, texts: Mapping[str, str] = {}, leave: Collection[str] = ()
) -> list[Line]:
    """Expands imports in place. `texts` stand in for files; imports of `leave` and of absent files stay."""
    loaded: list[Line] = []
    steps = 0

    def add(lines: Iterable[Line], chain: tuple[str, ...]) -> None:
        nonlocal steps
        for line in lines:
            if (steps := steps + 1) > _SIZE_LIMIT:
                raise Refusal(f"{line.place}: the imports come to more than {_SIZE_LIMIT} lines.")
            if not line.command:
                continue
            path = imported(line, workspace) if line.command in IMPORTS else ""
            if not path or path in leave or not (path in texts or (path[0] == "/" and os.path.isfile(path))):
                loaded.append(line)
                continue
            _guard("import", path, (*chain, line.file), line)
            steps += 100  # opening a file costs as much as that many lines
            add(parse(texts[path] if path in texts else read_text(path), path), (*chain, line.file))

    add(lines, ())
    return loaded


class Effect:
    """The flags that one Bazel command gets, in order."""

    def __init__(self) -> None:
        self.flags: list[Flag] = []
        self.configs: list[str] = []
        self.selections: dict[str, Flag] = {}  # by config, the flag that selected it
        self.undefined: list[Flag] = []
        self._variables: dict[tuple[str, str], Flag] = {}

    def add(self, flag: Flag) -> None:
        self.flags.append(flag)
        if flag.name.endswith("_env") or flag.name == "define":
            name, equals, value = flag.value.partition("=")
            # A bare name passes the shell's value on.
            self._variables[flag.name, name] = flag._replace(name=name, value=value if equals else f"${name}")

    def last(self, name: str) -> Flag | None:
        return next((flag for flag in reversed(self.flags) if flag.name == name), None)

    def variable(self, kind: str, name: str) -> Flag | None:
        """The last setting of a name by one kind of flag, such as `action_env` or `define`."""
        return self._variables.get((kind, name))

    def seen_by_rules(self, name: str) -> Flag | None:
        """What a repository rule gets: repo_env beats action_env, in either order."""
        return self.variable("repo_env", name) or self.variable("action_env", name)

    def value(self, name: str) -> str:
        flag = self.seen_by_rules(name)
        return flag.value if flag else ""


class Rc:
    """Loaded lines, indexed by command and config."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self._sections: dict[tuple[str, str], list[Line]] = {}
        for line in lines:
            if line.words:
                self._sections.setdefault((line.command, line.config), []).append(line)

    def defines(self, config: str) -> bool:
        return ("build", config) in self._sections or ("common", config) in self._sections

    def own_flags(self, config: str, command: str = "build") -> Iterator[Flag]:
        """Those of one config, or with no name the plain ones, with no config expanded."""
        inherited = {"startup": (), "build": ("always", "common")}.get(command, ("always", "common", "build"))
        for section in (*inherited, command):
            for line in self._sections.get((section, config), ()):
                for name, value in flags(line.words):
                    yield Flag(name, "true" if value is None else value, line)

    def evaluate(self, configs: Iterable[str] = (), command: str = "build", platform: str = "linux") -> Effect:
        """`configs` are those named on the command line."""
        effect = Effect()

        def expand(items: Iterable[Flag], chain: tuple[str, ...], cause: Line | None) -> None:
            for flag in items:
                if len(effect.flags) + len(effect.configs) > _SIZE_LIMIT:
                    raise Refusal(f"{flag.line.place}: the configs expand to more than {_SIZE_LIMIT} flags.")
                by_platform = flag.name == "enable_platform_specific_config" and flag.value == "true"
                if flag.name != "config" and not by_platform:
                    effect.add(flag._replace(cause=cause) if cause else flag)
                    continue
                config = platform if by_platform else flag.value
                if config and (self.defines(config) or (command, config) in self._sections):
                    _guard("config", config, chain, flag.line)
                    effect.configs.append(config)
                    effect.selections[config] = flag._replace(cause=cause)
                    expand(self.own_flags(config, command), (*chain, config), cause or flag.line)
                elif not by_platform:
                    effect.undefined.append(flag)

        typed = Line(command, "", (), COMMAND_LINE, 1, "")
        expand([*self.own_flags("", command), *(Flag("config", name, typed) for name in configs)], (), None)
        return effect


def _guard(what: str, name: str, chain: tuple[str, ...], line: Line) -> None:
    if name in chain:
        raise Refusal(f"{line.place}: the {what} of {name} leads back to itself. Remove that line.")
    if len(chain) > DEPTH_LIMIT:
        raise Refusal(f"{line.place}: {what}s are nested deeper than the limit of {DEPTH_LIMIT}.")
