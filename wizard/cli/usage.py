"""The commands, and the flags of each. The flag of each option comes from the option table."""

from enum import Enum
from typing import NamedTuple

from wizard.model.option import AnyOption

PROGRAM_NAME = "configure-wizard"


class Command(Enum):
    CONFIGURE = ""
    APPLY = "apply"
    VERIFY = "verify"
    BUILD = "build"
    UNDO = "undo"
    DOCTOR = "doctor"
    EXPLAIN = "explain"
    PRESET = "preset"
    OPTIONS = "options"
    COMPLETION = "completion"


class PresetAction(Enum):
    LIST = "list"
    SHOW = "show"
    SAVE = "save"
    DELETE = "delete"


class RunFlag(NamedTuple):
    name: str
    help: str
    metavar: str = ""  # a switch has none


WORKSPACE = RunFlag("--workspace", "The checkout. Default: the one that holds the current folder.", "DIR")
TARGET = RunFlag(
    "--target", "With no checkout, a built-in release such as tensorflow-2.15. Default: the newest.", "NAME"
)
OUTPUT = RunFlag("--output", "Where files go. Default: the checkout, or with none the current folder.", "DIR")
PRESET = RunFlag("--preset", "Repeatable; the later wins.", "NAME_OR_FILE")
HEADLESS = RunFlag("--headless", "Ask nothing, and replace what earlier flags, presets and variables chose.")
PLAIN = RunFlag("--plain", "Ask line by line, for screen readers and slow links.")
FRESH = RunFlag("--fresh", "Ignore saved choices, and answers in the environment.")
DRY_RUN = RunFlag("--dry-run", "Show what would change, change nothing, and exit as the real run would.")
JSON = RunFlag("--json", "Print one JSON document.")
QUICK = RunFlag("--quick", "Skip the trial compiles.")
FORCE = RunFlag("--force", "Write in spite of errors, and exit with 0.")
FIX = RunFlag("--fix", "After a failure, change what you did not choose, and try again.")
INSTALLED = RunFlag("--installed", "Check the installed framework: import it, and compute on each device.")
OFFLINE = RunFlag("--offline", "Download nothing. Run `verify` first, where there is a network.")
NO_VERIFY = RunFlag("--no-verify", "Start the build at once.")

_STARTING_POINT = (WORKSPACE, TARGET, OUTPUT, PRESET, HEADLESS, FRESH)


class Operand(NamedTuple):
    metavar: str
    help: str
    is_optional: bool = False
    is_list: bool = False  # any number of them, and Bazel's own flags after --


class Usage(NamedTuple):
    summary: str
    operand: Operand | None = None
    flags: tuple[RunFlag, ...] = ()
    takes_options: bool = False


USAGES = {
    Command.CONFIGURE: Usage(
        "Configures a build of TensorFlow, JAX, OpenXLA or PyTorch/XLA, and finds what would make it fail.\n"
        "With no command it opens the terminal wizard, or runs headless if input is no terminal.",
        flags=(*_STARTING_POINT, PLAIN, DRY_RUN, JSON, QUICK, FORCE),
        takes_options=True,
    ),
    Command.APPLY: Usage(
        "Write the saved choices again, or take over an env file or a bazelrc.",
        Operand("FILE", "An env file or a bazelrc. Default: the files in the checkout.", is_optional=True),
        (*_STARTING_POINT, DRY_RUN, JSON, QUICK, FORCE),
        takes_options=True,
    ),
    Command.VERIFY: Usage(
        "Have Bazel download and plan the whole build, and build a few small parts of it. It uses the network.",
        flags=(WORKSPACE, OUTPUT, PRESET, FIX, INSTALLED, JSON),
        takes_options=True,
    ),
    Command.BUILD: Usage(
        "Verify if need be, build, and say how to install the result. It runs Bazel, which uses the network.",
        Operand("TARGET", "Bazel targets to build in place of the goal. Flags after -- go to Bazel.", True, True),
        (WORKSPACE, OUTPUT, PRESET, OFFLINE, NO_VERIFY, JSON),
        takes_options=True,
    ),
    Command.UNDO: Usage(
        "Put back the files of before the last write. Run it again to go further back.",
        flags=(WORKSPACE, OUTPUT, DRY_RUN, JSON),
    ),
    Command.DOCTOR: Usage(
        "Show what was found and what is wrong. It writes nothing.",
        flags=(*_STARTING_POINT, JSON, QUICK),
        takes_options=True,
    ),
    Command.EXPLAIN: Usage(
        "Find the cause and the fix of a failed build.",
        Operand("LOG", "The build's output. - is standard input."),
        (JSON,),
    ),
    Command.PRESET: Usage("List, show, save or delete presets."),
    Command.OPTIONS: Usage("List every option with its flag, variable and default."),
    Command.COMPLETION: Usage("Print a script for shell completion.", Operand("SHELL", "bash, zsh or tcsh")),
}

PRESET_USAGES = {
    PresetAction.LIST: Usage("List the built-in presets and your own."),
    PresetAction.SHOW: Usage("Print a preset.", Operand("NAME", "A preset's name, or a .toml file.")),
    PresetAction.SAVE: Usage(
        "Save the choices that you made as a preset.",
        Operand("NAME_OR_FILE", "A name for it, or a .toml file."),
        (*_STARTING_POINT, DRY_RUN),
        takes_options=True,
    ),
    PresetAction.DELETE: Usage("Delete one of your presets.", Operand("NAME", "Its name."), (DRY_RUN,)),
}


def synopsis(option: AnyOption) -> str:
    return f"--[no-]{option.name}" if option.is_switch else f"--{option.name} {option.form.metavar}"


def all_flags() -> list[RunFlag]:
    return list(dict.fromkeys(flag for usage in USAGES.values() for flag in usage.flags))
