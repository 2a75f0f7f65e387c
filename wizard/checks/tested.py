"""One rule for every row of a release's tested configuration: compiler, Bazel, CUDA, cuDNN and Python.

Older than tested is a warning. Newer is a warning where there is a reason to expect a failure.
"""

from collections.abc import Iterator
from typing import NamedTuple

from packaging.version import Version

from wizard.model.findings import Finding, warning
from wizard.targets.target import Target


class Row(NamedTuple):
    name: str  # as people write it
    tested: str  # one version, or ranges such as "2.7, 3.5-3.7"
    digits: int  # how many parts of a version matter
    too_old: str  # the id of each finding
    too_new: str
    blamed: tuple[str, ...]


def compare(target: Target, row: Row, version: Version, fix: str, risk_if_newer: str = "") -> Iterator[Finding]:
    """`risk_if_newer` is a sentence that says why a newer version may fail. With none, newer is fine."""
    if not row.tested:
        return
    spans = [span.split("-") for span in row.tested.split(", ")]
    if any(_is_within(version, span[0], span[-1], row.digits) for span in spans):
        return
    tested_with = f"{target.title} was tested with {row.name} {row.tested}"
    if version < Version(spans[-1][-1]):
        message = f"{tested_with}, and may not build with the older {version}."
        yield warning(row.too_old, message, fix, *row.blamed)._replace(only_untested=True)
    elif risk_if_newer:
        yield warning(row.too_new, f"{tested_with}, not {version}. {risk_if_newer}", fix, *row.blamed)


def _is_within(version: Version, oldest: str, newest: str, digits: int) -> bool:
    """A tested version of 9 stands for 9.0 to 9.2."""
    low, high = Version(oldest).release[:digits], Version(newest).release[:digits]
    padded = (*version.release, 0, 0)
    return low <= padded[: len(low)] and padded[: len(high)] <= high
