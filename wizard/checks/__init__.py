"""Every rule, by topic.

A topic's `check` looks at the finished choices. Its `fit` looks at one candidate: `resolve` ranks by it, and the
panels say with it why a candidate does not fit. To add a rule, yield a finding from one of the two, with a new id
from `model/ids.py` and the options to blame.
"""

from collections.abc import Iterator

from wizard.checks import bazel, compilers, cuda, gpus, host, libraries, mpi, project, python, rocm, system, tools
from wizard.model.choices import Choices
from wizard.model.findings import Finding


def check_all(choices: Choices) -> Iterator[Finding]:
    yield from choices.findings
    for topic in (project, python, compilers, cuda, gpus, libraries, rocm, mpi, bazel, tools, host, system):
        yield from topic.check(choices)
