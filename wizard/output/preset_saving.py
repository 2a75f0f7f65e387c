"""Saves choices as a preset."""

import os
import shlex

import presets
from wizard import secrets
from wizard.data_files import read_toml
from wizard.errors import Refusal
from wizard.inputs import preset_files
from wizard.inputs.layers import Layer, Values
from wizard.inputs.preset_files import PRESET_FORMAT
from wizard.model.alternatives import CudaSource
from wizard.model.choices import Choices
from wizard.model.ids import Error
from wizard.model.machine import Machine
from wizard.model.option import AnyOption, Origin, PathContext, Value
from wizard.model.target import Target
from wizard.options.table import BAZEL_FLAGS, BY_NAME, COMPILER, CUDA_PATH, CUDA_SOURCE, OPTIONS
from wizard.output import files
from wizard.resolve import resolve

LEFT_OUT = "# Left out, since it holds a secret: "


def render(target: Target, machine: Machine, request: Layer) -> str:
    import tomli_w

    for finding in request.findings:
        if finding.id is Error.CHOICES_CONFLICT:
            raise Refusal(finding.message)
    values, left_out = _without_secrets(_portable(target, machine, request))
    if not values and not left_out:
        raise Refusal("There is nothing to save: a preset holds the choices that you make.")
    document: dict[str, object] = {"format": PRESET_FORMAT, "description": f"Saved from {target.title}"}
    document |= {option.name: _as_toml(option, values[option]) for option in OPTIONS if option in values}
    remarks = [f"{LEFT_OUT}{secrets.hide(word)}\n" for word in left_out]
    return "".join([tomli_w.dumps(document), *remarks])


def save(name: str, context: PathContext, text: str) -> str:
    """Returns what it did. A preset that is replaced is kept beside the new one."""
    if presets.is_built_in(name):
        raise Refusal(f"{name} is a built-in preset. Choose another name.")
    path = os.path.realpath(preset_files.locate(name, context))
    if os.path.exists(path) and os.path.getsize(path) and not _is_preset(path):
        raise Refusal(f"{path} exists, and is not a preset. Choose another name.")
    try:
        new, old = text.encode(), files.current(path)
        if old and old != new:
            files.replace({f"{path}.bak": old, path: new})
            return f"Saved {path}. The old one is {path}.bak"
        files.replace({path: new})
    except UnicodeError:
        raise Refusal("A preset is UTF-8, and one of the values is not.") from None
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
    return f"Saved {path}"


def _without_secrets(values: Values) -> tuple[Values, list[str]]:
    """Presets get shared. Also gives the arguments that are left out."""
    public = {option: value for option, value in values.items() if not secrets.has_secret(value.text)}
    left_out = [word for option in values.keys() - public.keys() for word in option.arguments(values[option])]
    harmless = tuple(word for word in BAZEL_FLAGS.content_in(values) or () if not secrets.has_secret(word))
    if harmless:
        public[BAZEL_FLAGS] = BAZEL_FLAGS.value(harmless, Origin.PRESET)
    return public, sorted(filter(secrets.has_secret, left_out))


def _is_preset(path: str) -> bool:
    try:
        return any(key == "format" or key in BY_NAME for key in read_toml(path))
    except Refusal:
        return False


def _portable(target: Target, machine: Machine, request: Layer) -> Values:
    """The choices that were made, with a version for each path that it leads back to on this machine."""
    values = {option: value for option, value in request.values.items() if value.chosen}
    values = {option: value for option, value in values.items() if value.origin is not Origin.ENVIRONMENT}
    choices = resolve(target, machine, Layer(values))
    for option, value in choices.resting.items():
        if value.origin is Origin.SAVED and option.facts.when:  # in a preset it would ask for what it depends on
            del values[option]
    for option in OPTIONS:
        if option not in values or not choices.text(option):
            continue
        other = _without_path(values, option, choices)
        if other and resolve(target, machine, Layer(other)).text(option) == choices.text(option):
            values = other
    return values


def _without_path(values: Values, option: AnyOption, choices: Choices) -> dict[AnyOption, Value] | None:
    """The same values, with one path said in a way that suits another machine. None if there is no such way."""
    other = dict(values)
    path = other.pop(option)
    if option is COMPILER and choices.compiler:
        return other | {COMPILER: COMPILER.value(str(choices.compiler.family), path.origin, chosen=True)}
    version = option.facts.version_option()
    if not version or not choices.text(version):
        return None
    other.setdefault(version, choices.value(version)._replace(origin=path.origin, chosen=True))
    if option is CUDA_PATH:
        other[CUDA_SOURCE] = CUDA_SOURCE.value(CudaSource.LOCAL, path.origin, chosen=True)
    return other


def _as_toml(option: AnyOption, value: Value) -> object:
    if isinstance(value.content, bool | int):
        return value.content
    if option.repeatable:
        return shlex.split(value.text)
    if option.form.holds_paths:
        return value.text.replace("$", "$$")
    return value.text
