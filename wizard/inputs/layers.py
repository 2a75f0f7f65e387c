"""What is asked for: values from each origin, laid over one another.

A value that the wizard once derived and saved is "remembered". It stays only while the options that it follows
stay the same: the saved cuDNN goes with the saved toolkit, so choosing another toolkit drops it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from wizard.model.findings import Finding, error, note
from wizard.model.ids import Error, Notice
from wizard.model.option import NO_VALUE, AnyOption, Origin, Value

Values = Mapping[AnyOption, Value]


class Layer(NamedTuple):
    values: Values = MappingProxyType({})
    findings: Sequence[Finding] = ()
    edited: frozenset[AnyOption] = frozenset()  # those that a person has changed or deleted in a saved file
    complete: bool = False  # a record of every value, so that only choices from below can add to it

    def without(self, options: Iterable[AnyOption]) -> "Layer":
        """Also drops the remembered values that follow them."""
        gone = set(options)
        gone |= _followers(self.values, gone)
        return self._replace(values={option: value for option, value in self.values.items() if option not in gone})

    def with_findings(self, findings: Iterable[Finding]) -> "Layer":
        return self._replace(findings=[*self.findings, *findings])


def merge(layers: Iterable[Layer]) -> Layer:
    """Later layers win."""
    values: dict[AnyOption, Value] = {}
    findings: list[Finding] = []
    as_saved: Values = {}  # the values that the remembered ones were derived from
    edited: set[AnyOption] = set()
    for layer in _with_lists_joined(layers):
        new, conflicts = _with_implied(layer.values)
        findings += [*layer.findings, *conflicts, *_overridden_variables(values, layer)]
        if layer.complete:
            values, edited = {option: value for option, value in values.items() if value.chosen}, set()
        edited |= layer.edited
        if any(value.remembered for value in new.values()):
            as_saved = new
        for option, value in new.items():
            if value.remembered and values.get(option, NO_VALUE).chosen and values[option].text != value.text:
                continue  # what nobody chose loses to what is given in any way
            # The editor shows a whole list, so an edit replaces it. Any other origin adds to a repeatable one.
            if option in values and value.origin is not Origin.EDIT:
                value = option.combined(values[option], value)
            values[option] = value

    changed = {option for option, value in values.items() if value.text != as_saved.get(option, NO_VALUE).text}
    outdated = _followers(values, edited | changed)
    return Layer({option: value for option, value in values.items() if value.text and option not in outdated}, findings)


def _with_lists_joined(layers: Iterable[Layer]) -> Iterator[Layer]:
    """What presets and flags add to a repeatable option is one addition, so that a second run can see it is there."""
    given = [(layer, dict(layer.values)) for layer in layers]
    holders: dict[AnyOption, dict[AnyOption, Value]] = {}
    for _, values in given:
        for option, value in values.items():
            if not option.repeatable or value.origin not in (Origin.PRESET, Origin.FLAG):
                continue
            earlier = holders.get(option, {})
            if value.text and earlier.get(option, NO_VALUE).text:
                values[option] = option.combined(earlier.pop(option), value)
            holders[option] = values
    return (layer._replace(values=values) for layer, values in given)


def _followers(values: Values, changed: Iterable[AnyOption]) -> set[AnyOption]:
    """The remembered values that follow any of these options, directly or through one another."""
    found: set[AnyOption] = set()
    remembered = [option for option, value in values.items() if value.remembered]
    parents = set(changed)
    while parents:
        parents = {option for option in remembered if not parents.isdisjoint(option.facts.follows())} - found
        found |= parents
    return found


def _overridden_variables(below: Values, layer: Layer) -> Iterator[Finding]:
    for option, old in below.items():
        if old.origin is not Origin.ENVIRONMENT or not old.chosen:
            continue
        new = layer.values.get(option)
        if new and new.origin is Origin.SAVED and new.chosen and new.text != old.text:
            message = f"{old.source} asks for {old.text}, and your saved choice wins: {new.text}."
            yield note(Notice.VARIABLE_OVERRIDDEN, message, "To change it, use a flag or edit it.", option)


def _with_implied(values: Values) -> tuple[dict[AnyOption, Value], list[Finding]]:
    """Choosing a toolkit chooses CUDA. A stray variable chooses nothing but itself."""
    result = dict(values)
    conflicts = []
    for option, value in values.items():
        if value.origin.is_inherited or not value.is_set:
            continue
        for parent, wanted in option.facts.when:
            if wanted is None:
                continue
            given = result.get(parent, NO_VALUE)
            if not given.text:
                result[parent] = value._replace(content=wanted.content, text=wanted.text)
            elif given.content != wanted.content:
                message = f"--{option.name} needs {parent.name} to be {wanted.text}, and it is {given.text}."
                conflict = error(Error.CHOICES_CONFLICT, message, "Leave one of the two out.", option, parent)
                conflicts.append(conflict._replace(names_source=value.origin is Origin.FLAG))
    return result, conflicts
