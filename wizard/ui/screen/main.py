"""The main screen: its layout, and what each key does."""

import gc
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import OptionList, Static

from wizard.errors import Refusal
from wizard.inputs import preset_files
from wizard.inputs.layers import Layer
from wizard.model.findings import Finding
from wizard.model.machine import Machine
from wizard.model.option import NO_VALUE, AnyOption, Origin, Value
from wizard.options.table import ACCELERATOR, IGNORE
from wizard.pipeline import Report, Session
from wizard.ui import editing, panels
from wizard.ui.saving import save_preset
from wizard.ui.screen import lookups, paint
from wizard.ui.screen.base import Responsive, wizard_of
from wizard.ui.screen.choices import FOLD, ChoiceList
from wizard.ui.screen.dialogs import ConfirmQuit, Help, Picker, Prompt
from wizard.ui.screen.editor import Editor
from wizard.ui.screen.panel import Candidates, PanelView
from wizard.ui.screen.review import Review, Sequel
from wizard.ui.screen.title import title

_KEYS = (
    ("enter", "edit", "edit"),
    ("f", "fix", "fix"),
    ("/", "search", "search"),
    ("p", "presets", "presets"),
    ("s", "save", "save"),
    ("w", "write", "write"),
    ("?", "help", "help"),
    ("q", "quit", "leave"),
)
_MORE_KEYS = {"d": "reset", "u": "undo", "n": "next", "i": "ignore", "r": "detect", "a": "fold", "t": "app.toggle_dark"}


