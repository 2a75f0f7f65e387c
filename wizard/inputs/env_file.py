"""Reads the env file: a record of every resolved value, and of which ones the user chose."""

import os
import re
import shlex
from enum import Enum
from typing import NamedTuple

from wizard.errors import Refusal
from wizard.inputs import shell_file, variables
from wizard.inputs.layers import Layer
from wizard.inputs.stock_names import STOCK_VARIABLES
from wizard.inputs.variables import Setting, Settings
from wizard.model.choices import Choices
from wizard.model.option import Origin, PathContext, Shape
from wizard.model.target import VERSION_PATTERN, Target
from wizard.options.table import COMPILER, CUDA_SEARCH_PATHS, OPTIONS
from wizard.textfile import checksum

ENV_FORMAT = 1
ENV_HEADER = "# Written by configure-wizard. Replay it with `configure-wizard apply`, or source it."


class Bookkeeping(Enum):
    """The variables of the env file that are no option."""

    FORMAT = "CONFIGURE_WIZARD_FORMAT"
    RELEASE = "CONFIGURE_WIZARD_RELEASE"
    CHOSEN = "CONFIGURE_WIZARD_CHOSEN"
    CHECKSUMS = "CONFIGURE_WIZARD_CHECKSUMS"
    WORKAROUNDS = "CONFIGURE_WIZARD_CURES"
    WORKAROUNDS_FOR = "CONFIGURE_WIZARD_CURES_FOR"
    MODULES = "CONFIGURE_WIZARD_MODULES"
    FOLDER = "CONFIGURE_WIZARD_FOLDER"


class Record(NamedTuple):
    layer: Layer = Layer()
    other_release: str = ""  # the one that it was written for, if that is not the target
    workarounds: tuple[str, ...] = ()  # their saved names
    workarounds_for: str = ""
    modules: str = ""
    kept: tuple[str, ...] = ()  # the user's own lines
    folder: str = ""  # where it was written, if a value names something inside that


def compiler_key(choices: Choices) -> str:
    """Saved workarounds hold while this stays the same."""
    return f"{choices.compiler} {choices.text(COMPILER)} {choices.target.release}"


def read(text: str, path: str, target: Target, home: str) -> Record:
    known = {*STOCK_VARIABLES, *target.variables.values()}
    settings = {}
    kept = []
    for entry in shell_file.parse(text, os.path.basename(path)):
        source = f"{entry.name} at {entry.place}"
        if entry.name in known or entry.name.startswith("CONFIGURE_WIZARD_"):
            settings[entry.name] = Setting(entry.value(), source)
            continue
        if entry.name.startswith(("TF_", "HERMETIC_")):  # to be told of, if it is misspelt
            settings[entry.name] = Setting(entry.raw.strip("\"' "), source)
        if entry.text.strip() not in ("", ENV_HEADER):
            kept.append(entry.text)
    record = decode(settings, target, Origin.SAVED, PathContext(os.path.dirname(path), home))
    return record._replace(kept=tuple(kept))


def decode(settings: Settings, target: Target, origin: Origin, context: PathContext) -> Record:
    """Also for an environment into which an env file was sourced."""
    rest = dict(settings)
    notes = {name: rest.pop(name.value, Setting("", "")) for name in Bookkeeping}
    file_format = notes[Bookkeeping.FORMAT]
    if file_format.text not in ("", str(ENV_FORMAT)):
        raise Refusal(
            f"{file_format.source}: format {file_format.text} is newer than this wizard's {ENV_FORMAT}. "
            "Update the wizard."
        )
    is_our_file = origin is Origin.SAVED and bool(file_format.text)
    layer = variables.decode(rest, target, origin, context, any_release=is_our_file)
    layer = _tell_choices_apart(layer, notes[Bookkeeping.CHOSEN].text, notes[Bookkeeping.CHECKSUMS].text, context)

    release = notes[Bookkeeping.RELEASE].text
    try:
        workarounds = tuple(shlex.split(notes[Bookkeeping.WORKAROUNDS].text))
    except ValueError:
        workarounds = ()  # the trials find them again
    return Record(
        layer,
        "" if release == target.release else release,
        workarounds,
        notes[Bookkeeping.WORKAROUNDS_FOR].text,
        notes[Bookkeeping.MODULES].text,
        folder=notes[Bookkeeping.FOLDER].text,
    )


def _tell_choices_apart(layer: Layer, chosen_list: str, checksum_list: str, context: PathContext) -> Layer:
    """A value is a choice if the file lists it as one, or if it is no longer as the wizard wrote it."""
    checksums = dict(word.partition(":")[::2] for word in checksum_list.split())
    # A chosen version is listed as it was asked for, such as cuda-version=12, beside the 12.8.1 that it came to.
    chosen = dict(re.findall(rf"([\w-]+)(?:=({VERSION_PATTERN}))?", chosen_list))
    values = {}
    edited = {option for option in OPTIONS if option.name in checksums and option not in layer.values}
    for option, value in layer.values.items():
        if checksums.get(option.name) != checksum(value.text):
            edited.add(option)
            values[option] = value._replace(by_hand=value.origin is Origin.SAVED)
        elif chosen.get(option.name) and option.form.shape is Shape.VERSION:
            values[option] = option.read(chosen[option.name], context, value.origin, value.source)
        elif option.name in chosen:
            values[option] = value
        elif option is not CUDA_SEARCH_PATHS:  # that one is written only for stock configure to find the toolkit
            values[option] = value._replace(chosen=False)
    return Layer(values, layer.findings, frozenset(edited), complete=bool(checksums))
