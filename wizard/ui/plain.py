"""The choices as line-by-line questions."""

import textwrap
from typing import Any

import questionary
from questionary import Choice

from wizard.inputs.layers import Layer
from wizard.options import OPTIONS
from wizard.pipeline import Report, Session
from wizard.ui import answers, editing, rows, text

_TYPE = "\0type"


def ask(session: Session, style: text.Style) -> Report:
    """Raises KeyboardInterrupt if the user leaves."""
    print(
        style("strong", text.tilde(text.title(session)))
        + "\nEnter keeps the value shown. Ctrl-C leaves, and writes nothing."
    )
    edits: list[Layer] = []
    report = session.evaluate(with_trials=False)
    for name, option in OPTIONS.items():
        if not option.advanced and name in report.choices.values and (found := _question(session, edits, report, name)):
            edits.append(found)
            report = session.evaluate(edits, with_trials=False)
    while True:
        report = session.evaluate(edits)
        print("\n".join(["", *text.summary(report, style), "", *text.findings(report.findings, style)]))
        blocked = session.blocks(report)
        menu = [] if blocked else [Choice("Write the files", "write")]
        menu += [
            Choice(text.printable(f"Use {text.change_flags(f.change)}"), f.change) for f in report.findings if f.change
        ]
        step = _select(
            "What next?", [*menu, Choice("Change an option", "change"), Choice("Leave without writing", "leave")]
        )
        if step == "write":
            return report
        if step == "leave":
            raise KeyboardInterrupt
        if step == "change":
            open_rows = [row for row in rows.of(report).values() if not row.locked]
            name = _select(
                "Which?",
                [Choice(text.printable(f"{row.option.label}: {row.shown}"), row.option.name) for row in open_rows],
            )
            edits += filter(None, [_question(session, edits, report, name)])
        else:
            edits.append(editing.mend(step))


def _title(answer: answers.Answer) -> str:
    parts = [answer.label, answer.text * (answer.text != answer.label), answer.remark and f"({answer.remark})"]
    lines = [
        "  ".join(filter(None, parts)),
        *textwrap.wrap(text.tilde(answer.objection), 72, initial_indent="Does not fit: "),
    ]
    return "\n     ".join(text.printable(text.tilde(line)) for line in lines)


def _select(message: str, choices: list[Choice], default: str | None = None) -> Any:
    return questionary.select(message, choices, default=default, instruction=" ").unsafe_ask()


def _question(session: Session, edits: list[Layer], report: Report, name: str) -> Layer | None:
    """None if the value is kept, which does not make it a choice."""
    option, now = OPTIONS[name], report.choices[name]
    offered = [] if option.kind in ("capabilities", "gfx") else answers.of(report.choices, name)
    answer = _TYPE
    if offered:
        choices = [Choice(_title(one), one.text) for one in offered]
        if now not in [one.text for one in offered]:
            choices.insert(0, Choice(text.printable(rows.of(report)[name].shown), now))
        closed = answers.fixed(option)
        answer = _select(f"{option.label}:", choices + [Choice("Type another", _TYPE)] * (not closed), now)
    if answer == _TYPE:

        def verdict(typed: str) -> bool | str:
            try:
                found = editing.objections(session, edits, name, editing.accept(session, name, typed))
            except ValueError as reason:
                return typed == now or text.printable(str(reason))
            wrong = [finding.message for finding in found if finding.id == "wrong-path" and typed != now]
            return text.printable(wrong[0]) if wrong else True

        prompt = questionary.path if option.kind in ("path", "program") else questionary.text
        typed = prompt(f"{option.label}:", default=now, validate=verdict, validate_while_typing=False).unsafe_ask()
        answer = now if typed == now else editing.accept(session, name, typed)
    return None if answer == now else editing.edit(name, answer)
