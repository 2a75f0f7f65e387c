"""Reads a preset into a layer, and saves choices as one."""

import os
import shlex
from collections.abc import Sequence
from typing import Any

import presets
from wizard.errors import Refusal, suggestion
from wizard.inputs.layers import Layer, Value
from wizard.model.machine import Machine
from wizard.options import OPTIONS, Option, Place, parse
from wizard.options.parsers import path as parse_path
from wizard.output import write
from wizard.pipeline import Session
from wizard.resolve import resolve
from wizard.targets.target import Target
from wizard.textfile import read_toml

FORMAT = 1
_SEPARATORS = {"path-list": ":", "flags": " "}
_VERSION_OF = {"python": "python-version", "cuda-path": "cuda-version", "cudnn-path": "cudnn-version"}


def locate(name: str, place: Place, must_exist: bool = True) -> str:
    try:
        path = parse_path(name, place) if presets.is_file_name(name) else presets.path_of(name)
    except ValueError as reason:
        raise Refusal(f"{reason}.") from None
    if must_exist and not presets.is_file_name(name) and not os.path.exists(path):
        known = presets.names()
        raise Refusal(f"There is no preset named {name}.{suggestion(name, known)} There are: {', '.join(known)}.")
    return path


def description(name: str, place: Place) -> str:
    try:
        return str(read_toml(locate(name, place)).get("description", ""))
    except Refusal as refusal:
        return str(refusal)


def load(name: str, place: Place) -> Layer:
    path = locate(name, place)
    # A number stays as it was typed, so that 3.10 is not 3.1.
    document = read_toml(path, parse_float=str)
    if not document:
        raise Refusal(f"{path} is empty.")
    if str(found := document.pop("format", FORMAT)) != str(FORMAT):
        raise Refusal(f"{path} has format {found}, which is newer than this wizard's {FORMAT}. Update the wizard.")
    document.pop("description", None)
    values = {}
    for key, value in document.items():
        if not (option := OPTIONS.get(key.lower().replace("_", "-").lstrip("-"))):
            raise Refusal(f"{path}: {key} is not an option.{suggestion(key, OPTIONS)} See `configure-wizard options`.")
        if option.name in values:
            raise Refusal(f"{path}: {option.name} is there twice, once as {key}.")
        try:
            text = parse(option, _text(option, value), Place(os.path.dirname(path), place.home))
        except ValueError as reason:
            raise Refusal(f"{path}: {key}: {str(reason).rstrip('.')}.") from None
        values[option.name] = Value(text, "preset", f"preset {name}", True)
    return Layer(values)


def render(session: Session, edits: Sequence[Layer] = ()) -> str:
    import tomli_w

    request = session.request(edits)
    if conflict := next((finding for finding in request.findings if finding.id == "choices-conflict"), None):
        raise Refusal(conflict.message)
    if not (values := _portable(session.target, session.machine, request)):
        raise Refusal("There is nothing to save: a preset holds the choices that you make.")
    head = {"format": FORMAT, "description": f"Saved from {session.target.title}"}
    return tomli_w.dumps(head | {key: _toml(OPTIONS[key], text) for key, text in values.items()})


def save(name: str, session: Session, edits: Sequence[Layer] = ()) -> str:
    """Returns what it did. A preset that is replaced is kept beside the new one."""
    if presets.is_built_in(name):
        raise Refusal(f"{name} is a built-in preset. Choose another name.")
    path = os.path.realpath(locate(name, session.setup.place, must_exist=False))
    if os.path.exists(path) and os.path.getsize(path) and not _is_preset(path):
        raise Refusal(f"{path} exists, and is not a preset. Choose another name.")
    try:
        data, old = render(session, edits).encode(), write.current(path)
        backup = {f"{path}.bak": old} if old and old != data else {}
        write.replace(backup | {path: data})
    except UnicodeError:
        raise Refusal("A preset is UTF-8, and one of the values is not.") from None
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
    return f"Saved {path}" + f". The old one is {path}.bak" * bool(backup)


def _is_preset(path: str) -> bool:
    try:
        return any(key == "format" or key in OPTIONS for key in read_toml(path))
    except Refusal:
        return False


def _portable(target: Target, machine: Machine, request: Layer) -> dict[str, str]:
    """The choices that were made, with a version for each path that it leads back to on this machine."""
    values = {name: value for name, value in request.values.items() if value.chosen and value.origin != "environment"}
    choices = resolve(target, machine, Layer(values))
    for name in [name for name in (*_VERSION_OF, "compiler") if name in values and choices[name]]:
        other = {key: value for key, value in values.items() if key != name}
        if name == "compiler":
            other[name] = values[name]._replace(text=choices.compiler.family if choices.compiler else "")
        else:
            other.setdefault(_VERSION_OF[name], values[name]._replace(text=choices[_VERSION_OF[name]]))
        if name == "cuda-path":
            other["cuda-source"] = values[name]._replace(text="local")
        if (
            all(value.text for value in other.values())
            and resolve(target, machine, Layer(other))[name] == choices[name]
        ):
            values = other
    return {name: values[name].text for name in OPTIONS if name in values}


def _text(option: Option, value: Any) -> str:
    if isinstance(value, bool) and option.kind == "switch":
        return "on" if value else "off"
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str | int) and not isinstance(item, bool) for item in items):
        raise ValueError(f"write text in quotes{', or true or false' * (option.kind == 'switch')}")
    words = [str(item) for item in items]
    if option.kind == "bazel-flags" and isinstance(value, list):
        return shlex.join(words)
    if len(words) > 1 and option.kind in ("path", "program", "cache", "text"):
        raise ValueError("this takes one value, not a list")
    return _SEPARATORS.get(option.kind, ",").join(words)


def _toml(option: Option, text: str) -> Any:
    if option.kind == "switch":
        return text == "on"
    return shlex.split(text) if option.repeatable else int(text) if option.kind == "number" else text
