"""What a run says about the saved choices and lines that it replaces. Nothing is replaced in silence."""

import os
from collections.abc import Iterable, Iterator, Sequence

from wizard.inputs.layers import Layer
from wizard.inputs.saved import Saved
from wizard.model.choices import Choices
from wizard.model.findings import Finding, note, remark, warning
from wizard.model.ids import Notice
from wizard.model.option import NO_VALUE, AnyOption, Value
from wizard.model.plan import Plan
from wizard.textfile import checksum
from wizard.wording import listed

_MOST_LINES_SHOWN = 40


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


def on_lines(gone: Sequence[str], rewritten: Sequence[str], shifted: Sequence[str], backup: str) -> Iterator[Finding]:
    if gone:
        message = f"These lines are not written again: {_some_of(gone)}"
        yield note(Notice.CHOICE_REPLACED, message, f"To keep one, put it after the end marker. {_backup_hint(backup)}")
    if rewritten:
        message = f"These settings are written with another value or in another form: {_some_of(rewritten)}"
        yield remark(Notice.LINE_REWRITTEN, message, why=_backup_hint(backup))
    if shifted:
        message = f"These lines of yours now win or lose against a generated line, unlike before: {_some_of(shifted)}"
        yield note(Notice.LINE_EFFECT, message, "A line after the end marker always wins.")


def on_files(choices: Choices, plan: Plan, start: Saved, existing: Saved, backup: str) -> Iterator[Finding]:
    hint = _backup_hint(backup)
    if existing.broken:
        message = f"A file that is replaced could not be read in full. {existing.broken}"
        yield warning(Notice.CHOICE_REPLACED, message, hint)
    if restored := [line.text for line in plan.lines if checksum(line.text) in existing.rc.removed]:
        message = f"These lines were changed or deleted by hand, and are written again: {'; '.join(restored)}"
        yield note(Notice.CHOICE_REPLACED, message, f"Change the option instead, or use --ignore. {hint}")
    if release := start.record.other_release:
        message = f"The saved values were for {release}, so those that you did not choose are derived again."
        yield remark(Notice.DERIVED_AGAIN, message)
    loaded = choices.host.env.get("LOADEDMODULES", "").split(":")
    if unloaded := [module for module in start.record.modules.split(":") if module and module not in loaded]:
        message = f"These modules were loaded when the choices were saved, and are not now: {listed(unloaded)}."
        yield note(Notice.MODULES_UNLOADED, message, f"If a tool fails to start: module load {' '.join(unloaded)}")


def out_of_date(choices: Choices, plan: Plan, existing: Saved) -> Finding | None:
    """Whether Bazel would now get other lines than the saved choices give."""
    written_by_stock = existing.rc.foreign and existing.rc.lines
    if Notice.RC_OUT_OF_DATE in choices.ignored or written_by_stock or not existing.record.layer.complete:
        return None
    on_disk = {line.text.strip() for line in existing.rc.lines}
    wanted = [line.text for line in plan.lines if not line.option or line.option.facts.changes_result]
    if missing := [line for line in wanted if line not in on_disk]:
        message = f"{plan.rc_path} is not what the saved choices give now. It lacks: {_some_of(missing[:3])}"
    elif gone := [folder for folder in plan.folders if not os.path.isdir(folder)]:
        message = f"{plan.rc_path} names a folder that is gone: {gone[0]}"
    else:
        return None
    return warning(Notice.RC_OUT_OF_DATE, message, "Run `configure-wizard apply` before you build.")


def _some_of(lines: Sequence[str]) -> str:
    distinct = sorted(set(lines))
    rest = len(distinct) - _MOST_LINES_SHOWN
    return "; ".join(distinct[:_MOST_LINES_SHOWN]) + (f"; and {rest} more" if rest > 0 else "")


def _backup_hint(backup: str) -> str:
    return f"On writing, the old files go to {backup}."
