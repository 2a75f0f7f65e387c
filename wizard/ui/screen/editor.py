"""Edits one option: a list to pick or tick from, and a field that is checked as it is typed."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option as ListEntry

from wizard.inputs.layers import Layer
from wizard.model import capabilities
from wizard.model.findings import Finding
from wizard.model.option import AnyOption, Shape, Value
from wizard.pipeline import Session
from wizard.ui import answers, editing
from wizard.ui.answers import Answer
from wizard.ui.screen import paint
from wizard.ui.screen.dialogs import Listed
from wizard.ui.style import SEVERITY_GLYPHS, tilde


def prompt(answer: Answer, width: int, mark: str, on_one_line: bool = False) -> Content:
    line = paint.plain(mark) + paint.plain(answer.label, "bold")
    if answer.text != answer.label:
        room = width - len(mark + answer.label + answer.remark) - 4
        line += paint.plain(f"  {paint.shorten(answer.text, max(room, 24))}")
    line += paint.plain(f"  {answer.remark}", paint.FAINT)
    if answer.objection:
        gap = "  " if on_one_line else "\n" + " " * len(mark)
        line += Content(gap) + paint.plain(f"! {tilde(answer.objection)}", "$text-warning")
    return line


class Editor(Listed[Value]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", priority=True),
        Binding("tab", "complete", priority=True),
        Binding("space", "tick", priority=True),
    ]

    def __init__(self, session: Session, edits: Sequence[Layer], option: AnyOption, text: str) -> None:
        self.option = option
        super().__init__(option.label, text, f"Default: {option.facts.default_help}")
        self.session, self.edits = session, edits
        self.closed = bool(answers.fixed(option))
        self.ticks = option.form.shape is Shape.GPU_LIST
        self.completes = option.form.shape in (Shape.PATH, Shape.PROGRAM)
        self.answers: list[Answer] = []
        self.shown: list[Answer] = []
        self.verdict = Static(classes="verdict")
        self.field.display = self.verdict.display = not self.closed
        self._picked = text  # text that came from the list leaves the list as it is

    def keys(self) -> Sequence[tuple[str, str, str]]:
        keys = [("enter", "accept", "screen.accept")]
        if self.ticks:
            keys.append(("↓ space", "tick", ""))
        if self.completes:
            keys.append(("tab", "complete", "screen.complete"))
        return [*keys, ("esc", "cancel", "screen.close")]

    def body(self) -> Iterable[Widget]:
        return Static(paint.plain(self.option.facts.help), classes="help"), self.field, self.verdict, self.listing

    def on_mount(self) -> None:
        self._offer(answers.fixed(self.option))
        if not self.closed:
            self.held_keys = ("up", "down", "pageup", "pagedown")
            self.background(
                lambda: answers.of(self.session.evaluate(self.edits, with_trials=False).choices, self.option),
                self._offer,
            )

    def _offer(self, offered: list[Answer]) -> None:
        self.answers, self.held_keys = offered, ()
        self._fill(offered)
        texts = [answer.text for answer in offered]
        if not self.ticks and self.field.value in texts:
            self.listing.highlighted = texts.index(self.field.value)

    def _fill(self, shown: list[Answer]) -> None:
        self.shown = shown
        ticked = self._ticked()
        marks = ("[ ] ", "[x] ") if self.ticks else ("", "")
        width = min(self.app.size.width, 100) - 10
        self.listing.set_options(ListEntry(prompt(one, width, marks[one.text in ticked], self.ticks)) for one in shown)
        self.listing.display = bool(shown)

    def _ticked(self) -> dict[str, str]:
        """The entry of each ticked box, as it is spelt: sm_86 and compute_86 tick the same one."""
        boxes = {}
        for word in re.findall(r"[^,;\s]+", self.field.value):
            try:
                boxes[capabilities.dotted(capabilities.parse(word))] = word
            except ValueError:
                boxes[word] = word
        return boxes

    def on_input_changed(self) -> None:
        typed = self.field.value
        self._update_list(typed)
        try:
            value = editing.accept(self.session, self.option, typed)
        except ValueError as reason:
            self.verdict.update(paint.plain(f"✗ {tilde(str(reason))}", "$text-error"))
            return
        if not editing.may_try(self.option, value):
            self.verdict.update("It is run, to see what it is, when you accept it.")
            return
        self.verdict.update("")
        if not self.closed:
            self.background(
                lambda: editing.objections(self.session, self.edits, self.option, value),
                lambda found: self._judge(typed, found),
            )

    def _update_list(self, typed: str) -> None:
        if self.ticks:
            highlighted = self.listing.highlighted if typed == self._picked else None
            self._fill(self.answers)
            self.listing.highlighted = highlighted
        elif typed != self._picked:
            paths = editing.completions(self.session.setup.context, typed) if self.completes else []
            self._fill([Answer(path, path) for path in paths] or self.answers)

    def _judge(self, typed: str, found: list[Finding]) -> None:
        if typed != self.field.value:  # the user has typed on meanwhile
            return
        if not found:
            self.verdict.update(paint.plain("✓ Fits", paint.DONE))
            return
        worst = found[0]
        text = f"{SEVERITY_GLYPHS[worst.severity]} {tilde(worst.message)}"
        self.verdict.update(paint.plain(text, paint.COLOURS[worst.severity]))

    def action_move(self, action: str) -> None:
        super().action_move(action)
        if not self.ticks and self.listing.highlighted is not None:
            self._put(self.shown[self.listing.highlighted].text)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.ticks:
            self.action_tick()
        else:
            self._put(self.shown[event.option_index].text)
            self.action_accept()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "tick" or (self.ticks and self.listing.highlighted is not None)

    def action_tick(self) -> None:
        ticked, box = self._ticked(), self.shown[self.listing.highlighted or 0].text
        if not ticked.pop(box, ""):
            ticked[box] = box
        self._put(",".join(ticked[box] for box in sorted(ticked, key=lambda box: (len(box), box))))

    def action_complete(self) -> None:
        if common := os.path.commonprefix(editing.completions(self.session.setup.context, self.field.value)):  # noqa: RUF071
            self.field.value = common
            self.field.action_end()

    def action_accept(self) -> None:
        try:
            self.finish(editing.accept(self.session, self.option, self.field.value))
        except ValueError:
            self.app.bell()

    def _put(self, text: str) -> None:
        self._picked = self.field.value = text
        self.field.action_end()