class Main(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, action) for key, _, action in _KEYS),
        *(Binding(key, action) for key, action in _MORE_KEYS.items()),
        *(Binding(str(number), f"panel({number})") for number in range(1, 6)),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.edits: list[Layer] = []
        self.sequel: Sequel | None = None
        self.report: Report | None = None
        self.doing = "detecting"
        self.panels = [PanelView(number) for number in range(1, 6)]
        self.choices = ChoiceList()
        self.title_bar, self.details = Static(id="title"), Static()
        self._round = self._shown_round = 0
        self._waiting: list[Callable[[], None]] = []

    @property
    def wizard(self) -> Responsive[object]:
        return wizard_of(self)

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield Horizontal(*self.panels, id="panels")
        yield Horizontal(self.choices, VerticalScroll(self.details, id="details"), id="body")
        yield paint.KeyBar((key, label, f"screen.{action}") for key, label, action in _KEYS)

    def on_mount(self) -> None:
        self.set_focus(self.choices)
        self.choices.draw()
        for view, topic in zip(self.panels, panels.TOPICS, strict=True):
            view.show(panels.Panel(topic))
        self.call_after_refresh(self._detect)  # the first frame comes first

    def on_resize(self) -> None:
        self._show_title()

    def _detect(self) -> None:
        gc.freeze()  # what starting made stays, so no collection need walk it
        gc.enable()
        self._evaluate()
        for topic in panels.TOPICS:
            self.wizard.background(partial(_wait_for, self.session.machine, topic), self._show_panels)

    def _evaluate(self) -> None:
        """First without the trials, which take a second, and then with them."""
        self._round += 1
        round, session, edits = self._round, self.session, list(self.edits)

        def arrived(report: Report, final: bool) -> None:
            if round == self._round:
                self.doing = "" if final else "trial compiles"
                self._show(report)
                if not final:
                    self.wizard.background(lambda: session.evaluate(edits), lambda full: arrived(full, True))

        def refused() -> None:
            if round == self._round and self.report and self.edits:
                self.action_undo()
            elif round == self._round:
                self._give_up()

        self.wizard.background(
            lambda: session.evaluate(edits, with_trials=False),
            lambda quick: arrived(quick, session.setup.quick),
            refused,
        )

    def _give_up(self) -> None:
        self.doing = "a file cannot be used: correct it, and press r"
        self._waiting.clear()
        self._show_title()

    def _show(self, report: Report) -> None:
        untouched = not self.report and self.choices.current_key == ACCELERATOR.name and self.is_current
        self.report, self._shown_round = report, self._round
        self.choices.show(report)
        if untouched and report.errors:
            self._go_to_finding(report.errors[:1], 0)
        self._show_panels()
        self._show_title()
        self.on_option_list_option_highlighted()
        while self._waiting and self._shown_round == self._round:
            self._waiting.pop(0)()

    def _when_current(self, action: Callable[[], None]) -> None:
        """For keys that act on findings, which may be on their way."""
        if self.report and self._shown_round == self._round:
            action()
        else:
            self._waiting.append(action)

    def _show_panels(self, _: object = None) -> None:
        for view, panel in zip(self.panels, panels.of(self.session.machine, self.report), strict=True):
            view.show(panel)

    def _show_title(self) -> None:
        self.title_bar.update(title(self.session.target, self.report, self.doing, self.size.width - 2), layout=False)

    def on_option_list_option_highlighted(self) -> None:
        self.details.update(self.choices.details())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_edit()

    def apply(self, layer: Layer) -> None:
        self.edits.append(layer)
        self._evaluate()

    def _set(self, option: AnyOption, value: Value | None) -> None:
        """None is what a cancelled dialog gives."""
        if value is not None:
            self.apply(editing.edit({option: value}))

    def _applies(self, option: AnyOption) -> bool:
        target, needs = self.session.target, option.facts.needs
        if needs and not target.has(needs):
            self.wizard.tell(f"{target.title} has no use for {option.label}.", "warning")
            return False
        return True

    def action_edit(self) -> None:
        row = self.choices.current_row
        if self.choices.current_key == FOLD:
            self.action_fold()
        elif row and self._applies(row.option):
            # While a report is on its way, the row still shows the value of before the last edit.
            text = row.value.text if self._shown_round == self._round else ""
            asked = self.session.request(self.edits).values.get(row.option, NO_VALUE)
            editor = Editor(self.session, list(self.edits), row.option, text or asked.text)
            self.app.push_screen(editor, partial(self._set, row.option))

    def action_panel(self, number: int) -> None:
        topic = panels.TOPICS[number - 1]

        def use(path: str | None) -> None:
            if path and self._applies(topic.option):
                self._set(topic.option, Value(path, path, Origin.EDIT))
                self.choices.go_to(topic.option.name)

        self.app.push_screen(Candidates(self.session, list(self.edits), topic), use)

    def action_reset(self) -> None:
        row = self.choices.current_row
        if row and row.option in self.session.request(self.edits).values:
            self._set(row.option, NO_VALUE)

    def action_undo(self) -> None:
        del self.edits[-1:]
        self._evaluate()

    def action_fold(self) -> None:
        self.choices.unfolded, self.choices.revealed = not self.choices.unfolded, set()
        self.choices.draw()

    def action_detect(self) -> None:
        def restart(session: Session) -> None:
            self.session, self.doing = session, "detecting"
            self._show_panels()
            self._show_title()
            self._detect()

        self._round += 1
        self.wizard.background(self.session.again, restart, self._give_up)

    def action_next(self) -> None:
        def go() -> None:
            findings = self.report.findings if self.report else []
            serious = [finding for finding in findings if finding.is_problem]
            self._go_to_finding(serious or findings, (self.choices.highlighted or 0) + 1)

        self._when_current(go)

    def _go_to_finding(self, findings: list[Finding], start: int) -> None:
        keys = [option.id or "" for option in self.choices.options]
        for key in keys[start:] + keys[:start]:
            if any(finding in findings for finding in self.choices.findings_at(key)):
                self.choices.go_to(key)
                return

    def action_fix(self) -> None:
        def fix() -> None:
            here = self.choices.findings_at(self.choices.current_key)
            if found := next((finding for finding in here if finding.change), None):
                self.apply(editing.edit(found.change))
            elif others := [finding for finding in (self.report.findings if self.report else []) if finding.change]:
                self._go_to_finding(others, 0)
                self.wizard.tell("Another value fixes this row. Press f again to use it.")
            else:
                self.wizard.tell("There is no automatic fix. Do what the finding says, then press r.")

        self._when_current(fix)

    def action_ignore(self) -> None:
        def ignore() -> None:
            here, row = self.choices.findings_at(self.choices.current_key), self.choices.current_row
            if self.report and here:
                ignored = tuple(sorted({*self.report.choices.ignored, here[0].id}, key=str))
                self._set(IGNORE, IGNORE.value(ignored, Origin.EDIT))
                self.wizard.tell(f"Ignoring {here[0].id}. Press u to undo.")
            elif row and row.workarounds:
                self.wizard.tell("There is nothing to ignore here. The build needs what was fixed for you.")

        self._when_current(ignore)

    def action_search(self) -> None:
        picker = Picker(
            "Search", "A name, flag, variable or word", lambda text: lookups.options(self.choices.rows.values(), text)
        )
        self.app.push_screen(picker, lambda name: self.choices.go_to(name) if name else None)

    def action_presets(self) -> None:
        context = self.session.setup.context

        def load(name: str | None) -> None:
            try:
                if name:
                    self.apply(preset_files.load(name, context))
            except Refusal as refusal:
                self.wizard.tell(str(refusal), "error")

        self.app.push_screen(
            Picker("Load a preset", "A name, or the path of a file", lambda text: lookups.preset_names(text, context)),
            load,
        )

    def action_save(self) -> None:
        def save(name: str | None) -> None:
            session, edits = self.session, list(self.edits)
            if name:
                self.wizard.background(lambda: save_preset(session, name, edits), self.wizard.tell)

        text = "A name, or the path of a .toml file. It holds the choices that you made, and not what was detected."
        self.app.push_screen(Prompt("Save a preset", text), save)

    def action_write(self) -> None:
        def go_on(sequel: Sequel | None) -> None:
            self.sequel = sequel

        def review() -> None:
            dialog = Review(self.session, list(self.edits), go_on)
            self.app.push_screen(dialog, lambda result: self.app.exit(result) if result else None)

        # A fix that was asked for before this has to be in what is written.
        if self._waiting:
            self._when_current(review)
        else:
            review()

    def action_help(self) -> None:
        self.app.push_screen(Help("Keys"))

    def action_leave(self) -> None:
        def answered(answer: str | None) -> None:
            if answer == "quit":
                self.app.exit()
            elif answer == "write":
                self.action_write()

        if self.edits:
            self.app.push_screen(ConfirmQuit("Quit?"), answered)
        else:
            self.app.exit()


def _wait_for(machine: Machine, topic: panels.Topic) -> None:
    for detector in topic.detectors:
        machine.scan(detector)
