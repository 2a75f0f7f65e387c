"""The choices as line-by-line questions."""

import textwrap
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import TypeVar

import questionary

from wizard.inputs.layers import Layer
from wizard.model.ids import Error
from wizard.model.option import AnyOption, Shape
from wizard.options.table import OPTIONS
from wizard.pipeline import Report, Session
from wizard.ui import answers, editing, rows, text
from wizard.ui.answers import Answer
from wizard.ui.style import Look, Style, printable, tilde

T = TypeVar("T")


class _Step(Enum):
    WRITE = "Write the files"
    CHANGE = "Change an option"
    LEAVE = "Leave without writing"


def ask(session: Session, style: Style) -> Report:
    """Raises KeyboardInterrupt if the user leaves."""
    print(style(Look.STRONG, tilde(text.title(session))))
    print("Enter keeps the value shown. Ctrl-C leaves, and writes nothing.")
    edits: list[Layer] = []
    report = session.evaluate(with_trials=False)
    for option in OPTIONS:
        if option.facts.advanced or not report.choices.applies(option):
            continue
        if edit := _question(session, edits, report, option):
            edits.append(edit)
            report = session.evaluate(edits, with_trials=False)
    return _until_agreed(session, edits, style)


def _until_agreed(session: Session, edits: list[Layer], style: Style) -> Report:
    while True:
        report = session.evaluate(edits)
        print("\n".join(["", *text.summary(report, style), "", *text.remarks(report, style)]))
        step = _select("What next?", _menu(session, report))
        if step is _Step.WRITE:
            return report
        if step is _Step.LEAVE:
            raise KeyboardInterrupt
        if isinstance(step, Layer):
            edits.append(step)
            continue
        open_rows = [row for row in rows.of(report).values() if not row.locked]
        option = _select("Which?", [(printable(f"{row.option.label}: {row.shown}"), row.option) for row in open_rows])
        if edit := _question(session, edits, report, option):
            edits.append(edit)


def _menu(session: Session, report: Report) -> Iterator[tuple[str, _Step | Layer]]:
    if not session.blocks(report):
        yield _Step.WRITE.value, _Step.WRITE
    for finding in report.findings:
        if finding.change:
            yield printable(f"Use {text.as_flags(finding.change)}"), editing.edit(finding.change)
    yield _Step.CHANGE.value, _Step.CHANGE
    yield _Step.LEAVE.value, _Step.LEAVE


def _question(session: Session, edits: list[Layer], report: Report, option: AnyOption) -> Layer | None:
    """None if the value is kept, which does not make it a choice."""
    now = report.choices.text(option)
    answer = _pick(report, option)
    if answer is None:
        answer = _type(session, edits, option, now)
    if answer == now:
        return None
    value = editing.accept(session, option, answer)
    return None if value.text == now else editing.edit({option: value})


def _pick(report: Report, option: AnyOption) -> str | None:
    """None if there is nothing to pick from, or the user wants to type."""
    now = report.choices.text(option)
    offered = [] if option.form.shape is Shape.GPU_LIST else answers.of(report.choices, option)
    if not offered:
        return None
    entries: list[tuple[str, str | None]] = [(_title(one), one.text) for one in offered]
    texts = [one.text for one in offered]
    if now not in texts:
        entries.insert(0, (printable(rows.of(report)[option].shown), now))
    if not option.form.answers:
        entries.append(("Type another", None))
    return _select(f"{option.label}:", entries, texts.index(now) if now in texts else 0)


def _type(session: Session, edits: list[Layer], option: AnyOption, now: str) -> str:
    def verdict(typed: str) -> bool | str:
        if typed == now:
            return True
        try:
            found = editing.objections(session, edits, option, editing.accept(session, option, typed))
        except ValueError as reason:
            return printable(str(reason))
        wrong_paths = [finding.message for finding in found if finding.id is Error.WRONG_PATH]
        return printable(wrong_paths[0]) if wrong_paths else True

    prompt = questionary.path if option.form.shape in (Shape.PATH, Shape.PROGRAM) else questionary.text
    return str(prompt(f"{option.label}:", default=now, validate=verdict, validate_while_typing=False).unsafe_ask())


def _title(answer: Answer) -> str:
    parts = [answer.label]
    if answer.text != answer.label:
        parts.append(answer.text)
    if answer.remark:
        parts.append(f"({answer.remark})")
    lines = ["  ".join(parts), *textwrap.wrap(tilde(answer.objection), 72, initial_indent="Does not fit: ")]
    return "\n     ".join(printable(tilde(line)) for line in lines)


def _select(message: str, entries: Iterable[tuple[str, T]], default: int = 0) -> T:
    titles, results = zip(*entries, strict=True)
    choices = [questionary.Choice(title, index) for index, title in enumerate(titles)]
    picked: T = results[questionary.select(message, choices, choices[default], instruction=" ").unsafe_ask()]
    return picked
