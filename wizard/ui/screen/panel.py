"""A panel: small at the top of the screen, and opened."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from wizard.inputs.layers import Layer
from wizard.pipeline import Session
from wizard.ui import answers, panels
from wizard.ui.screen import paint
from wizard.ui.screen.dialogs import CLOSE, Dialog
from wizard.ui.screen.editor import prompt
from wizard.ui.screen.listing import Listing
from wizard.ui.style import tilde
from wizard.wording import counted


class PanelView(Static):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number
        self._shown: panels.Panel | None = None

    def show(self, panel: panels.Panel) -> None:
        if panel != self._shown:
            self._shown = panel
            self.set_classes(panel.state.name.lower())
            self.border_title = paint.plain(f"{self.number} {panel.state.value} {panel.topic.title}")
            self.update(paint.stack([panel.lines[0], paint.plain(panel.lines[1], paint.FAINT)]), layout=False)

    async def on_click(self) -> None:
        await self.run_action(f"screen.panel({self.number})")


class Candidates(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "close")]

    def __init__(self, session: Session, edits: list[Layer], topic: panels.Topic) -> None:
        super().__init__(topic.title)
        self.session, self.edits, self.topic = session, edits, topic
        self.purpose = Static("Searching…", classes="help")
        self.listing = Listing()
        self.more = Static()
        self.held_keys = ("up", "down", "pageup", "pagedown", "enter")

    def keys(self) -> list[tuple[str, str, str]]:
        return [("enter", "use it", ""), ("tab", "scroll the places", ""), CLOSE]

    def body(self) -> Iterable[Widget]:
        return self.purpose, self.listing, VerticalScroll(self.more, classes="more")

    def on_mount(self) -> None:
        width = min(self.app.size.width, 100) - 10
        self.background(lambda: self._gather(width), self._show)

    def _gather(self, width: int) -> tuple[str, list[Option], int, Content]:
        machine, detector = self.session.machine, self.topic.detector
        choices = self.session.evaluate(self.edits, with_trials=False).choices
        found = answers.candidates(choices, detector)
        used = [one.text == choices.text(self.topic.option) for one in found]
        options = [
            Option(prompt(one, width, "● " if mark else "  "), one.text) for one, mark in zip(found, used, strict=True)
        ]
        searched = machine.scan(detector).searched
        more: list[Content | str] = [
            *(tilde(fact) for fact in panels.facts(machine, self.topic)),
            paint.plain(f"Looked in {counted(len(searched), 'place')}", "bold"),
            *(paint.plain(f"  {paint.shorten(place, width)}", paint.FAINT) for place in searched),
        ]
        purpose = tilde(panels.purpose(choices, self.topic))
        return purpose, options, used.index(True) if any(used) else 0, paint.stack(more)

    def _show(self, gathered: tuple[str, list[Option], int, Content]) -> None:
        purpose, options, used, more = gathered
        self.purpose.update(paint.plain(purpose))
        self.listing.set_options(options or [Option("None was found.", disabled=True)])
        self.listing.highlighted = used if options else None
        self.more.update(more)
        self.set_focus(self.listing)
        self.held_keys = ()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_id)
