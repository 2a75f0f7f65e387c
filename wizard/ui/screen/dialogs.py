"""The frame of every dialog, and the simple ones."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static
from textual.widgets.option_list import Option

from wizard.ui.screen import paint
from wizard.ui.screen.base import wizard_of
from wizard.ui.screen.listing import Listing
from wizard.ui.screen.paint import Key

T = TypeVar("T")
Result = TypeVar("Result")
CLOSE = ("esc", "close", "screen.close")


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading
        self.held_keys: tuple[str, ...] = ()  # these wait for a list that is still being made

    def background(self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """The result is dropped if the dialog has been closed meanwhile."""
        app = wizard_of(self)

        def if_still_open(result: Result) -> None:
            if self in app.screen_stack:
                then(result)

        app.background(work, if_still_open)

    def body(self) -> Iterable[Widget]:
        return ()

    def keys(self) -> Sequence[Key]:
        return (CLOSE,)

    def compose(self) -> ComposeResult:
        frame = Vertical(*self.body(), paint.KeyBar(self.keys()), classes="frame")
        frame.border_title = paint.plain(self.heading)
        yield frame

    def on_mount(self) -> None:
        self.set_focus(next(iter(self.focus_chain), None))

    def action_close(self) -> None:
        self.finish(None)

    def finish(self, result: T | None) -> None:
        """A double click asks for this twice, and the second time would close the screen below."""
        if self.is_active:
            self.dismiss(result)


class _Field(Input):
    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(event.text.strip("\r\n").splitlines())  # the field would take the first line only

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """The dialog gets a say on space, which may tick a box."""
        return key != "space" and super().check_consume_key(key, character)


class Listed(Dialog[T]):
    """A text field above a list. The arrow keys move in the list while the field keeps the focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"move('{action}')", priority=True)
        for key, action in (
            ("up", "cursor_up"),
            ("down", "cursor_down"),
            ("pageup", "page_up"),
            ("pagedown", "page_down"),
        )
    ]

    def __init__(self, heading: str, text: str = "", placeholder: str = "") -> None:
        super().__init__(heading)
        self.field = _Field(text, placeholder, compact=True)
        self.field.cursor_blink = False
        self.listing = Listing()
        self.listing.can_focus = False

    def action_move(self, action: str) -> None:
        getattr(self.listing, f"action_{action}")()


class Picker(Listed[str]):
    """Narrows a list as the user types."""

    def keys(self) -> Sequence[Key]:
        return (("enter", "choose", "screen.choose"), ("↑↓", "move", ""), CLOSE)

    def __init__(self, heading: str, placeholder: str, matches: Callable[[str], list[tuple[str, Content]]]) -> None:
        super().__init__(heading, placeholder=placeholder)
        self.matches = matches

    def body(self) -> Iterable[Widget]:
        return self.field, self.listing

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        options = [Option(prompt, key) for key, prompt in self.matches(self.field.value.strip())]
        self.listing.set_options(options or [Option("Nothing matches.", disabled=True)])
        self.listing.action_first()

    def on_input_submitted(self) -> None:
        self.action_choose()

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if (option := self.listing.highlighted_option) and option.id:
            self.finish(option.id)


class Prompt(Dialog[str]):
    def keys(self) -> Sequence[Key]:
        return (("enter", "save", "screen.submit"), CLOSE)

    def __init__(self, heading: str, text: str) -> None:
        super().__init__(heading)
        self.text = text
        self.field = _Field(compact=True)
        self.field.cursor_blink = False

    def body(self) -> Iterable[Widget]:
        return Static(paint.plain(self.text), classes="help"), self.field

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self.finish(self.field.value.strip() or None)


class ConfirmQuit(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss('quit')"),
        Binding("w", "dismiss('write')"),
        Binding("n", "close"),
    ]

    def keys(self) -> Sequence[Key]:
        return (
            ("y", "quit", "screen.dismiss('quit')"),
            ("w", "write first", "screen.dismiss('write')"),
            ("n", "go back", "screen.close"),
        )

    def body(self) -> Iterable[Widget]:
        yield Static("Your edits have not been written.")


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,enter", "close")]
    _KEYS: ClassVar = {
        "↑ ↓ j k": "Move between rows. Tab goes to the details, to scroll them",
        "enter": "Edit the row",
        "d  u": "Reset the row to its default; undo the last edit",
        "n": "Go to the next finding",
        "f  i": "Apply the fix of the row's finding; ignore that finding",
        "1 to 5": "Open a panel: all candidates, and the places searched",
        "r": "Detect again, after you have installed something",
        "/  a": "Search all options; unfold the advanced ones",
        "p  s": "Load a preset; save your choices as one",
        "w": "Show the files as a diff. Enter there writes them",
        "t  q": "Switch between dark and light; quit",
    }

    def body(self) -> Iterable[Widget]:
        keys = [paint.plain(f"{key:9}", "bold $text-accent") + paint.plain(text) for key, text in self._KEYS.items()]
        legend = [
            "Panels   ✓ found  ! incomplete  – absent  ✗ failed  … searching",
            "Rows     ✗ error: blocks writing  ! warning  · note  ✓ fixed for you",
            "Origins  Later wins: default, detected, env, saved, preset, flag, edit",
        ]
        yield VerticalScroll(Static(paint.stack([*keys, "", *legend])))
