"""Every rule, by topic.

A topic's `check` looks at the finished choices. Its `fit` looks at one candidate: `resolve` ranks by it, and the
panels say with it why a candidate does not fit.
"""

from collections.abc import Iterator

from wizard.checks import (
    advice,
    bazel,
    compilers,
    cuda,
    gpus,
    host,
    libraries,
    mpi,
    project,
    python,
    rocm,
    system,
    tools,
)
from wizard.model.choices import Choices
from wizard.model.findings import Finding

__all__ = ["advice", "bazel", "check", "compilers", "cuda", "gpus", "libraries", "python", "rocm", "system", "tools"]


def check(choices: Choices) -> Iterator[Finding]:
    yield from choices.findings
    for topic in (project, python, compilers, cuda, gpus, libraries, rocm, mpi, bazel, tools, host, system):
        yield from topic.check(choices)
