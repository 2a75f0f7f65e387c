"""Reads variable assignments from a shell file without running it, and writes them."""

import re
from typing import NamedTuple

from wizard.errors import Refusal

_QUOTED = r"""'(?P<single>[^']*)'|"(?P<double>(?:[^"\\]|\\.)*)\""""
_ASSIGNMENT = (
    r"[ \t]*(?:export[ \t]+|declare -x[ \t]+)?(?P<name>[A-Za-z_][A-Za-z0-9_]*)[ \t]*="
    rf"""(?P<value>(?:{_QUOTED}|\\.|[^\n'"\\#]|(?<![ \t])#)*)(?:#[^\n]*)?(?:\n|\Z)"""
)
_PIECE = rf"""{_QUOTED}|(?P<plain>(?:\\.|[^'"\\])+)"""


class ShellLine(NamedTuple):
    name: str  # empty for a comment or a blank line
    raw: str  # the value, as it is written
    text: str  # the whole line
    place: str

    def value(self) -> str:
        """Spaces outside quotes are kept, as in the env files of Docker and of packagers."""
        parts = []
        # A value that is only spaces is one space: stock configure's way to say "no opt flags".
        written = self.raw.strip(" \t").removesuffix(";") or self.raw[:1].strip(";")
        for piece in re.finditer(_PIECE, written, re.S):
            content = piece["double"] or piece["plain"] or ""
            bare = re.sub(r"(?s)\\.", "", content)
            if re.search(r"`|\$[\w({]", bare):
                raise Refusal(
                    f"{self.place}: {self.name} needs a shell, and this file is never run. Write the value out."
                )
            if piece["plain"] and re.search(r"[ \t;](export |[A-Z][A-Z0-9_]+=)", bare):
                raise Refusal(
                    f"{self.place}: this looks like two assignments. Put each on its own line, or quote the value."
                )
            escapes = r"(?s)\\(?:\n|(.))" if piece["plain"] else r'\\(?:\n|([$`"\\]))'
            parts.append(piece["single"] or re.sub(escapes, lambda match: match[1] or "", content))
        return "".join(parts)


def parse(text: str, file: str) -> list[ShellLine]:
    entries = []
    position, number = 0, 1
    while position < len(text):
        place = f"{file}:{number}"
        match = re.compile(_ASSIGNMENT, re.S).match(text, position)
        end = match.end() if match else text.find("\n", position) + 1 or len(text)
        line = text[position:end].removesuffix("\n")
        if match:
            entries.append(ShellLine(match["name"], match["value"], line, place))
        elif not line.strip() or line.lstrip().startswith("#"):
            entries.append(ShellLine("", "", line, place))
        else:
            cause = "a quote is not closed" if re.match(r"\s*(export\s+)?\w+\s*=", line) else "this is not NAME=value"
            raise Refusal(f"{place}: {cause}. The file is read, never run, so it can hold assignments only.")
        number += line.count("\n") + 1
        position = end
    return entries


def assignment(name: str, value: str) -> str:
    return f"export {name}='" + value.replace("'", "'\\''") + "'"
