"""Remembers which saved values a person has set, so that a later script leaves them alone.

The list has a file of its own, so that the same choices give the same env file whichever way they came in.
"""

from collections.abc import Iterable

from wizard.inputs.layers import Layer, Values
from wizard.model.choices import Choices
from wizard.model.option import NO_VALUE, AnyOption, Value
from wizard.textfile import checksum


def marked(layer: Layer, options: Iterable[AnyOption]) -> Layer:
    changed = {option: layer.values[option]._replace(by_hand=True) for option in options}
    return layer._replace(values={**layer.values, **changed})


def restore(layer: Layer, listing: str) -> Layer:
    entries = set(listing.split())
    return marked(layer, [option for option, value in layer.values.items() if _entry(option, value) in entries])


def listing(choices: Choices, earlier: Values) -> str:
    """A value stays the person's also when a script asks for the very same."""
    entries = []
    for option, value in (choices.chosen | choices.resting).items():
        before = earlier.get(option, NO_VALUE)
        if value.by_hand or (before.by_hand and before.text == value.text):
            entries.append(f"{_entry(option, value)}\n")
    return "".join(entries)


def _entry(option: AnyOption, value: Value) -> str:
    return f"{option.name}:{checksum(value.text)}"
