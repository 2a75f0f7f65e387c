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
    complete: bool = False  # a record of every value, so that what it lacks is not filled in from below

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
    for layer in layers:
        new, conflicts = _with_implied(layer.values)
        findings += [*layer.findings, *conflicts, *_overridden_variables(values, layer)]
        if layer.complete:
            values, edited = {}, set()
        edited |= layer.edited
        if any(value.remembered for value in new.values()):
            as_saved = new
        for option, value in new.items():
            # The editor shows a whole list, so an edit replaces it. Any other origin adds to a repeatable one.
            if option in values and value.origin is not Origin.EDIT:
                value = option.combined(values[option], value)
            values[option] = value

    changed = {option for option, value in values.items() if value.text != as_saved.get(option, NO_VALUE).text}
    outdated = _followers(values, edited | changed)
    return Layer({option: value for option, value in values.items() if value.text and option not in outdated}, findings)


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
        saved_wins = new.origin is Origin.SAVED if new else layer.complete
        text = new.text if new else ""
        if saved_wins and text != old.text:
            message = f"{old.source} asks for {old.text}, and what is saved wins: {text or 'none'}."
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
