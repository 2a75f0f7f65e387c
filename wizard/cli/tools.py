"""The commands that configure nothing."""

import json
import os
import textwrap
from collections.abc import Callable, Sequence

import presets
from wizard.cli import arguments
from wizard.errors import Refusal, suggestion
from wizard.inputs import preset_files
from wizard.options import OPTIONS, Option, Place
from wizard.pipeline import Session
from wizard.textfile import read_text
from wizard.ui.text import Style, printable

_ACTIONS = ("list", "show", "save", "delete")


def preset(operands: Sequence[str], place: Place, open_session: Callable[[], Session], dry_run: bool) -> int:
    action, name = [*operands, ""][:2]
    if action not in _ACTIONS or bool(name) == (action == "list"):
        hint = "" if action in _ACTIONS else suggestion(action, _ACTIONS)
        raise Refusal(f"Use: preset list | show NAME | save NAME_OR_FILE [OPTIONS] | delete NAME.{hint}")
    if action == "list":
        width = max(map(len, presets.names()))
        for name in presets.names():
            kind = "built in" if presets.is_built_in(name) else "yours   "
            print(printable(f"{name:{width}}  {kind}  {preset_files.description(name, place)}"))
    elif action == "show":
        print("\n".join(map(printable, read_text(preset_files.locate(name, place)).splitlines())))
    elif action == "save":
        session = open_session()
        print(preset_files.render(session) if dry_run else printable(preset_files.save(name, session)))
    elif presets.is_built_in(name) or presets.is_file_name(name):
        raise Refusal(f"{name} is not one of your own named presets, which are all that this deletes.")
    elif dry_run:
        print(f"This would delete {preset_files.locate(name, place)}")
    else:
        os.unlink(path := preset_files.locate(name, place))
        print(f"Deleted {path}")
    return 0


def explain(path: str, style: Style, as_json: bool) -> int:
    from wizard.diagnose.explain import diagnose, render

    with open(0 if path == "-" else path, "rb", closefd=path != "-") as log:
        diagnosis = diagnose(log)
    causes = [cause._asdict() for cause in diagnosis.causes]
    document = {"format": 1, "causes": causes, "first_error": diagnosis.first_error}
    print(json.dumps(document, indent=2) if as_json else render(diagnosis, style))
    return 0


def synopsis(option: Option) -> str:
    return f"--[no-]{option.name}" if option.kind == "switch" else f"--{option.name} {arguments.metavar(option)}"


def options() -> str:
    lines = []
    for option in OPTIONS.values():
        lines += [synopsis(option), *textwrap.wrap(option.help, 80, initial_indent="    ", subsequent_indent="    ")]
        lines += [f"    variable: {', '.join([*option.stock, option.variable])}", f"    default:  {option.default}", ""]
    return "\n".join(lines[:-1])


def completion(shell: str) -> str:
    import shtab

    if shell not in shtab.SUPPORTED_SHELLS:
        raise Refusal(f"There is no completion for {shell}, only for {', '.join(shtab.SUPPORTED_SHELLS)}.")
    parser = arguments.build()
    for action in parser._actions:
        option = OPTIONS.get(action.dest)
        if action.dest == "words":
            action.choices, action.help = arguments.COMMANDS, "command"
        elif option and option.choices:
            action.choices = option.choices
        elif action.metavar in ("PATH", "DIR", "NAME_OR_FILE"):
            action.complete = shtab.FILE  # type: ignore[attr-defined]
    return str(shtab.complete(parser, shell))
