"""The generated part of an rc file, between two marker comments."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wizard.bazelrc.syntax import Line
from wizard.errors import Refusal
from wizard.textfile import checksum

BEGIN = "# >>> configure-wizard"
END = "# <<< configure-wizard"
_WIDTH = len(checksum(""))
_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>")
_START_OVER = "Or delete the generated lines with both markers, and `configure-wizard apply` writes them again."


class OwnLines(NamedTuple):
    """The user's own lines, on either side of the block."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class Parts(NamedTuple):
    outside: OwnLines
    inside: list[Line]
    edited: set[Line]  # those inside that are not the wizard's
    removed: frozenset[str] = frozenset()  # the checksums of generated lines that are gone or changed


def render(lines: Sequence[str], own: OwnLines) -> str:
    """The checksum has a part for each line, so that an edit can be told from what it stands among."""
    head = f"{BEGIN}: generated. Lines of your own go after the end marker."
    tail = f"{END}: checksum {''.join(map(checksum, lines))}"
    return "\n".join([*own.before, head, *lines, tail, *own.after, ""])


def separate(lines: Sequence[Line]) -> Parts | None:
    """None for a file with no block. One whose markers cannot be understood is refused."""
    _refuse_conflict(lines)
    begins = [index for index, line in enumerate(lines) if line.text.lstrip().startswith(BEGIN)]
    ends = [index for index, line in enumerate(lines) if line.text.lstrip().startswith(END)]
    if not begins and not ends:
        return None
    _refuse_damaged([lines[index] for index in begins], [lines[index] for index in ends])
    begin, end = begins[0], ends[0]

    sums = _checksums_in(lines[end])
    inside = [(line, checksum(line.text.strip())) for line in lines[begin + 1 : end] if line.text.strip()]
    return Parts(
        OwnLines(tuple(line.text for line in lines[:begin]), tuple(line.text for line in lines[end + 1 :])),
        inside=[line for line, _ in inside],
        edited={line for line, found in inside if found not in sums},
        removed=frozenset(sums - {found for _, found in inside}),
    )


def _refuse_conflict(lines: Sequence[Line]) -> None:
    for line in lines:
        if line.text.startswith(_CONFLICT_MARKERS):
            raise Refusal(f"{line.place}: a merge conflict is not resolved. Keep one side, and delete the three marks.")


def _refuse_damaged(begins: Sequence[Line], ends: Sequence[Line]) -> None:
    if len(begins) > 1 or len(ends) > 1:
        second = begins[1] if len(begins) > 1 else ends[1]
        raise Refusal(f"{second.place}: the wizard's marker is here a second time. Delete one of the two blocks.")
    if not ends:
        problem = f"{begins[0].place}: the block that starts here has no end marker ({END})"
    elif not begins:
        problem = f"{ends[0].place}: the block that ends here has no start marker ({BEGIN})"
    elif ends[0].number < begins[0].number:
        problem = f"{ends[0].place}: the end marker comes before the start marker"
    else:
        return
    raise Refusal(f"{problem}, so your lines cannot be told from generated ones. Repair the markers. {_START_OVER}")


def _checksums_in(marker: Line) -> set[str]:
    digits = marker.text.split()[-1]
    if not re.fullmatch(rf"(?:[0-9a-f]{{{_WIDTH}}})+", digits):
        raise Refusal(
            f"{marker.place}: the end marker has lost its checksum. If an editor has wrapped the line, join it again. "
            f"{_START_OVER}"
        )
    return {digits[start : start + _WIDTH] for start in range(0, len(digits), _WIDTH)}
