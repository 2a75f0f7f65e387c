"""One rule for every row of a release's tested configuration: compiler, Bazel, CUDA, cuDNN and Python.

Older than tested is a warning. Newer is a warning where there is a reason to expect a failure.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packaging.version import Version

from wizard.model.findings import Finding, warning
from wizard.model.ids import Notice
from wizard.model.option import AnyOption
from wizard.model.target import Span, Target


class Row(NamedTuple):
    name: str  # as people write it
    tested: Sequence[Span]
    digits: int  # how many parts of a version matter
    blamed: tuple[AnyOption, ...]
    if_older: Notice
    if_newer: Notice


def just(version: Version | None) -> list[Span]:
    return [Span(version, version)] if version else []


def compare(target: Target, row: Row, version: Version, fix: str, risk_if_newer: str = "") -> Iterator[Finding]:
    """`risk_if_newer` is a sentence that says why a newer version may fail. With none, newer is fine."""
    if not row.tested or any(_is_within(version, span, row.digits) for span in row.tested):
        return
    tested_with = f"{target.title} was tested with {row.name} {', '.join(map(str, row.tested))}"
    if version < row.tested[-1].newest:
        message = f"{tested_with}, and may not build with the older {version}."
        yield warning(row.if_older, message, fix, *row.blamed)._replace(only_untested=True)
    elif risk_if_newer:
        yield warning(row.if_newer, f"{tested_with}, not {version}. {risk_if_newer}", fix, *row.blamed)


def _is_within(version: Version, span: Span, digits: int) -> bool:
    """A tested version of 9 stands for 9.0 to 9.2."""
    low, high = span.oldest.release[:digits], span.newest.release[:digits]
    padded = (*version.release, 0, 0)
    return low <= padded[: len(low)] and padded[: len(high)] <= high
