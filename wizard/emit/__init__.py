"""Turns choices into rc lines, links and small files, as data."""

from collections.abc import Sequence

from wizard.emit import bazel, compiler, cuda, features, mpi, python, rocm, runtime
from wizard.emit.sheet import Sheet
from wizard.model.choices import Choices


def emit(choices: Choices, cures: Sequence[str], output: str) -> Sheet:
    sheet = Sheet(choices, cures, output)
    for topic in (python, cuda, rocm, compiler, mpi, runtime, features, bazel):
        topic.emit(sheet, choices)
    return sheet
