"""Colour and line breaks on a terminal, and text that is safe to print."""

import os
import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple, TextIO

from wizard import secrets
from wizard.model.findings import Severity


class Look(Enum):
    """The values are the terminal's codes."""

    PLAIN = ""
    ERROR = "31"
    WARNING = "33"
    NOTE = "36"
    GOOD = "32"
    STRONG = "1"
    FAINT = "2"


SEVERITY_LOOKS = {Severity.ERROR: Look.ERROR, Severity.WARNING: Look.WARNING, Severity.NOTE: Look.NOTE}
SEVERITY_GLYPHS = {Severity.ERROR: "✗", Severity.WARNING: "!", Severity.NOTE: "·"}


class Style(NamedTuple):
    coloured: bool = False
    width: int = 0  # of the terminal, if it is one

    @classmethod
    def of(cls, stream: TextIO, env: Mapping[str, str]) -> "Style":
        if not stream.isatty():
            return cls()
        coloured = not env.get("NO_COLOR") and env.get("TERM") != "dumb"
        return cls(coloured, os.get_terminal_size(stream.fileno()).columns)

    def flow(self, text: str, taken: int) -> str:
        """Breaks prose at spaces, on a terminal only. `taken` is the width of what stands before it."""
        if not self.width or taken + len(text) <= self.width:
            return printable(text)
        import textwrap

        lines = textwrap.wrap(
            printable(text),
            self.width,
            initial_indent=" " * taken,
            subsequent_indent="    ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        return "\n".join(lines)[taken:]

    def __call__(self, look: Look, text: str) -> str:
        text = printable(text)
        if not self.coloured or look is Look.PLAIN:
            return text
        return f"\x1b[{look.value}m{text}\x1b[0m"


def printable(text: str) -> str:
    """Paths and tool output must not steer the terminal, and no secret may be shown."""
    text = secrets.hide(text)
    if text.isprintable():
        return text
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def tilde(text: str) -> str:
    home = os.environ.get("HOME", "").rstrip("/")
    return re.sub(rf"(?<![\w/.-]){re.escape(home)}/", "~/", text) if home else text
