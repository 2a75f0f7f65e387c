"""What is already in the output folder, or in a file that is applied."""

import os
import re
from typing import NamedTuple

from wizard.emit.bazel import ENV_FILE
from wizard.emit.sheet import rc_path
from wizard.errors import Refusal
from wizard.inputs import env_file as envfile
from wizard.inputs import takeover
from wizard.inputs.layers import Layer, Value
from wizard.inputs.variables import BY_HAND, spellings
from wizard.model.findings import warning
from wizard.options import OPTIONS, Place
from wizard.output import write
from wizard.targets.target import Target
from wizard.textfile import read_text


class Saved(NamedTuple):
    record: envfile.Record = envfile.Record()
    rc: takeover.Takeover = takeover.Takeover()
    exists: bool = False
    broken: str = ""  # why it cannot be started from
    trusted: bool = True  # the wizard wrote it in this very folder

    def layers(self, target: Target) -> list[Layer]:
        layer = self.record.layer
        if self.rc.foreign and self.rc.layer.values:
            # Somebody else wrote last. What their rc has no way to say still holds.
            own = {name: value for name, value in layer.values.items() if value.chosen and _beyond_stock(name, target)}
            return [Layer(own), self.rc.layer]
        if self.record.other_release:
            layer = layer._replace(
                values={name: value for name, value in layer.values.items() if value.chosen or name == "accelerator"}
            )
        return [layer, self.rc.layer]

    def values(self) -> list[tuple[str, Value]]:
        return [*self.record.layer.values.items(), *self.rc.layer.values.items()]


def _beyond_stock(name: str, target: Target) -> bool:
    """Whether a stock rc has no way to say it. What belongs to a toolkit or compiler goes with theirs."""
    if name in (*BY_HAND, "cuda-source", "nvml-header", "python-path", "python-version", "library-path"):
        return False
    return name in ("rocm-targets", "mpi-home") or not spellings(OPTIONS[name], target)


def in_folder(target: Target, output: str, home: str) -> Saved:
    paths = (f"{output}/{ENV_FILE}", rc_path(target, output))
    for path in paths:
        write.guard(path, output)
    env_text, rc_text = (read_text(path) if os.path.exists(path) else "" for path in paths)
    record, broken = envfile.Record(), ""
    try:
        record = envfile.read(env_text, paths[0], target, home)
    except Refusal as refusal:
        broken = str(refusal)
    rc = takeover.read(rc_text, paths[1], target, Place(output, home), record.layer)
    return Saved(record, rc, bool(env_text or rc_text), broken or rc.broken, write.was_written_here(output))


def in_file(path: str, target: Target, home: str) -> Saved:
    text = read_text(path)
    if re.search(r"(?m)^\s*(build|common|test|startup|try-import|import)(:\S+)?[ \t]+[^=\s]", text):
        rc = takeover.read(
            text,
            path,
            target._replace(traits=target.traits - {"shared-rc"}),
            Place(os.path.dirname(path), home),
            Layer(),
        )
        return Saved(rc=rc, exists=True, broken=rc.broken)
    if re.search(r"(?m)^format\s*=", text):
        raise Refusal(f"{path} is a preset. Use it with: configure-wizard --preset {path}")
    record = envfile.read(text, path, target, home)
    if not record.layer.values and not record.layer.findings:
        raise Refusal(f"{path} holds no choices: neither an env file's variables nor a bazelrc's lines.")
    return Saved(record, exists=True)


def without_programs_in(folder: str, layer: Layer) -> Layer:
    """Merely opening the wizard must not run what a stranger's checkout has put in its saved files."""
    inside = {name: value for name, value in layer.values.items() if _leads_into(folder, name, value)}
    fix = "It is not run unless you choose it, or use `apply`."
    notes = [
        warning("value-set-aside", f"{value.source} names {value.text}, inside the checkout.", fix, name)
        for name, value in inside.items()
    ]
    return layer.without(inside)._replace(findings=[*layer.findings, *notes])


def _leads_into(folder: str, name: str, value: Value) -> bool:
    runs = OPTIONS[name].scan or name in ("binutils", "action-path", "library-path", "cuda-search-paths", "python-path")
    paths = value.text.replace(",", ":").split(":") if runs else []
    return any(
        f"{form(path)}/".startswith(f"{folder}/") for path in paths if "/" in path for form in (str, os.path.realpath)
    )
