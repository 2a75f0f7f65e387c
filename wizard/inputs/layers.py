"""What is asked for: values from each origin, laid over one another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wizard.model.findings import Finding, error, note
from wizard.options import OPTIONS

_DELIBERATE = ("preset", "flag", "edit")


class Value(NamedTuple):
    text: str  # empty asks for the default again
    origin: str  # "default", "detected", "environment", "saved", "preset", "flag" or "edit"
    source: str = ""  # the variable, file or flag that gave it; or the reason for a derived one
    chosen: bool = False  # a saved value that the wizard once derived is not

    @property
    def remembered(self) -> bool:
        return not self.chosen and self.origin in ("saved", "environment")


class Layer(NamedTuple):
    values: Mapping[str, Value] = {}
    findings: Sequence[Finding] = ()
    changed: frozenset[str] = frozenset()  # options whose followers it has outdated, by a hand edit
    complete: bool = False  # a record of every value, so that what it lacks is not filled in from below

    def without(self, names: Iterable[str]) -> "Layer":
        """Also drops the remembered values that follow them."""
        gone = set(names)
        gone |= followers(self.values, gone)
        return self._replace(values={name: value for name, value in self.values.items() if name not in gone})


def followers(values: Mapping[str, Value], changed: Iterable[str]) -> set[str]:
    parents = set(changed)
    found: set[str] = set()
    while parents:
        parents = {
            name
            for name, value in values.items()
            if value.remembered and name not in found and parents.intersection(OPTIONS[name].follows)
        }
        found |= parents
    return found


def merge(layers: Iterable[Layer]) -> Layer:
    """Later layers win."""
    values: dict[str, Value] = {}
    findings: list[Finding] = []
    saved: dict[str, str] = {}
    changed: set[str] = set()
    for layer in layers:
        new = dict(layer.values)
        findings += [*layer.findings, *_imply(new)]
        changed = set(layer.changed) if layer.complete else changed | layer.changed
        if any(value.remembered for value in new.values()):
            saved = {name: value.text for name, value in new.items()}
        findings += _overridden(values, layer)
        values = {} if layer.complete else values
        for name, value in new.items():
            adds = OPTIONS[name].repeatable and name in values and value.text and value.origin != "edit"
            values[name] = value._replace(text=_joined(name, values[name].text, value.text)) if adds else value
    changed |= {name for name, value in values.items() if value.text != saved.get(name, "")}
    outdated = followers(values, changed)
    return Layer({name: value for name, value in values.items() if value.text and name not in outdated}, findings)


def _overridden(values: Mapping[str, Value], layer: Layer) -> Iterator[Finding]:
    for name, old in values.items():
        new = layer.values.get(name, Value("", "saved") if layer.complete else old)
        if (old.origin, new.origin) == ("environment", "saved") and old.chosen and old.text != new.text:
            message = f"{old.source} asks for {old.text}, and what is saved wins: {new.text or 'none'}."
            yield note("variable-overridden", message, "To change it, use a flag or edit it.", name)


def _joined(name: str, first: str, second: str) -> str:
    """Bazel's flags keep their order and their repeats, but asking for the same again adds nothing."""
    if OPTIONS[name].kind == "ids":
        return " ".join(sorted({*first.split(), *second.split()}))
    return first if f" {first}".endswith(f" {second}") else f"{first} {second}".strip()


def _imply(new: dict[str, Value]) -> list[Finding]:
    """Choosing a toolkit chooses CUDA. A stray variable chooses nothing but itself."""
    findings = []
    for name, value in list(new.items()):
        for parent, wanted in (
            OPTIONS[name].when if value.origin in _DELIBERATE and value.text not in ("", "off") else ()
        ):
            given = new.get(parent)
            if wanted == "*" or (given and given.text == wanted):
                continue
            if given and given.text:
                message = f"--{name} needs {parent} to be {wanted}, and it is {given.text}."
                findings.append(error("choices-conflict", message, "Leave one of the two out.", name, parent))
            else:
                new[parent] = value._replace(text=wanted)
    return findings
