"""An app that never waits, and that loses no key."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.notifications import SeverityLevel

from wizard.errors import Refusal
from wizard.ui.style import printable, tilde

T = TypeVar("T")
Result = TypeVar("Result")
_WAYS_OUT = ("escape", "ctrl+c", "ctrl+q")


class Responsive(App[T]):
    def __init__(self) -> None:
        super().__init__()
        self._typed: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()
        self._working = 0
        self._escaping = False  # a way out has been typed, so no key before it may be held

    @property
    def busy(self) -> bool:
        return self._working > 0

    def background(
        self, work: Callable[[], Result], then: Callable[[Result], object], refused: Callable[[], object] | None = None
    ) -> None:
        """In a daemon thread and not a worker, which Textual would wait for on exit even if a probe hangs."""

        def finish(result: Result) -> None:
            self._working -= 1
            then(result)

        def fail(error: Exception) -> None:
            self._working -= 1
            if not isinstance(error, Refusal):
                raise error
            self.tell(str(error), "error")
            if refused:
                refused()

        def run() -> None:
            try:
                report_back = partial(finish, work())
            except Exception as error:
                report_back = partial(fail, error)
            with contextlib.suppress(RuntimeError):  # the app has closed
                self.call_later(report_back)

        self._working += 1
        threading.Thread(target=run, daemon=True).start()

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        self.notify(printable(tilde(message)), severity=severity, markup=False, timeout=8 if severity == "error" else 3)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._working += 1
            self._escaping |= getattr(event, "key", "") in _WAYS_OUT
            self._typed.put_nowait(event)
        else:
            await super().on_event(event)

    def on_mount(self) -> None:
        self.run_worker(self._hand_out_keys())

    async def _hand_out_keys(self) -> None:
        """One at a time. Otherwise keys typed ahead go to the old screen while the first still opens a new one."""
        while True:
            event = await self._typed.get()
            key = getattr(event, "key", "")
            while key in getattr(self.screen, "held_keys", ()) and not self._escaping:
                await asyncio.sleep(0.01)
            await super().on_event(event)
            self._escaping &= key not in _WAYS_OUT
            for _ in range(2):  # the key's own way up, and that of the message which it causes
                for node in (self.focused or self.screen).ancestors_with_self:
                    handled = asyncio.Event()
                    if node.call_later(handled.set):
                        with contextlib.suppress(asyncio.TimeoutError):
                            await asyncio.wait_for(handled.wait(), 0.5)
            self._working -= 1


def wizard_of(node: DOMNode) -> Responsive[object]:
    """The app that a screen or widget belongs to."""
    assert isinstance(node.app, Responsive)
    return node.app
