"""The env file: a record of every resolved value, and of which ones the user chose."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wizard.errors import Refusal
from wizard.inputs import shell_file as shellvars
from wizard.inputs import variables
from wizard.inputs.layers import Layer
from wizard.inputs.variables import Setting
from wizard.model.choices import Choices
from wizard.options import OPTIONS, Place
from wizard.targets.target import VERSION, Target
from wizard.textfile import checksum

FORMAT = 1
_PREFIX = "CONFIGURE_WIZARD_"
_RECORD = ("FORMAT", "RELEASE", "CHOSEN", "CHECKSUMS", "CURES", "CURES_FOR", "MODULES")
_HEADER = "# Written by configure-wizard. Replay it with `configure-wizard apply`, or source it."


class Record(NamedTuple):
    layer: Layer = Layer()
    other_release: str = ""  # the one that it was written for, if that is not the target
    cures: tuple[str, ...] = ()
    cures_for: str = ""
    modules: str = ""
    kept: tuple[str, ...] = ()  # the user's own lines


def release(target: Target) -> str:
    return f"{target.project}-{target.version}".rstrip("-")


def compiler_key(choices: Choices) -> str:
    """What cures hold for."""
    return f"{choices.compiler} {choices['compiler']} {release(choices.target)}"


def render(choices: Choices, cures: Sequence[str], modules: str, kept: Sequence[str]) -> str:
    target = choices.target
    values = {name: value.text for name, value in choices.values.items() if value.text}
    # For stock configure: no question may be left open, and it has to find a toolkit in any layout.
    for name in choices.locked:
        if OPTIONS[name].kind == "switch" and variables.spellings(OPTIONS[name], target):
            values[name] = "off"
    if choices.cuda and (toolkit := choices.cuda.toolkit) and target.has("cuda-roots"):
        roots = [toolkit.path, *map(os.path.dirname, toolkit.layout.include_folders), choices["cudnn-path"]]
        values.setdefault("cuda-search-paths", ",".join(dict.fromkeys(filter(None, roots))))
    record = {
        "FORMAT": str(FORMAT),
        "RELEASE": release(target),
        "CHOSEN": " ".join(
            name if text == choices[name] else f"{name}={text}" for name, text in choices.chosen.items()
        ),
        "CHECKSUMS": " ".join(f"{name}:{checksum(text)}" for name, text in values.items()),
        "CURES": shlex.join(cures),
        "CURES_FOR": compiler_key(choices) if cures else "",
        "MODULES": modules,
    }
    own = {_PREFIX + name: text for name, text in record.items() if text or name == "CHOSEN"}
    lines = [shellvars.assignment(*pair) for pair in (variables.encode(choices, values) | own).items()]
    return "\n".join([_HEADER, *lines, *kept, ""])


def read(text: str, path: str, target: Target, home: str) -> Record:
    known = {*variables.STOCK, *target.variables.values()}
    settings, kept = {}, []
    for entry in shellvars.parse(text, os.path.basename(path)):
        if entry.name in known or entry.name.startswith(_PREFIX):
            settings[entry.name] = Setting(entry.value(), f"{entry.name} at {entry.place}")
            continue
        if entry.name.startswith(("TF_", "HERMETIC_")):  # to be told of, if it is misspelt
            settings[entry.name] = Setting(entry.raw.strip("\"' "), f"{entry.name} at {entry.place}")
        if entry.text.strip() not in ("", _HEADER):
            kept.append(entry.text)
    return decode(settings, target, "saved", Place(os.path.dirname(path), home))._replace(kept=tuple(kept))


def decode(settings: Mapping[str, Setting], target: Target, origin: str, place: Place) -> Record:
    """Also for an environment into which an env file was sourced."""
    own = {name: settings.get(_PREFIX + name, Setting("", "")) for name in _RECORD}
    if (found := own["FORMAT"]).text not in ("", str(FORMAT)):
        raise Refusal(f"{found.source}: format {found.text} is newer than this wizard's {FORMAT}. Update the wizard.")
    rest = {name: setting for name, setting in settings.items() if name.removeprefix(_PREFIX) not in _RECORD}
    layer = variables.decode(rest, target, origin, place, any_release=origin == "saved" and bool(found.text))
    sums = dict(word.partition(":")[::2] for word in own["CHECKSUMS"].text.split())
    edited = {name for name, value in layer.values.items() if sums.get(name) != checksum(value.text)}
    chosen = dict(re.findall(rf"([\w-]+)(?:=({VERSION}))?", own["CHOSEN"].text))
    chosen |= dict.fromkeys(edited, "")
    same_release = own["RELEASE"].text == release(target)
    values = {
        name: value._replace(text=chosen.get(name) or value.text, chosen=name in chosen)
        for name, value in layer.values.items()
        if name in chosen or name != "cuda-search-paths"
    }
    changed = edited | (sums.keys() & OPTIONS.keys()) - layer.values.keys()
    try:
        cures = tuple(shlex.split(own["CURES"].text))
    except ValueError:
        cures = ()  # the trials find them again
    layer = Layer(values, layer.findings, frozenset(changed), complete=bool(sums))
    return Record(layer, "" if same_release else own["RELEASE"].text, cures, own["CURES_FOR"].text, own["MODULES"].text)
