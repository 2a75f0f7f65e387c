"""Reads a command line into typed arguments."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from wizard.cli.usage import (
    DRY_RUN,
    FIX,
    FORCE,
    FRESH,
    HEADLESS,
    INSTALLED,
    JSON,
    NO_VERIFY,
    OFFLINE,
    OUTPUT,
    PLAIN,
    PRESET,
    PRESET_USAGES,
    PROGRAM_NAME,
    QUICK,
    TARGET,
    USAGES,
    WORKSPACE,
    Command,
    PresetAction,
    RunFlag,
    Usage,
    all_flags,
)
from wizard.errors import Refusal
from wizard.inputs.layers import Layer
from wizard.model.option import AnyOption, Origin, PathContext, Shape
from wizard.options.table import OPTIONS
from wizard.wording import suggestion

Name = TypeVar("Name", Command, PresetAction)


class Arguments(NamedTuple):
    command: Command
    preset_action: PresetAction | None
    operand: str
    typed: Mapping[AnyOption, str]  # what was given for each option
    workspace: str = ""
    target: str = ""
    output: str = ""
    preset: Sequence[str] = ()
    headless: bool = False
    plain: bool = False
    fresh: bool = False
    dry_run: bool = False
    json: bool = False
    quick: bool = False
    force: bool = False
    fix: bool = False
    installed: bool = False
    offline: bool = False
    no_verify: bool = False
    targets: Sequence[str] = ()
    bazel_flags: Sequence[str] = ()


def read(argv: Sequence[str]) -> Arguments:
    """Flags may come before the command too."""
    words = list(_with_values_attached(argv))
    flags, positionals = _separate(words)
    _refuse_misspelt(flags)  # first, or the value of such a flag would be taken for a command
    command = _take(Command, positionals, "command") or Command.CONFIGURE
    action = _take(PresetAction, positionals, "preset action") if command is Command.PRESET else None
    path = [name.value for name in (command, action) if name and name.value]
    if {"-h", "--help", "--version"}.intersection(flags):
        from wizard.cli import parsers  # importing and building them takes a tenth of a whole run

        parsers.with_all_commands().parse_args(["--version"] if "--version" in flags else [*path, "--help"])

    name = " ".join([PROGRAM_NAME, *path])
    if command is Command.PRESET and not action:
        raise Refusal(f"Use: preset list | show NAME | save NAME_OR_FILE [OPTIONS] | delete NAME. See `{name} --help`.")
    usage = PRESET_USAGES[action] if action else USAGES[command]
    given = _values_by_flag(flags, usage, name)
    typed = {option: _text(option, given[f"--{option.name}"]) for option in OPTIONS if f"--{option.name}" in given}
    targets: list[str] = []
    bazel_flags: list[str] = []
    if usage.operand and usage.operand.is_list:
        bazel_flags = words[words.index("--") + 1 :] if "--" in words else []
        targets, positionals = positionals[: len(positionals) - len(bazel_flags)], []

    def last(flag: RunFlag) -> str:
        return given.get(flag.name, [""])[-1]

    return Arguments(
        command,
        action,
        _operand(usage, positionals, name),
        typed,
        workspace=last(WORKSPACE),
        target=last(TARGET),
        output=last(OUTPUT),
        preset=given.get(PRESET.name, ()),
        headless=HEADLESS.name in given,
        plain=PLAIN.name in given,
        fresh=FRESH.name in given,
        dry_run=DRY_RUN.name in given,
        json=JSON.name in given,
        quick=QUICK.name in given,
        force=FORCE.name in given,
        fix=FIX.name in given,
        installed=INSTALLED.name in given,
        offline=OFFLINE.name in given,
        no_verify=NO_VERIFY.name in given,
        targets=targets,
        bazel_flags=bazel_flags,
    )


def _values_by_flag(flags: Sequence[str], usage: Usage, command: str) -> dict[str, list[str]]:
    """All that was given for each flag, in order. A switch has the value on or off."""
    takes_value = {flag.name: bool(flag.metavar) for flag in usage.flags}
    if usage.takes_options:
        takes_value |= {f"--{option.name}": not option.is_switch for option in OPTIONS}
    given: dict[str, list[str]] = {}
    for word in flags:
        written, has_value, value = word.partition("=")
        flag = re.sub("^--no-", "--", written) if written not in takes_value else written
        if flag not in takes_value:
            raise Refusal(f"`{command}` has no use for {written}. See `{command} --help`.")
        if takes_value[flag] != bool(has_value):
            problem = "needs a value" if takes_value[flag] else "takes no value"
            raise Refusal(f"{written} {problem}. See `{command} --help`.")
        if not has_value:
            value = "on" if flag == written else "off"
        given.setdefault(flag, []).append(value)
    return given


def layer(arguments: Arguments, context: PathContext) -> Layer:
    values = {}
    for option, text in arguments.typed.items():
        try:
            values[option] = option.read(text, context, Origin.FLAG, f"--{option.name}")
        except ValueError as reason:
            raise Refusal(f"--{option.name}: {str(reason).rstrip('.')}.") from None
    return Layer(values)


def _with_values_attached(argv: Sequence[str]) -> Iterator[str]:
    """Joins each flag with its value, as in --jobs=8. Only a list of flags can itself start with a dash."""
    takes_value = {flag.name for flag in USAGES[Command.CONFIGURE].flags if flag.metavar}
    takes_value |= {f"--{option.name}" for option in OPTIONS if not option.is_switch}
    takes_dashes = {f"--{option.name}" for option in OPTIONS if option.form.shape is Shape.FLAGS}
    words = list(argv)
    while words:
        word = words.pop(0)
        if word in takes_value and words and (word in takes_dashes or not _is_flag(words[0])):
            word += f"={words.pop(0)}"
        yield word


def _separate(words: list[str]) -> tuple[list[str], list[str]]:
    """Into flags and the rest. After -- nothing is a flag."""
    end = words.index("--") if "--" in words else len(words)
    flags = [word for word in words[:end] if _is_flag(word)]
    return flags, [word for word in words[:end] if not _is_flag(word)] + words[end + 1 :]


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-" and not word[1:].isdigit()


def _take(names: type[Name], positionals: list[str], what: str) -> Name | None:
    if not positionals:
        return None
    word = positionals.pop(0)
    known = [name.value for name in names if name.value]
    if word[:1] in "\u2010\u2011\u2012\u2013\u2014\u2212" and word:
        raise Refusal(f"{word} starts with a long dash, as text from a web page does. Type it again with --")
    if word not in known:
        raise Refusal(f"{word} is not a {what}.{suggestion(word, known)} There are: {', '.join(known)}.")
    return names(word)


def _operand(usage: Usage, positionals: Sequence[str], name: str) -> str:
    most = 1 if usage.operand else 0
    if len(positionals) > most:
        raise Refusal(f"`{name}` does not take {positionals[most]}. See `{name} --help`.")
    if usage.operand and not usage.operand.is_optional and not positionals:
        raise Refusal(f"`{name}` needs an argument: {usage.operand.metavar}. See `{name} --help`.")
    return "".join(positionals)


def _refuse_misspelt(flags: Sequence[str]) -> None:
    known = ["-h", "--help", "--version", *(one.name for one in all_flags())]
    known += [f"--{option.name}" for option in OPTIONS]
    known += [f"--no-{option.name}" for option in OPTIONS if option.is_switch]
    for word in flags:
        flag = word.partition("=")[0]
        if flag not in known:
            raise Refusal(f"{flag} is not a flag.{suggestion(flag, known)} See `{PROGRAM_NAME} --help`.")


def _text(option: AnyOption, given: list[str]) -> str:
    """The last one wins, unless the option is repeatable."""
    if not option.repeatable:
        return given[-1]
    return shlex.join(given) if option.form.shape is Shape.FLAGS else " ".join(given)
