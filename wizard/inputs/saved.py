"""What is already in the output folder, or in a file that is applied."""

import os
import re
from typing import NamedTuple

from detectors.host import is_under, read
from wizard.errors import Refusal
from wizard.inputs import by_hand, env_file, takeover
from wizard.inputs.env_file import Record
from wizard.inputs.layers import Layer
from wizard.inputs.stock_names import spellings
from wizard.inputs.takeover import Takeover
from wizard.model.file_names import BY_HAND_FILE, ENV_FILE, rc_path_in
from wizard.model.findings import warning
from wizard.model.ids import Notice
from wizard.model.option import AnyOption, PathContext, Value
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR
from wizard.textfile import read_if_there, read_text


class Saved(NamedTuple):
    record: Record = Record()
    rc: Takeover = Takeover()
    exists: bool = False
    unreadable: str = ""  # why the env file cannot be read

    @property
    def broken(self) -> str:
        """Why it cannot be started from."""
        return self.unreadable or self.rc.broken

    def layers(self, target: Target) -> list[Layer]:
        values = self.record.layer.values
        if self.rc.foreign and self.rc.layer.values:
            # Somebody else wrote last. What their rc has no way to say still holds.
            own = {
                option: value for option, value in values.items() if value.chosen and _survives_stock(option, target)
            }
            return [Layer(own), self.rc.layer]
        if self.record.other_release:
            values = {option: value for option, value in values.items() if value.chosen or option is ACCELERATOR}
        return [self.record.layer._replace(values=values), self.rc.layer]

    def chosen(self, target: Target, only_by_hand: bool) -> Layer:
        """What is carried over into a run that does not start from the saved values."""
        layers = self.layers(target)
        values = {
            option: value
            for layer in layers
            for option, value in layer.values.items()
            if value.by_hand or (value.chosen and not only_by_hand)
        }
        # A value that was edited and cannot be read must not get lost in silence.
        unreadable = [] if self.rc.foreign else [one for layer in layers for one in layer.findings if one.is_error]
        return Layer(values, unreadable)

    def values(self) -> list[tuple[AnyOption, Value]]:
        return [*self.record.layer.values.items(), *self.rc.layer.values.items()]


def _survives_stock(option: AnyOption, target: Target) -> bool:
    if option.facts.survives_stock is None:
        return not spellings(option, target)
    return option.facts.survives_stock


def in_folder(target: Target, output: str, home: str) -> Saved:
    env_path, rc_path = f"{output}/{ENV_FILE}", rc_path_in(output, target)
    env_text, rc_text = read_if_there(env_path), read_if_there(rc_path)
    context = PathContext(output, home)
    record, unreadable = Record(), ""
    try:
        record = env_file.read(env_text, env_path, target, home)
    except Refusal as refusal:
        unreadable = str(refusal)
    rc = takeover.read(rc_text, rc_path, target, context, record.layer)
    if rc.foreign:  # stock configure has no question for these, so a person has added them
        added = [option for option in rc.layer.values if _survives_stock(option, target)]
        rc = rc._replace(layer=by_hand.marked(rc.layer, added))
    layer = by_hand.restore(_moved(record, context), read(f"{output}/{BY_HAND_FILE}"))
    return Saved(record._replace(layer=layer), rc, bool(env_text or rc_text), unreadable)


def _moved(record: Record, context: PathContext) -> Layer:
    """What was inside the checkout has moved with it."""
    values = dict(record.layer.values)
    if record.folder and record.folder != context.folder:
        inside = re.compile(rf"(?<![^:,]){re.escape(record.folder)}/")
        for option, value in record.layer.values.items():
            if option.form.holds_paths and inside.search(value.text):
                moved = option.read(inside.sub(lambda _: f"{context.folder}/", value.text), context, value.origin)
                stayed_behind = os.path.exists(value.text) and not os.path.exists(moved.text)  # after a copy
                if stayed_behind:
                    continue
                values[option] = value._replace(content=moved.content, text=moved.text)
    return record.layer._replace(values=values)


def in_file(path: str, target: Target, home: str) -> Saved:
    """An rc or an env file, told apart by its lines."""
    text = read_text(path)
    if re.search(r"(?m)^[ \t]*(build|common|test|startup|try-import|import)(:\S+)?[ \t]+[^=\s]", text):
        to_take_over = target._replace(traits=target.traits - {Trait.SHARED_RC})
        rc = takeover.read(text, path, to_take_over, PathContext(os.path.dirname(path), home), Layer())
        return Saved(rc=rc, exists=True)
    if re.search(r"(?m)^format\s*=", text):
        raise Refusal(f"{path} is a preset. Use it with: configure-wizard --preset {path}")
    record = env_file.read(text, path, target, home)
    if not record.layer.values and not record.layer.findings:
        raise Refusal(f"{path} holds no choices: neither an env file's variables nor a bazelrc's lines.")
    return Saved(record, exists=True)


def without_programs_in(folder: str, layer: Layer) -> Layer:
    """Merely opening the wizard must not run what a stranger's checkout has put in its saved files."""
    inside = [
        option for option, value in layer.values.items() if option.facts.leads_to_code and _leads_into(folder, value)
    ]
    warnings = []
    for option in inside:
        value = layer.values[option]
        message = f"{value.source} names {value.text}, inside the checkout."
        warnings.append(
            warning(Notice.VALUE_SET_ASIDE, message, "It is not run unless you choose it, or use `apply`.", option)
        )
    return layer.without(inside).with_findings(warnings)


def _leads_into(folder: str, value: Value) -> bool:
    paths = value.content if isinstance(value.content, tuple) else (value.content,)
    for path in map(str, paths):
        if "/" in path and (is_under(path, folder) or is_under(os.path.realpath(path), folder)):
            return True
    return False
