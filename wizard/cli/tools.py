"""The commands that configure nothing. Each returns what to print."""

import argparse
import os
import textwrap

import presets
from detectors.host import Host
from wizard.cli import parsers
from wizard.cli.arguments import Arguments
from wizard.cli.start import make_setup, output_folder
from wizard.cli.usage import PresetAction, synopsis
from wizard.errors import Refusal
from wizard.inputs import preset_files
from wizard.model.machine import Machine
from wizard.model.option import PathContext, Shape
from wizard.options.table import BY_NAME, OPTIONS
from wizard.output.undo import undo_last_write
from wizard.pipeline import Session, Start
from wizard.textfile import read_text
from wizard.ui.document import as_json
from wizard.ui.saving import preset_text, save_preset
from wizard.ui.style import Style, printable
from wizard.wording import counted


def preset(arguments: Arguments, host: Host, context: PathContext) -> str:
    name = arguments.operand
    if arguments.preset_action is PresetAction.LIST:
        return _list_presets(context)
    if arguments.preset_action is PresetAction.SHOW:
        return "\n".join(map(printable, read_text(preset_files.find(name, context)).splitlines()))
    if arguments.preset_action is PresetAction.DELETE:
        return _delete_preset(name, context, arguments.dry_run)
    session = Session(make_setup(arguments, context, Start.SAVED), Machine(host))
    return preset_text(session) if arguments.dry_run else printable(save_preset(session, name))


def _list_presets(context: PathContext) -> str:
    width = max(map(len, presets.names()))
    lines = []
    for name in presets.names():
        kind = "built in" if presets.is_built_in(name) else "yours   "
        lines.append(printable(f"{name:{width}}  {kind}  {preset_files.description(name, context)}"))
    return "\n".join(lines)


def _delete_preset(name: str, context: PathContext, dry_run: bool) -> str:
    if presets.is_built_in(name) or presets.is_file_name(name):
        raise Refusal(f"{name} is not one of your own named presets, which are all that this deletes.")
    path = preset_files.find(name, context)
    if dry_run:
        return f"This would delete {path}"
    os.unlink(path)
    return f"Deleted {path}"


def undo(arguments: Arguments, context: PathContext) -> str:
    undone = undo_last_write(output_folder(arguments, context), arguments.dry_run)
    if arguments.json:
        return as_json({"format": 1, **undone._asdict()})
    lines = [f"Restored  {path}" for path in undone.restored]
    lines += [f"Removed   {path}" for path in undone.removed]
    if undone.backup:
        lines.append(f"Backup    {undone.backup}")
    if arguments.dry_run:
        lines.append("Nothing was changed: this is a dry run.")
    elif undone.steps_left:
        lines.append(f"You can undo {counted(undone.steps_left, 'more write')}.")
    return "\n".join(printable(line.replace(f"{context.folder}/", "", 1)) for line in lines)


def explain(arguments: Arguments, style: Style) -> str:
    from wizard.diagnose.explain import diagnose
    from wizard.ui import explanation

    is_standard_input = arguments.operand == "-"
    with open(0 if is_standard_input else arguments.operand, "rb", closefd=not is_standard_input) as log:
        diagnosis = diagnose(log)
    return explanation.as_json(diagnosis) if arguments.json else explanation.as_text(diagnosis, style)


def options() -> str:
    paragraphs = []
    for option in OPTIONS:
        lines = [
            synopsis(option),
            *textwrap.wrap(option.facts.help, 80, initial_indent="    ", subsequent_indent="    "),
            f"    variable: {', '.join([*option.facts.stock.every_name, option.variable])}",
            f"    default:  {option.facts.default_help}",
        ]
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def completion(shell: str) -> str:
    import shtab

    if shell not in shtab.SUPPORTED_SHELLS:
        raise Refusal(f"There is no completion for {shell}, only for {', '.join(shtab.SUPPORTED_SHELLS)}.")
    parser = parsers.with_all_commands()
    _mark_completions(parser, shtab.FILE)
    return str(shtab.complete(parser, shell))


def _mark_completions(parser: argparse.ArgumentParser, as_file: object) -> None:
    for action in parser._actions:
        option = BY_NAME.get(action.dest)
        if isinstance(action.choices, dict):  # the subcommands
            for subparser in action.choices.values():
                _mark_completions(subparser, as_file)
        elif option and option.form.shape is Shape.CHOICE:
            action.choices = option.form.answers
        elif action.metavar in ("PATH", "DIR", "FILE", "LOG", "NAME_OR_FILE"):
            action.complete = as_file  # type: ignore[attr-defined]
