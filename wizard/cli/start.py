"""Turns the arguments into what a session starts with."""

import os
from argparse import Namespace

from detectors.host import capture, read
from wizard.cli import arguments as flags
from wizard.emit.bazel import ENV_FILE
from wizard.errors import Refusal
from wizard.options import Place
from wizard.options.parsers import path as parse_path
from wizard.pipeline import Setup
from wizard.targets import locate
from wizard.targets.target import Target


def setup(arguments: Namespace, place: Place, start: str) -> Setup:
    layers = []
    if arguments.preset:
        from wizard.inputs import preset_files

        layers = [preset_files.load(name, place) for name in arguments.preset]
    layers.append(flags.layer(arguments, place))
    file = _path("apply", "".join(arguments.words[1:]), place) if start == "applied" else ""
    checkout = _checkout(arguments, place)
    given = _path("--output", arguments.output, place)
    output = os.path.realpath(given or (checkout.root if checkout else place.folder))
    target = checkout or _release(arguments.target, "" if start == "afresh" else file or f"{output}/{ENV_FILE}")
    if {"\n", "\r"} & set(output + target.root):
        raise Refusal(f"{output} has a line break in its path, which no rc file can carry.")
    return Setup(target, output, place, layers, start, file, arguments.fresh, arguments.quick, arguments.force)


def _path(flag: str, given: str, place: Place) -> str:
    try:
        return given and parse_path(given, place)
    except ValueError as reason:
        raise Refusal(f"{flag}: {reason}.") from None


def _checkout(arguments: Namespace, place: Place) -> Target | None:
    if arguments.workspace and arguments.target:
        raise Refusal("--workspace and --target exclude each other: a checkout is its own release.")
    if arguments.workspace:
        return locate.at(_path("--workspace", arguments.workspace, place))
    found = locate.around(place.folder)
    if found and arguments.target and not arguments.output:
        raise Refusal(
            f"--target is for use with no checkout, and this is {found.title}. Leave it out, or add --output."
        )
    return None if arguments.target else found


def _release(name: str, saved: str) -> Target:
    """Unless one is named, the built-in release that the saved choices were made for."""
    from wizard.targets import builtin

    theirs = capture(r"CONFIGURE_WIZARD_RELEASE\W+(tensorflow-\d+\.\d+)", read(saved) if os.path.isfile(saved) else "")
    return builtin.release(name or (theirs if theirs in builtin.names() else ""))
