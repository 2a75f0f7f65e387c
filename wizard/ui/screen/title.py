"""The line at the top of the screen."""

from rich.cells import set_cell_size
from textual.content import Content

from wizard.model.findings import Severity
from wizard.model.target import Target
from wizard.pipeline import Report
from wizard.ui.screen import paint
from wizard.wording import counted


def title(target: Target, report: Report | None, doing: str, width: int) -> Content:
    found = [finding.severity for finding in report.findings] if report else []
    state = [paint.plain(f"{doing}…", paint.FAINT)] if doing else []
    for severity in (Severity.ERROR, Severity.WARNING):
        if count := found.count(severity):
            state.append(paint.plain(counted(count, str(severity)), f"bold {paint.COLOURS[severity]}"))
    right = Content("  ").join(state or [paint.plain("✓ ready", "bold $text-success")])
    left = paint.plain("configure-wizard  ", "bold $text-accent") + paint.plain(f"{target.title}  ", "bold")
    room = max(width - left.cell_length - right.cell_length, 0)
    where = set_cell_size(paint.shorten(target.root or "built in: no checkout", room - 1), room)
    return left + paint.plain(where, paint.FAINT if target.root else "bold $text-warning") + right
