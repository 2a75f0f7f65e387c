"""Collects what the emitters want, and words it so that the checkout's own rc cannot undo it."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from wizard.bazelrc.syntax import flag, quote
from wizard.model.choices import Choices
from wizard.model.findings import Finding, note
from wizard.targets.target import Target
from wizard.textfile import checksum

STATE = ".configure-wizard"
_REPEATED = ("cuda", "cuda_clang")  # build guides tell people to pass these again


class Variable(NamedTuple):
    option: str
    value: str
    kinds: tuple[str, ...]  # the flags that carry it


class Expectation(NamedTuple):
    option: str
    kind: str  # "variable", "define", "flag", or "config" for one that must not be selected
    name: str
    value: str  # one that is not set at all passes too


def rc_path(target: Target, output: str) -> str:
    return f"{output}/{target.rc_name if output == target.root else os.path.basename(target.rc_name)}"


class Sheet:
    def __init__(self, choices: Choices, cures: Sequence[str], output: str) -> None:
        self.choices = choices
        self.cures = cures
        self.output = output
        self.inside = output == choices.target.root
        self.rc_path = rc_path(choices.target, output)
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}  # an empty target removes the link
        self.folders: dict[str, Mapping[str, str]] = {}
        self.notes: list[Finding] = []
        self.expectations: list[Expectation] = []
        self.libraries: list[str] = []  # folders that tools built by Bazel load from
        self._variables: dict[str, Variable] = {}
        self._configs: dict[str, str] = {}
        self._head: list[tuple[str, str]] = []
        self._tail: list[tuple[str, str]] = []

    def action_env(self, option: str, name: str, value: str) -> None:
        """For a variable that stock configure writes: packagers edit those lines by their exact text."""
        self._variable(option, name, value, "action_env")

    def repo_env(self, option: str, name: str, value: str) -> None:
        self._variable(option, name, value, "repo_env" if self.choices.target.bazel_from(4) else "action_env")

    def tool_env(self, option: str, name: str, value: str) -> None:
        """For the actions of both configurations."""
        self._variable(option, name, value, "action_env", *["host_action_env"] * self.choices.target.bazel_from(4))

    def config(self, option: str, *names: str) -> str:
        """Selects the first of these that the checkout defines."""
        name = next(filter(self.choices.target.rc.defines, names), "")
        if name:
            self._configs[name] = option
        return name

    def flag(self, option: str, name: str, value: str | None, config: str = "") -> None:
        self.line(option, f"build{':' * bool(config)}{config} {flag(name, value)}")

    def both(self, option: str, name: str, value: str) -> None:
        """A compiler or linker flag, for the result and for the tools that the build runs."""
        self.flag(option, name, value)
        self.flag(option, f"host_{name}", value)

    def line(self, option: str, text: str, first: bool = False) -> None:
        (self._head if first else self._tail).append((option, text))

    def expect(self, option: str, kind: str, name: str, value: str) -> None:
        self.expectations.append(Expectation(option, kind, name, value))

    def folder(self, name: str, entries: Mapping[str, str]) -> str:
        """A folder of links. Its name changes with its content, which is how Bazel comes to notice."""
        path = f"{self.output}/{STATE}/links/{name}-{checksum(repr(sorted(entries.items())))}"
        self.folders[path] = entries
        return path

    def cure(self, id: str, message: str, *options: str) -> bool:
        """Says that the wizard mends something, unless the user has turned that off."""
        if heeded := self.choices.heeds(id):
            self.notes.append(note(id, message, f"Nothing to do. --ignore={id} turns this off.", *options))
        return heeded

    def pinned(self, name: str) -> str:
        """The value that the wizard gives a variable, if it sets that one."""
        return self._variables[name].value if name in self._variables else ""

    def selected(self) -> list[str]:
        """Our configs, less those that another of them brings in."""
        reach = {name: self._reach(name) - {name} for name in self._configs}
        return [name for name in self._configs if not any(name in others for others in reach.values())]

    def repeatable(self) -> list[str]:
        cuda = self.choices["accelerator"] == "cuda"
        return [name for name in _REPEATED if cuda and self.choices.target.rc.defines(name)]

    @cached_property
    def lines(self) -> list[tuple[str, str]]:
        """Each line, with the option that it comes from."""
        target = self.choices.target
        selected = self.selected()
        configs = sorted({name for config in (*selected, *self.repeatable()) for name in self._reach(config)})
        setters: dict[str, dict[tuple[str, str], str]] = {}
        for config in ("", *configs):
            for own in target.rc.own_flags(config):
                if own.name in ("repo_env", "action_env"):
                    name, _, value = own.value.partition("=")
                    setters.setdefault(name, {})[config, own.name] = value
        lines = list(self._head)
        lines += [
            (self._configs[name], f"build --config={name}") for name in selected if name not in target.command_configs
        ]
        for name, (option, value, kinds) in self._variables.items():
            # A config that is named again on the command line expands again, after every plain line.
            # Only a line under that same config comes later still.
            theirs = [place for place, other in setters.get(name, {}).items() if other != value]
            if any(kind == "repo_env" for _, kind in theirs) and "repo_env" not in kinds:
                kinds = (*kinds, "repo_env")
            for config, kind in dict.fromkeys([*(("", kind) for kind in kinds), *theirs]):
                lines.append((option, f"build{':' * bool(config)}{config} --{kind} {name}={quote(value)}"))
        return lines + self._tail

    def _variable(self, option: str, name: str, value: str, *kinds: str) -> None:
        # Bazel 8 can be told to keep action_env from repository rules.
        if self.choices.target.bazel_from(8) and "repo_env" not in kinds and "host_action_env" not in kinds:
            kinds = (*kinds, "repo_env")
        self._variables[name] = Variable(option, value, kinds)
        self.expect(option, "variable", name, value)

    def _reach(self, config: str) -> set[str]:
        found, waiting = set(), [config]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += [own.value for own in self.choices.target.rc.own_flags(name) if own.name == "config"]
        return found
