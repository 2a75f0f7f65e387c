"""The argparse parser of each command, for the help and for shell completion."""

import argparse
import itertools
from collections.abc import Iterable
from typing import NoReturn

from wizard import __version__
from wizard.cli.usage import PRESET, PRESET_USAGES, PROGRAM_NAME, USAGES, Command, Usage
from wizard.errors import Refusal
from wizard.model.option import AnyOption
from wizard.options.table import OPTIONS

_EXAMPLES = """examples:
  configure-wizard --headless --preset cuda12 --cuda-capabilities 8.6
  configure-wizard apply --jobs 8
  configure-wizard build

Each command has its own --help.
exit status: 0 done, 1 errors or a failed build, 2 a wrong call or an unusable file, 130 cancelled"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See `{self.prog} --help`.")


def with_all_commands() -> Parser:
    parser = Parser(
        PROGRAM_NAME,
        "%(prog)s [COMMAND] [OPTIONS]",
        USAGES[Command.CONFIGURE].summary,
        _EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog=PROGRAM_NAME)
    _add_arguments(parser, USAGES[Command.CONFIGURE], OPTIONS)
    for command, usage in USAGES.items():
        if command is Command.CONFIGURE:
            continue
        subparser = commands.add_parser(command.value, help=usage.summary, description=usage.summary)
        _add_arguments(subparser, usage, OPTIONS)
        if command is Command.PRESET:
            actions = subparser.add_subparsers(title="actions", metavar="ACTION")
            for action, its_usage in PRESET_USAGES.items():
                inner = actions.add_parser(action.value, help=its_usage.summary, description=its_usage.summary)
                _add_arguments(inner, its_usage, OPTIONS)
    return parser


def _add_arguments(parser: argparse.ArgumentParser, usage: Usage, options: Iterable[AnyOption]) -> None:
    if usage == USAGES[Command.CONFIGURE]:
        parser.add_argument("--version", action="version", version=f"{PROGRAM_NAME} {__version__}")
    if operand := usage.operand:
        count = "?" if operand.is_optional else None
        parser.add_argument(
            "operand", metavar=operand.metavar, help=operand.help, nargs="*" if operand.is_list else count
        )
    for flag in usage.flags:
        if flag is PRESET:
            parser.add_argument(flag.name, metavar=flag.metavar, help=flag.help, action="append", default=[])
        elif flag.metavar:
            parser.add_argument(flag.name, metavar=flag.metavar, help=flag.help, default="")
        else:
            parser.add_argument(flag.name, help=flag.help, action="store_true")
    if not usage.takes_options:
        return
    parser.usage = parser.usage or f"%(prog)s {usage.operand.metavar + ' ' if usage.operand else ''}[OPTIONS]"
    for title, members in itertools.groupby(options, lambda option: option.facts.group):
        group = parser.add_argument_group(title)
        for option in members:
            name = f"--{option.name}"
            text = f"{option.facts.help} Default: {option.facts.default_help}.".replace("%", "%%")
            if option.is_switch:
                group.add_argument(name, dest=option.name, help=text, action=argparse.BooleanOptionalAction)
            else:
                group.add_argument(name, dest=option.name, help=text, action="append", metavar=option.form.metavar)
