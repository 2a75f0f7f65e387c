"""Finds the cause of a failed build in its log, a piece at a time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO, NamedTuple

from wizard.errors import Refusal
from wizard.model.catalog import catalog
from wizard.model.ids import Id

_PIECE = 1 << 20
_LINE_LIMIT = 2000  # on either side of a match: a command line can be megabytes long
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[A-Za-z]")
_ERROR = re.compile(r"ERROR|FAILED|fatal\b|[Ee]rror(:| +:| while| in fail)")
_NOISE = (b"In file included from", b"INFO: From", b"DEBUG:")
# A warning of a compiler, of Bazel or of TensorFlow itself, or the source line that one quotes.
_WARNING = re.compile(rb": (?:warning|note): |WARNING: Download|\bW \S+:\d+\] |^ *\d* \| ")
_SUCCESS, _FAILURE = "Build completed successfully", "Build did NOT complete"


class Cause(NamedTuple):
    id: Id
    meaning: str
    fix: str
    line: str
    configuration: bool


class Diagnosis(NamedTuple):
    causes: list[Cause]
    first_error: str


class _Signature(NamedTuple):
    id: Id
    pattern: re.Pattern[str]
    text: str  # what every match holds, which is much faster to look for


def diagnose(log: BinaryIO) -> Diagnosis:
    signatures = [
        _Signature(id, re.compile(pattern), literal(pattern))
        for id, entry in catalog().items()
        for pattern in entry.log
    ]
    anchors = _anchors(["ERROR", "fatal", "Build ", *(signature.text for signature in signatures)])
    found: dict[Id, str] = {}
    first_error, failed = "", False
    for piece in _pieces(log):
        lines = _lines_with(piece, anchors)
        together = "\n".join(lines)
        possible = [signature for signature in signatures if signature.text in together]
        for line in lines:
            failed = failed or _FAILURE in line
            if _SUCCESS in line and not failed:  # nothing so far did any harm
                found, first_error = {}, ""
            elif not first_error and _ERROR.search(line):
                first_error = line
            for id, pattern, text in possible:
                if text in line and pattern.search(line):
                    found.setdefault(id, line)
                    break
    return Diagnosis(_causes(found), first_error[:400])


def _causes(found: Mapping[Id, str]) -> list[Cause]:
    """Without those that only echo another."""
    causes = []
    for id, line in found.items():
        entry = catalog()[id]
        if entry.unless.isdisjoint(found.keys() - {id}):
            causes.append(Cause(id, entry.meaning, entry.fix, line[:400], not entry.not_configuration))
    return causes


def literal(pattern: str) -> str:
    """The longest text that every match holds."""
    while (flatter := re.sub(r"(?<!\\)\((?:\\.|[^()\\])*\)", ".", pattern)) != pattern:
        pattern = flatter
    pattern = re.sub(r"\[[^]]*\]|\\[a-zA-Z]", ".", pattern)
    runs = re.split(r"(?:\\?.)(?:[*?]|\{[\d,]+\})|(?<!\\)[.+^$]", pattern)
    return max((run.replace("\\", "") for run in runs), key=len)


def _anchors(texts: Iterable[str]) -> list[bytes]:
    """Each is one search through the whole log, so words that many signatures share stand for them."""
    shared = (
        "rror",
        "not ",
        "No ",
        "ndefined",
        "nsupported",
        "Killed",
        "failed",
        "missing ",
        "nvalid ",
        "nrecognized ",
        "unable to ",
        "ally exclusive",
        "ERROR",
        " signal",
        " Bazel",
        " memory",
    )
    return list({next((word for word in shared if word in text), text).encode(): None for text in texts})


def _pieces(log: BinaryIO) -> Iterator[bytes]:
    """Whole lines, each once: a warning in a header comes again for every file that includes it."""
    while piece := log.read(_PIECE) + log.readline(_PIECE):
        if piece.startswith((b"\x1f\x8b", b"\xff\xfe")):
            raise Refusal(
                "The log is compressed or UTF-16. Pipe it in as plain text: zcat LOG | configure-wizard explain -"
            )
        lines = dict.fromkeys((_COLOUR.sub(b"", piece) if b"\x1b" in piece else piece).split(b"\n"))
        yield b"\n".join([line for line in lines if not line.startswith(_NOISE)])


def _lines_with(piece: bytes, anchors: Iterable[bytes]) -> list[str]:
    spans = set()
    for anchor in anchors:
        at = piece.find(anchor)
        while at >= 0:
            if piece.endswith(b"-We", 0, at):  # -Werror stands in every compiler's command line
                at = piece.find(anchor, at + 1)
                continue
            start = max(at - _LINE_LIMIT, 0)
            end = piece.find(b"\n", at, at + _LINE_LIMIT)
            end = end if end >= 0 else at + _LINE_LIMIT
            spans.add((piece.rfind(b"\n", start, at) + 1 or start, end))
            next_line = piece.find(b"\n", end)  # one look at each line, however long it is
            at = piece.find(anchor, next_line) if next_line >= 0 else -1
    lines = (piece[start:end] for start, end in sorted(spans))
    return [line.decode(errors="replace").strip() for line in lines if not _WARNING.search(line)]
