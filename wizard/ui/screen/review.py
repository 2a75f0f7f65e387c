"""The files as a diff against what is on disk, before they are written."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from wizard.errors import Refusal
from wizard.inputs.layers import Layer
from wizard.model.ids import Notice
from wizard.model.plan import Plan
from wizard.output import write
from wizard.pipeline import Report, Session
from wizard.ui import diff
from wizard.ui.screen import paint
from wizard.ui.screen.dialogs import Dialog

_STYLES = {"+": "$text-success", "-": "$text-error", "@": paint.FAINT}


class Sequel(Enum):
    """The command to run after writing."""

    VERIFY = "verify"
    BUILD = "build"


class Review(Dialog[tuple[Session, Report]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "write"),
        Binding("v", "write('verify')"),
        Binding("b", "write('build')"),
        Binding("q", "close"),
    ]

    def __init__(self, session: Session, edits: Sequence[Layer], go_on: Callable[[Sequel | None], None]) -> None:
        super().__init__("Write")
        self.go_on = go_on
        self.session, self.edits = session, edits
        self.text = Static("Waiting for detection and the trial compiles…")
        self.result: tuple[Session, Report] | None = None
        self.confirmed = False

    def keys(self) -> list[tuple[str, str, str]]:
        writing = [("enter", "write and exit", "screen.write")]
        if self.session.target.root:
            writing += [("v", "and verify", "screen.write('verify')"), ("b", "and build", "screen.write('build')")]
        return [*writing, ("↑↓", "scroll", ""), ("esc", "back", "screen.close")]

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(self.text)

    def on_mount(self) -> None:
        self.background(self._prepare, self._show)

    def _prepare(self) -> tuple[tuple[Session, Report] | None, Content]:
        try:
            session = Session(self.session.setup, self.session.machine)  # the files may have been edited meanwhile
            report = session.evaluate(self.edits)
            write.check(report.plan)
        except Refusal as refusal:
            return None, paint.plain(f"✗ {refusal}", "$text-error")
        blocked = session.blocks(report)
        lines: list[Content | str] = []
        if blocked:
            lines.append(paint.plain("Errors block writing. Go back to fix or ignore them.", "bold"))
        for finding in report.findings:
            if finding.is_problem or finding.id is Notice.CHOICE_REPLACED:
                lines += paint.finding(finding)
        if lines:
            lines.append("")
        lines += _changes(report.plan)
        return None if blocked else (session, report), paint.stack(lines)

    def _show(self, prepared: tuple[tuple[Session, Report] | None, Content]) -> None:
        self.result, content = prepared
        self.text.update(content)
        if not self.result:
            self.query_one(paint.KeyBar).show(self.keys()[-2:])
        elif self.confirmed and self.is_current:
            self.finish(self.result)

    def action_write(self, sequel: str = "") -> None:
        if sequel and not self.session.target.root:
            return
        self.go_on(Sequel(sequel) if sequel else None)
        self.confirmed = True
        if self.result:
            self.finish(self.result)


def _changes(plan: Plan) -> Iterator[Content | str]:
    def heading(path: str, state: str) -> Content:
        return paint.plain(os.path.relpath(path, plan.output), "bold") + paint.plain(f"  {state}", paint.FAINT)

    for path, text in plan.files.items():
        changes = diff.changes(path, text)
        if not os.path.exists(path):
            yield heading(path, "new")
        else:
            yield heading(path, "changed" if changes else "unchanged")
        for line in changes[1:]:
            shown = "  ⋮" if line[0] == "@" else line
            yield paint.plain(shown, _STYLES.get(line[0], ""))
        yield ""
    for link, target in plan.links.items():
        if target:
            yield heading(link, f"link to {target}")
        elif os.path.islink(link):
            yield heading(link, "removed")
    for folder, links in plan.folders.items():
        yield heading(folder, f"{len(links)} links")
