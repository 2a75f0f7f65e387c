"""Pieces of styled text. Nothing that comes from a path or a tool is ever read as markup."""

from collections.abc import Iterable

from textual.content import Content
from textual.widgets import Static

from wizard.model.findings import Finding, Severity
from wizard.model.option import AUTO
from wizard.model.workaround import Workaround
from wizard.ui.style import SEVERITY_GLYPHS, printable, tilde

FAINT = "$foreground 65%"
COLOURS = {Severity.ERROR: "$text-error", Severity.WARNING: "$text-warning", Severity.NOTE: "$text-primary"}
DONE = "$text-success"
_TELLS_NOTHING = ("bin", "include", "lib", "lib64", "targets", "x86_64-linux", "x86_64-linux-gnu", "versions")


def plain(text: str, style: str = "") -> Content:
    return Content.assemble((printable(text), style))


def stack(parts: Iterable[Content | str]) -> Content:
    return Content("\n").join(plain(part) if isinstance(part, str) else part for part in parts)


def shorten(text: str, width: int) -> str:
    """A path loses the folders that every install has, and then its start."""
    text = tilde(text)
    if len(text) <= width:
        return text
    if not text.startswith(("/", "~/")):
        name = text.partition(", /")[0].partition(", ~")[0]
        return name if len(name) <= width else name[: max(width - 1, 0)] + "…"
    *folders, last = text.split("/")
    tail = ""
    while folders and folders[-1] in _TELLS_NOTHING:
        folders.pop()
        tail = "/…"
    for start in range(len(folders)):
        kept = "/".join(folders[start:])
        short = f"…/{kept}{tail}/{last}" if start else f"{kept}{tail}/{last}"
        if len(short) <= width:
            return short
    telling = f"…/{folders[-1]}/…" if tail and folders else f"…/{last}"
    return telling if len(telling) <= width else "…" + last[-max(width - 1, 1) :]


def finding(found: Finding, keys: bool = False) -> list[Content]:
    """The keys come before the advice, which can be longer than a small screen."""
    lines = [plain(f"{SEVERITY_GLYPHS[found.severity]} {tilde(found.message)}", COLOURS[found.severity])]
    if found.change and keys:
        values = ", ".join(
            f"{option.label} {shorten(value.text or AUTO, 24)}" for option, value in found.change.items()
        )
        lines.append(plain("f ", "bold $text-accent") + plain(f"use {values}", "bold"))
    if keys:
        lines.append(plain("i ", "bold $text-accent") + plain(f"ignore {found.id}", FAINT))
    if found.has_advice:
        lines.append(plain("Fix: ", "bold") + plain(found.fix))
    return lines


def workaround(done: Workaround) -> Content:
    return plain("✓ Fixed for you: ", f"bold {DONE}") + plain(tilde(done.message))


Key = tuple[str, str, str]  # the key, its label, and the action of a click on it


class KeyBar(Static):
    def __init__(self, keys: Iterable[Key]) -> None:
        super().__init__()
        self.auto_links = False
        self.show(keys)

    def show(self, keys: Iterable[Key]) -> None:
        parts = ((f"[b $text-accent]{key}[/] {label}", action) for key, label, action in keys)
        self.update("  ".join(f"[@click={action}]{text}[/]" if action else text for text, action in parts))
