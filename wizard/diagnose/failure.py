"""Finds the first failure in a build log, its phase, and what the failing tool itself said."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import BinaryIO, NamedTuple

_LONGEST_LINE = 1 << 16
_LINES_IN_A_BLOCK = 2000  # warnings may come before a compiler's first error
_SHOWN = 600


class Phase(Enum):
    DOWNLOAD = "download"
    LOADING = "loading"  # options, repository rules and build files
    COMPILE = "compile"
    LINK = "link"
    TOOL = "tool"  # a program that the build ran
    UNKNOWN = "unknown"


class Failure(NamedTuple):
    phase: Phase
    own_words: str


_ACTION = re.compile(r": (?:(?P<compile>Compiling|C\+\+ compilation)|(?P<link>Linking)|[A-Z]\w+ )[^\n]* failed")
_DOWNLOAD = re.compile(
    r"Error in download|Error accessing registry|"
    r"Error downloading|Download from \S+ failed|fetching repositories is disabled|fetch.* disabled"
)
_DIAGNOSTIC = re.compile(
    r"(?:\berror|\bfatal|^Error in \w+|^\w*Error|^\w+ fatal *):|undefined reference|error while loading"
    r"|: (?:command )?not found|No such file|Killed|Illegal instruction|Segmentation fault"
)
_NOT_A_DIAGNOSTIC = re.compile(r"^\s*\d*\s+\| |: (?:warning|note): |^(?:INFO|WARNING|DEBUG):|^\s*\(cd |^\s+\w+=.* \\$")


def first_failure(log: BinaryIO) -> Failure:
    """It reads a line at a time, so a log of any size will do."""
    lines = _lines(log)
    last = earlier_diagnostic = ""
    for line in lines:
        if line.startswith("ERROR: "):
            return _in_block(line, lines)
        last = line.strip() or last
        if not earlier_diagnostic and "rror" in line and _is_diagnostic(line):
            earlier_diagnostic = line.strip()
    return Failure(Phase.UNKNOWN, (earlier_diagnostic or last)[:_SHOWN])


def _in_block(heading: str, rest: Iterator[str]) -> Failure:
    """Bazel's own line says what failed. The tool's output follows it."""
    own_words = ""
    for _, line in zip(range(_LINES_IN_A_BLOCK), rest, strict=False):
        if line.startswith(("ERROR: ", "FAILED: ", "Target //")):
            break
        if _is_diagnostic(line):
            own_words = line.strip()
            if own_words.endswith(("failed", ":")):  # as in "Repository command failed", with the reason below it
                own_words = f"{own_words} {next(rest, '').strip()}".strip()
            break
    own_words = own_words or heading.strip()
    return Failure(_phase(heading, own_words), own_words[:_SHOWN])


def _phase(heading: str, own_words: str) -> Phase:
    if _DOWNLOAD.search(heading) or _DOWNLOAD.search(own_words):
        return Phase.DOWNLOAD
    action = _ACTION.search(heading[: _SHOWN * 2])
    if not action or "Analysis of target" in heading:
        return Phase.LOADING
    if action["compile"]:
        return Phase.COMPILE
    return Phase.LINK if action["link"] else Phase.TOOL


def _is_diagnostic(line: str) -> bool:
    return bool(_DIAGNOSTIC.search(line)) and not _NOT_A_DIAGNOSTIC.search(line)


def _lines(log: BinaryIO) -> Iterator[str]:
    while line := log.readline(_LONGEST_LINE):
        yield line.decode(errors="replace").rstrip("\n")
