"""Collects what the emitters want, and words it so that the checkout's own rc cannot undo it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wizard.bazelrc.evaluate import Effect
from wizard.bazelrc.syntax import flag, quote
from wizard.emit.surroundings import Surroundings
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices
from wizard.model.file_names import STATE_FOLDER, rc_path_in
from wizard.model.ids import WorkaroundId
from wizard.model.option import AnyOption, Carrier
from wizard.model.plan import Expectation, RcLine, Subject
from wizard.model.workaround import Links, Workaround
from wizard.options.table import ACCELERATOR
from wizard.textfile import checksum

_CONFIGS_IN_BUILD_GUIDES = ("cuda", "cuda_clang")  # guides tell people to pass these again


class _Variable(NamedTuple):
    option: AnyOption | None
    value: str
    flags: tuple[str, ...]  # those that carry it, such as action_env


class Draft:
    """Each method takes first the option that its lines come from."""

    def __init__(self, choices: Choices, workarounds: Sequence[Workaround], surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self.workarounds = workarounds
        self.rc_path = rc_path_in(surroundings.output, choices.target)
        self.in_checkout = surroundings.output == choices.target.root
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.folders: dict[str, Links] = {}
        self.expectations: list[Expectation] = []
        self.applied: list[Workaround] = []
        self._choices = choices
        self._target = choices.target
        self._variables: dict[str, _Variable] = {}
        self._configs: dict[str, AnyOption | None] = {}
        self._first_lines: list[RcLine] = []
        self._last_lines: list[RcLine] = []

    def write(self, option: AnyOption) -> None:
        """The line that the option's entry in the table declares, if the option has a value."""
        setting, value = option.facts.rc, self._choices.value(option)
        assert setting, f"{option.name} declares no rc line"
        if not value.text:
            return
        text = str(int(value.is_set)) if option.is_switch else value.text
        if setting.carrier is Carrier.FLAG:
            self.flag(option, setting.name, text)
            self.expect(option, Subject.FLAG, setting.name, text)
        elif setting.carrier is Carrier.STARTUP_FLAG:
            self.line(option, f"startup {flag(setting.name, text)}")
        elif setting.carrier is Carrier.DEFINE:
            self.flag(option, "define", f"{setting.name}={text}")
        elif setting.carrier is Carrier.ACTION_ENV:
            self.action_env(option, setting.name, text)
        elif setting.carrier is Carrier.REPO_ENV:
            self.repo_env(option, setting.name, text)
        else:
            self.tool_env(option, setting.name, text)

    def action_env(self, option: AnyOption | None, name: str, value: str | bool) -> None:
        """For a variable that stock configure writes: packagers edit those lines by their exact text."""
        # Bazel 8 can be told to keep action_env from repository rules.
        flags = ("action_env", "repo_env") if self._target.bazel_from(8) else ("action_env",)
        self._variable(option, name, value, flags)

    def repo_env(self, option: AnyOption, name: str, value: str | bool) -> None:
        self._variable(option, name, value, ("repo_env",) if self._target.bazel_from(4) else ("action_env",))

    def tool_env(self, option: AnyOption, name: str, value: str) -> None:
        """For the steps that make the result, and for those that make the build's own tools."""
        flags = ("action_env", "host_action_env") if self._target.bazel_from(4) else ("action_env",)
        self._variable(option, name, value, flags)

    def config(self, option: AnyOption | None, *names: str) -> str:
        """Selects the first of these that the checkout defines."""
        name = next(filter(self._target.rc.defines, names), "")
        if name:
            self._configs[name] = option
        return name

    def flag(self, option: AnyOption, name: str, value: str | None, config: str = "") -> None:
        self.line(option, f"{_section(config)} {flag(name, value)}")

    def flag_for_both(self, option: AnyOption, name: str, value: str) -> None:
        """A compiler or linker flag, for the result and for the build's own tools."""
        self.flag(option, name, value)
        self.flag(option, f"host_{name}", value)

    def line(self, option: AnyOption | None, text: str) -> None:
        self._last_lines.append(RcLine(text, option))

    def first_line(self, option: AnyOption, text: str) -> None:
        self._first_lines.append(RcLine(text, option))

    def expect(self, option: AnyOption | None, subject: Subject, name: str, value: str = "") -> None:
        self.expectations.append(Expectation(option, subject, name, value))

    def folder(self, name: str, links: Links) -> str:
        """A folder of links. Its name changes with its content, which is how Bazel comes to notice."""
        path = f"{self.surroundings.output}/{STATE_FOLDER}/links/{name}-{checksum(repr(sorted(links)))}"
        self.folders[path] = links
        return path

    def apply(self, *ids: WorkaroundId) -> list[Workaround]:
        """Writes the flags of those of these workarounds that are needed. The caller places any folders."""
        needed = [workaround for workaround in self.workarounds if workaround.id in ids]
        for workaround in needed:
            for copt in workaround.copts:
                self.flag_for_both(workaround.option, "copt", copt)
            for linkopt in workaround.linkopts:
                self.flag_for_both(workaround.option, "linkopt", linkopt)
            for define in workaround.defines:
                self.flag(workaround.option, "define", define)
        self.applied += needed
        return needed

    def selected_configs(self) -> list[str]:
        """Our configs, without those that another of them brings in."""
        brought_in: set[str] = set()
        for name in self._configs:
            brought_in |= self._reach(name) - {name}
        return [name for name in self._configs if name not in brought_in]

    def effect_of_checkout(self) -> Effect:
        """What the checkout's own rc comes to, with the configs that are selected so far."""
        return self._target.rc.evaluate(self.selected_configs())

    def repeated_configs(self) -> tuple[str, ...]:
        if self._choices[ACCELERATOR] is not Accelerator.CUDA:
            return ()
        return tuple(filter(self._target.rc.defines, _CONFIGS_IN_BUILD_GUIDES))

    def variable_values(self) -> dict[str, str]:
        return {name: variable.value for name, variable in self._variables.items()}

    def lines(self) -> tuple[RcLine, ...]:
        lines = list(self._first_lines)
        for name in self.selected_configs():
            if name not in self._target.command_configs:
                lines.append(RcLine(f"build --config={name}", self._configs[name]))
        theirs = self._settings_of_checkout()
        for name, variable in self._variables.items():
            lines += _variable_lines(name, variable, theirs.get(name, {}))
        return (*lines, *self._last_lines)

    def _settings_of_checkout(self) -> dict[str, dict[tuple[str, str], str]]:
        """For each variable: the config and the flag with which the checkout sets it, and to what."""
        configs: set[str] = set()
        for config in (*self.selected_configs(), *self.repeated_configs()):
            configs |= self._reach(config)
        settings: dict[str, dict[tuple[str, str], str]] = {}
        for config in ("", *sorted(configs)):
            for own in self._target.rc.own_flags(config):
                if own.name in ("repo_env", "action_env"):
                    name, _, value = own.value.partition("=")
                    settings.setdefault(name, {})[config, own.name] = value
        return settings

    def _variable(self, option: AnyOption | None, name: str, value: str | bool, flags: tuple[str, ...]) -> None:
        text = str(int(value)) if isinstance(value, bool) else value
        self._variables[name] = _Variable(option, text, flags)
        self.expect(option, Subject.VARIABLE, name, text)

    def _reach(self, config: str) -> set[str]:
        """A config, and all that it brings in."""
        found: set[str] = set()
        waiting = [config]
        while waiting:
            name = waiting.pop()
            if name not in found:
                found.add(name)
                waiting += [own.value for own in self._target.rc.own_flags(name) if own.name == "config"]
        return found


def _variable_lines(name: str, variable: _Variable, theirs: Mapping[tuple[str, str], str]) -> list[RcLine]:
    """A config that is named again on the command line expands again, after every plain line.

    Only a line under that same config comes later still, so each setting of the checkout's gets one of ours.
    """
    rivals = [place for place, value in theirs.items() if value != variable.value]
    places = [("", flag_name) for flag_name in variable.flags]
    if any(flag_name == "repo_env" for _, flag_name in rivals):  # it beats action_env in either order
        places.append(("", "repo_env"))
    return [
        RcLine(f"{_section(config)} --{flag_name} {name}={quote(variable.value)}", variable.option)
        for config, flag_name in dict.fromkeys(places + rivals)
    ]


def _section(config: str) -> str:
    return f"build:{config}" if config else "build"
