"""What a run says about the saved choices and lines that it replaces. Nothing is replaced in silence."""

from collections.abc import Iterable, Iterator, Sequence

from wizard.bazelrc.evaluate import Flag
from wizard.bazelrc.syntax import flags, split
from wizard.inputs.layers import Layer
from wizard.inputs.saved import Saved
from wizard.model.choices import Choices
from wizard.model.findings import Finding, note, remark, warning
from wizard.model.ids import Notice
from wizard.model.option import NO_VALUE, AnyOption, Value
from wizard.model.plan import Plan
from wizard.textfile import checksum
from wizard.wording import listed


def on_values(
    choices: Choices, old: Iterable[tuple[AnyOption, Value]], request: Layer, backup: str
) -> Iterator[Finding]:
    for option, value in old:
        new = choices.value(option)
        asked = request.values.get(option, NO_VALUE)
        if not value.text or value.text in (new.text, asked.text):
            continue
        if option.repeatable and set(value.text.split()) <= set(new.text.split()):
            continue
        change = f"{option.label} was {value.text}, and is now {new.text or 'not set'}."
        if value.chosen and (value.is_set or choices.applies(option)):
            yield note(Notice.CHOICE_REPLACED, change, _backup_hint(backup), option)
        elif not value.chosen and not asked.text and new.text:
            yield remark(Notice.DERIVED_AGAIN, change, option, why="Nothing to do: you had not chosen it.")


def on_files(choices: Choices, plan: Plan, start: Saved, existing: Saved, backup: str) -> Iterator[Finding]:
    hint = _backup_hint(backup)
    if existing.broken:
        message = f"A file that is replaced could not be read in full. {existing.broken}"
        yield warning(Notice.CHOICE_REPLACED, message, hint)
    if restored := [line.text for line in plan.lines if checksum(line.text) in existing.rc.removed]:
        message = f"These lines were changed or deleted by hand, and are written again: {'; '.join(restored)}"
        yield note(Notice.CHOICE_REPLACED, message, f"Change the option instead, or use --ignore. {hint}")
    if gone := _not_written_again([*existing.rc.dropped, *start.rc.dropped], plan):
        message = f"These lines are not written again: {'; '.join(gone)}"
        yield note(Notice.CHOICE_REPLACED, message, f"To keep one, put it after the end marker. {hint}")
    if release := start.record.other_release:
        message = f"The saved values were for {release}, so those that you did not choose are derived again."
        yield remark(Notice.DERIVED_AGAIN, message)
    loaded = choices.host.env.get("LOADEDMODULES", "").split(":")
    if unloaded := [module for module in start.record.modules.split(":") if module and module not in loaded]:
        message = f"These modules were loaded when the choices were saved, and are not now: {listed(unloaded)}."
        yield note(Notice.MODULES_UNLOADED, message, f"If a tool fails to start: module load {' '.join(unloaded)}")


def _not_written_again(dropped: Sequence[Flag], plan: Plan) -> list[str]:
    if not dropped:
        return []
    written = {(name, value or "") for line in plan.lines for name, value in flags(split(line.text)[0])}
    return sorted({one.line.text.strip() for one in dropped if (one.name, one.value) not in written})


def _backup_hint(backup: str) -> str:
    return f"On writing, the old files go to {backup}."
