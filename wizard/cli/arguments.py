"""The arguments. The flag of each option comes from the option table."""

import argparse
import shlex
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from wizard import __version__
from wizard.errors import Refusal, suggestion
from wizard.inputs.layers import Layer, Value
from wizard.options import OPTIONS, Option, Place, parse

COMMANDS = ("apply", "doctor", "explain", "preset", "options", "completion")
_USAGE = """
  configure-wizard [OPTIONS]               the terminal wizard; headless if input is no terminal
  configure-wizard --plain [OPTIONS]       the same, as line-by-line questions
  configure-wizard --headless [OPTIONS]    detect, check and write, with no questions
  configure-wizard apply [FILE] [OPTIONS]  replay an env file, or take over a bazelrc
  configure-wizard doctor [OPTIONS]        detection and findings as text; writes nothing
  configure-wizard explain LOG             the cause and fix of a failed build; - is standard input
  configure-wizard preset list | show NAME | save NAME_OR_FILE [OPTIONS] | delete NAME
  configure-wizard options                 every option with its flag, variable and default
  configure-wizard completion bash|zsh     a script for shell completion"""
_EXAMPLES = """examples:
  configure-wizard --headless --preset cuda12 --cuda-capabilities 8.6
  configure-wizard apply --jobs 8
  bazel build ... 2>&1 | tee build.log; configure-wizard explain build.log

exit status: 0 done, 1 the choices have errors, 2 a wrong call or an unusable file, 130 cancelled"""
_PLACES = {
    "--workspace": ("DIR", "The checkout. Default: the one that holds the current folder."),
    "--target": ("NAME", "With no checkout, a built-in release such as tensorflow-2.15. Default: the newest."),
    "--output": ("DIR", "Where files go. Default: the checkout, or with none the current folder."),
}
_SWITCHES = {
    "--headless": "Ask nothing.",
    "--plain": "Ask line by line, for screen readers and slow links.",
    "--fresh": "Ignore saved choices, and answers in the environment.",
    "--dry-run": "Show the files, write nothing, and exit as the real run would.",
    "--json": "Print one JSON document.",
    "--quick": "Skip the trial compiles.",
    "--force": "Write in spite of errors, and exit with 0.",
}
_METAVARS = {
    "path": "PATH", "program": "PATH", "version": "V", "python-version": "X.Y", "number": "N", "flags": "FLAGS",
    "bazel-flags": "FLAG", "ids": "ID", "cache": "DIR_OR_URL", "text": "TEXT",
}  # fmt: skip


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See `configure-wizard --help`.")


def metavar(option: Option) -> str:
    return "|".join(option.choices) or _METAVARS.get(option.kind, "LIST")


def build(mentioned: Sequence[str] | None = None) -> argparse.ArgumentParser:
    """With `mentioned`, only the options that these words name: adding all of them costs milliseconds."""
    parser = _Parser(
        "configure-wizard",
        _USAGE,
        "Configures a build of TensorFlow, JAX, OpenXLA or PyTorch/XLA, and finds what would make it fail.",
        _EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"configure-wizard {__version__}")
    run = parser.add_argument_group("The run")
    for flag, (name, text) in _PLACES.items():
        run.add_argument(flag, metavar=name, default="", help=text)
    run.add_argument(
        "--preset", metavar="NAME_OR_FILE", action="append", default=[], help="Repeatable; the later wins."
    )
    for flag, text in _SWITCHES.items():
        run.add_argument(flag, action="store_true", help=text)
    groups: dict[str, Any] = {}
    named = {word.partition("=")[0].removeprefix("--").removeprefix("no-") for word in mentioned or ()}
    for option in OPTIONS.values():
        if mentioned is not None and option.name not in named:
            continue
        group = groups[option.group] = groups.get(option.group) or parser.add_argument_group(option.group)
        how: dict[str, Any] = {"metavar": metavar(option), "action": "append"}
        how = {"action": argparse.BooleanOptionalAction} if option.kind == "switch" else how
        text = f"{option.help} Default: {option.default}."
        group.add_argument(f"--{option.name}", dest=option.name, help=text.replace("%", "%%"), **how)
    return parser


def read(argv: Sequence[str]) -> argparse.Namespace:
    words = list(_attached(argv))
    parser = build(None if {"-h", "--help"}.intersection(words) else words)
    arguments, rest = parser.parse_known_args(words)
    for word in rest:
        if word.startswith("-") and word != "-":
            flag = word.partition("=")[0]
            known = [*_PLACES, *_SWITCHES, "--preset", *(f"--{name}" for name in OPTIONS)]
            raise Refusal(f"{flag} is not a flag.{suggestion(flag, known)} See `configure-wizard --help`.")
    arguments.words += rest
    if arguments.words and arguments.words[0] not in COMMANDS:
        word = arguments.words[0]
        raise Refusal(f"{word} is not a command.{suggestion(word, COMMANDS)} The commands are {', '.join(COMMANDS)}.")
    return arguments


def layer(arguments: argparse.Namespace, place: Place) -> Layer:
    values = {}
    for name, option in OPTIONS.items():
        if (given := getattr(arguments, name, None)) is None:
            continue
        if option.kind == "switch":
            text = "on" if given else "off"
        else:
            text = (
                shlex.join(given)
                if option.kind == "bazel-flags"
                else " ".join(given)
                if option.repeatable
                else given[-1]
            )
        try:
            values[name] = Value(parse(option, text, place), "flag", f"--{name}", True)
        except ValueError as reason:
            raise Refusal(f"--{name}: {str(reason).rstrip('.')}.") from None
    return Layer(values)


def _attached(argv: Sequence[str]) -> Iterator[str]:
    """Joins a flag with a value that may start with a dash."""
    words = iter(argv)
    for word in words:
        takes_flags = word in ("--opt-flags", "--bazel-flag")
        yield f"{word}={value}" if takes_flags and (value := next(words, None)) is not None else word
