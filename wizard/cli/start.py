"""Turns the arguments into what a session starts with."""

import os

from detectors.host import capture, read
from wizard.cli.arguments import Arguments, layer
from wizard.errors import Refusal
from wizard.inputs.env_file import Bookkeeping
from wizard.model.file_names import ENV_FILE
from wizard.model.option import PathContext
from wizard.model.target import Target
from wizard.options import parsers
from wizard.pipeline import Setup, Start
from wizard.targets import locate


def make_setup(arguments: Arguments, context: PathContext, start: Start) -> Setup:
    layers = []
    if arguments.preset:
        from wizard.inputs import preset_files

        layers = [preset_files.load(name, context) for name in arguments.preset]
    layers.append(layer(arguments, context))

    file = _path("apply", arguments.operand, context) if start is Start.APPLIED else ""
    target = _checkout(arguments, context)
    output = _output(arguments, context, target)
    if not target:
        saved_file = "" if start is Start.BY_HAND else file or f"{output}/{ENV_FILE}"
        target = _release(arguments.target, saved_file)
    if {"\n", "\r"} & set(output + target.root):
        raise Refusal(f"{output} has a line break in its path, which no rc file can carry.")
    return Setup(target, output, context, layers, start, file, arguments.fresh, arguments.quick, arguments.force)


def output_folder(arguments: Arguments, context: PathContext) -> str:
    return _output(arguments, context, _checkout(arguments, context))


def _output(arguments: Arguments, context: PathContext, checkout: Target | None) -> str:
    given = _path("--output", arguments.output, context)
    return os.path.realpath(given or (checkout.root if checkout else context.folder))


def _path(flag: str, given: str, context: PathContext) -> str:
    try:
        return parsers.path(given, context) if given else ""
    except ValueError as reason:
        raise Refusal(f"{flag}: {reason}.") from None


def _checkout(arguments: Arguments, context: PathContext) -> Target | None:
    if arguments.workspace and arguments.target:
        raise Refusal("--workspace and --target exclude each other: a checkout is its own release.")
    if arguments.workspace:
        return locate.at(_path("--workspace", arguments.workspace, context))
    found = locate.around(context.folder)
    if found and arguments.target and not arguments.output:
        raise Refusal(
            f"--target is for use with no checkout, and this is {found.title}. Leave it out, or add --output."
        )
    return None if arguments.target else found


def _release(name: str, saved_file: str) -> Target:
    """Unless one is named, the built-in release that the saved choices were made for."""
    from wizard.targets import builtin

    if not name and os.path.isfile(saved_file):
        saved = capture(rf"{Bookkeeping.RELEASE.value}\W+(tensorflow-\d+\.\d+)", read(saved_file))
        if saved in builtin.names():
            name = saved
    return builtin.release(name)
