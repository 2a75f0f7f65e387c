"""Reads and writes the words of an rc file as Bazel does, which is not as a shell does."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

# Flags that take the next word as their value. Any other flag is read as standing alone.
_TAKES_VALUE = re.compile(
    r"(host_|per_file_)?(c|cxx|conly|link)opt|(host_|repo_|test_)?(action_)?env|\w+_(filters|path|root|top|base)"
    r"|(disk|remote)_cache|config|define|compilation_mode|jobs|host_jvm_args"
)
LONG_FORMS = {"-c": "--compilation_mode", "-j": "--jobs"}
_PIECE = re.compile(
    r"""(?P<space>[ \t\r]+)|(?P<comment>\#.*)|(?P<plain>(?:[^ \t\r"'\#\\]|\\.?)+)"""
    r"""|"(?P<double>(?:[^"\\]|\\.?)*)(?P<end>"?)|'(?P<single>(?:[^'\\]|\\.?)*)(?P<stop>'?)"""
)


class Line(NamedTuple):
    command: str  # "build", "import", ...; empty for a comment or a blank line
    config: str
    words: tuple[str, ...]
    file: str
    number: int
    text: str  # as it stands in the file, continuations included
    unclosed: bool = False  # a quote runs to the end of the line, which Bazel lets pass

    @property
    def section(self) -> str:
        return f"{self.command}:{self.config}" if self.config else self.command

    @property
    def place(self) -> str:
        return f"{self.file}:{self.number}"


@lru_cache(maxsize=16)
def parse(text: str, file: str = "") -> tuple[Line, ...]:
    if not text:
        return ()
    lines = []
    number = 1
    for raw in _with_continuations(text.removesuffix("\n")):
        words, unclosed = split(raw.replace("\\\n", ""))
        command, _, config = words[0].partition(":") if words else ("", "", "")
        lines.append(Line(command, config, tuple(words[1:]), file, number, raw, unclosed))
        number += raw.count("\n") + 1
    return tuple(lines)


def _with_continuations(text: str) -> list[str]:
    """A line that ends in a backslash goes on in the next."""
    return re.split(r"(?<!\\)\n", text) if "\\\n" in text else text.split("\n")


def split(text: str) -> tuple[list[str], bool]:
    """The words of one line, and whether a quote was left open."""
    text = text.strip(" \t\r\f\v")
    if not text or text[0] == "#":
        return [], False
    if not ('"' in text or "'" in text or "\\" in text or "#" in text or "\t" in text or "\r" in text):
        return list(filter(None, text.split(" "))), False
    words = [""]
    unclosed = False
    for piece in _PIECE.finditer(text):
        if piece["space"]:
            words.append("")
        elif not piece["comment"]:
            content = piece["plain"] or piece["double"] or piece["single"] or ""
            words[-1] += re.sub(r"\\(.?)", r"\1", content) if "\\" in content else content
            unclosed = "" in (piece["end"], piece["stop"])
    return list(filter(None, words)), unclosed


def comment(line: Line) -> list[str]:
    """The one at the end of a line, if it has one."""
    return [piece["comment"] for piece in _PIECE.finditer(line.text) if piece["comment"]]


def flags(words: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Each flag as its name and value. A word that is no flag has an empty name."""
    index = 0
    while index < len(words):
        word = LONG_FORMS.get(words[index], words[index])
        index += 1
        name, equals, value = word[2:].partition("=")
        if not word.startswith("--") or not name:
            yield "", word
        elif equals:
            yield name, value
        elif index < len(words) and _TAKES_VALUE.fullmatch(name):
            yield name, words[index]
            index += 1
        else:
            yield name, None


def quote(value: str) -> str:
    if "\n" in value or "\r" in value:
        raise ValueError("no rc file can carry a line break")
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def word(value: str) -> str:
    """Quoted only where it has to be."""
    return value if re.fullmatch(r"[\w@%+=:,./-]+", value) else quote(value)


def flag(name: str, value: str | None) -> str:
    if not name:
        return word(value or "")
    return word(f"--{name}") + ("" if value is None else f"={word(value)}")
