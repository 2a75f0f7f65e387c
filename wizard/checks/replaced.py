"""What a run says about the saved choices and lines that it replaces."""

from collections.abc import Iterable, Iterator

from wizard.bazelrc.syntax import flags, split
from wizard.emit.sheet import Sheet
from wizard.inputs.layers import Layer, Value
from wizard.inputs.saved import Saved
from wizard.model.choices import Choices
from wizard.model.findings import Finding, listed, note, warning
from wizard.options import OPTIONS
from wizard.textfile import checksum


def on_values(choices: Choices, old: Iterable[tuple[str, Value]], request: Layer, backup: str) -> Iterator[Finding]:
    """Nothing that was saved or edited by hand is replaced in silence."""
    for name, value in old:
        asked = request.values.get(name)
        if choices[name] == value.text or (asked and asked.text == value.text) or not value.text:
            continue
        if OPTIONS[name].repeatable and set(value.text.split()) <= set(choices[name].split()):
            continue
        change = f"{OPTIONS[name].label} was {value.text}, and is now {choices[name] or 'not set'}."
        if value.chosen and not (value.text == "off" and name in choices.locked):
            yield note("choice-replaced", change, f"On writing, the old files go to {backup}.", name)
        elif not value.chosen and not asked and choices[name]:
            yield note("derived-again", change, "Nothing to do: you had not chosen it.", name)


def on_files(sheet: Sheet, start: Saved, existing: Saved, backup: str) -> Iterator[Finding]:
    kept = f"On writing, the old files go to {backup}."
    if existing.broken:
        yield warning("choice-replaced", f"A file that is replaced could not be read in full. {existing.broken}", kept)
    if restored := [text for _, text in sheet.lines if checksum(text) in existing.rc.removed]:
        message = f"These lines were changed or deleted by hand, and are written again: {'; '.join(restored)}"
        yield note("choice-replaced", message, f"Change the option instead, or use --ignore. {kept}")
    if dropped := dict.fromkeys([*existing.rc.dropped, *start.rc.dropped]):
        written = {(name, value or "") for _, text in sheet.lines for name, value in flags(split(text)[0])}
        if gone := sorted({one.line.text.strip() for one in dropped if (one.name, one.value) not in written}):
            message = f"These lines are not written again: {'; '.join(gone)}"
            yield note("choice-replaced", message, f"To keep one, put it after the end marker. {kept}")
    if release := start.record.other_release:
        message = f"The saved values were for {release}, so those that you did not choose are derived again."
        yield note("derived-again", message, "Nothing to do.")
    loaded = sheet.choices.host.env.get("LOADEDMODULES", "").split(":")
    if gone := [module for module in start.record.modules.split(":") if module and module not in loaded]:
        message = f"These modules were loaded when the choices were saved, and are not now: {listed(gone)}."
        yield note("modules-unloaded", message, f"If a tool fails to start: module load {' '.join(gone)}")
