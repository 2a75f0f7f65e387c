"""Reads a preset into a layer."""

import os
import re
import shlex
from collections.abc import Mapping

import presets
from detectors.host import capture
from wizard.data_files import read_toml
from wizard.errors import Refusal
from wizard.inputs.layers import Layer
from wizard.model.option import AnyOption, Origin, PathContext
from wizard.options import parsers
from wizard.options.table import BY_NAME
from wizard.wording import suggestion

PRESET_FORMAT = 1


def locate(name: str, context: PathContext) -> str:
    """Where the preset of a name or a path is, or would be."""
    try:
        if presets.is_file_name(name):
            return parsers.path(name, context)
        return presets.path_of(name)
    except ValueError as reason:
        raise Refusal(f"{reason}.") from None


def find(name: str, context: PathContext) -> str:
    path = locate(name, context)
    if not presets.is_file_name(name) and not os.path.exists(path):
        known = presets.names()
        raise Refusal(f"There is no preset named {name}.{suggestion(name, known)} There are: {', '.join(known)}.")
    return path


def description(name: str, context: PathContext) -> str:
    try:
        return str(read_toml(find(name, context)).get("description", ""))
    except Refusal as refusal:
        return str(refusal)


def load(name: str, context: PathContext) -> Layer:
    path = find(name, context)
    entries = _entries(path)
    _check_format(path, str(entries.pop("format", PRESET_FORMAT)))
    entries.pop("description", None)
    beside_preset = context._replace(folder=os.path.dirname(path))
    values = {}
    for key, entry in entries.items():
        option = BY_NAME.get(key)
        if not option:
            raise Refusal(f"{path}: {key} is not an option.{suggestion(key, BY_NAME)} See `configure-wizard options`.")
        try:
            text = _as_typed(option, entry)
            if option.form.holds_paths:
                text = _with_variables(text, context.variables)
            values[option] = option.read(text, beside_preset, Origin.PRESET, f"preset {name}")
        except ValueError as reason:
            raise Refusal(f"{path}: {key}: {str(reason).rstrip('.')}.") from None
    return Layer(values)


def _entries(path: str) -> dict[str, object]:
    """Keys may be spelt as flags or as variables are: --cuda-version and CUDA_VERSION are both cuda-version."""
    document = read_toml(path, parse_float=str)  # a number stays as it was typed, so that 3.10 is not 3.1
    if not document:
        raise Refusal(f"{path} is empty.")
    entries = {}
    for key, entry in document.items():
        if isinstance(entry, dict):
            raise Refusal(f"{path}: a preset has no sections. Remove the line [{key}], and keep the lines under it.")
        name = key.lower().replace("_", "-").lstrip("-")
        if name in entries:
            raise Refusal(f"{path}: {name} is there twice, once as {key}.")
        entries[name] = entry
    return entries


def _check_format(path: str, written: str) -> None:
    number = capture(r"^(\d{1,9})(?:\.0+)?$", written)
    if not number or int(number) < 1:
        raise Refusal(f"{path}: {written} is not a format number. Write: format = {PRESET_FORMAT}")
    if int(number) > PRESET_FORMAT:
        raise Refusal(
            f"{path} has format {written}, which is newer than this wizard's {PRESET_FORMAT}. Update the wizard."
        )


def _as_typed(option: AnyOption, entry: object) -> str:
    """A TOML value as it would be typed after the option's flag."""
    if isinstance(entry, bool) and option.is_switch:
        return "on" if entry else "off"
    items = entry if isinstance(entry, list) else [entry]
    if any(isinstance(item, bool) or not isinstance(item, str | int) for item in items):
        raise ValueError("write text in quotes, or true or false" if option.is_switch else "write text in quotes")
    words = [str(item) for item in items]
    if isinstance(entry, list) and option.repeatable:
        return shlex.join(words)
    if len(words) > 1 and not option.form.separator:
        raise ValueError("this takes one value, not a list")
    return option.form.separator.join(words)


def _with_variables(path: str, variables: Mapping[str, str]) -> str:
    """$NAME and ${NAME} stand for a variable, and $$ for one $."""

    def value_of(match: re.Match[str]) -> str:
        name = match["name"] or match["braced"]
        if name is None:
            return "$"
        if not variables.get(name):
            raise ValueError(f"{path} uses the variable {name}, which is not set. Set it, or write $$ for a $ itself")
        return variables[name]

    return re.sub(r"\$(?:\$|(?P<name>[A-Za-z_]\w*)|\{(?P<braced>[^}]*)\})", value_of, path)
