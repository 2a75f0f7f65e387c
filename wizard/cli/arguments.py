"""Reads a command line into typed arguments."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from wizard.cli import parsers
from wizard.cli.usage import PRESET_USAGES, USAGES, Command, PresetAction, Usage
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


def read(argv: Sequence[str]) -> Arguments:
    """Flags may come before the command too."""
    words = list(_with_values_attached(argv))
    flags, positionals = _separate(words)
    _refuse_misspelt(flags)  # first, or the value of such a flag would be taken for a command
    command = _take(Command, positionals, "command") or Command.CONFIGURE
    action = _take(PresetAction, positionals, "preset action") if command is Command.PRESET else None
    path = [name.value for name in (command, action) if name and name.value]
    if "-h" in flags or "--help" in flags:
        parsers.with_all_commands().parse_args([*path, "--help"])

    name = " ".join([parsers.PROGRAM_NAME, *path])
    if command is Command.PRESET and not action:
        raise Refusal(f"Use: preset list | show NAME | save NAME_OR_FILE [OPTIONS] | delete NAME. See `{name} --help`.")
    usage = PRESET_USAGES[action] if action else USAGES[command]
    named = {word.partition("=")[0].removeprefix("--").removeprefix("no-") for word in flags}
    options = [option for option in OPTIONS if option.name in named]
    given, unknown = parsers.for_one_call(name, usage, options).parse_known_args(flags)
    if unknown:
        raise Refusal(f"`{name}` has no use for {unknown[0].partition('=')[0]}. See `{name} --help`.")

    values = vars(given)
    typed = {
        option: _text(option, values.pop(option.name)) for option in options if values.get(option.name) is not None
    }
    run_flags = {key: value for key, value in values.items() if key in Arguments._fields}
    return Arguments(command, action, _operand(usage, positionals, name), typed, **run_flags)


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
    known = ["-h", "--help", "--version", *(one.name for one in USAGES[Command.CONFIGURE].flags)]
    known += [f"--{option.name}" for option in OPTIONS]
    known += [f"--no-{option.name}" for option in OPTIONS if option.is_switch]
    for word in flags:
        flag = word.partition("=")[0]
        if flag not in known:
            raise Refusal(f"{flag} is not a flag.{suggestion(flag, known)} See `{parsers.PROGRAM_NAME} --help`.")


def _text(option: AnyOption, given: bool | list[str]) -> str:
    """The last one wins, unless the option is repeatable."""
    if isinstance(given, bool):
        return "on" if given else "off"
    if not option.repeatable:
        return given[-1]
    return shlex.join(given) if option.form.shape is Shape.FLAGS else " ".join(given)
