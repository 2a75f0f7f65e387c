"""MPI."""

from collections.abc import Iterator

from wizard.checks.advice import install
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note
from wizard.model.ids import Error, Notice
from wizard.model.traits import Trait
from wizard.options.table import MPI, MPI_HOME


def check(choices: Choices) -> Iterator[Finding]:
    if not choices[MPI]:
        return
    if not choices.mpi and not choices[MPI_HOME]:
        fix = install(choices, "libopenmpi-dev", "openmpi-devel", "openmpi")
        yield error(Error.MPI_MISSING, "MPI is chosen, and none is installed.", fix, MPI, MPI_HOME)
    if not choices.target.has(Trait.MPI_CODE):
        message = f"{choices.target.title} itself does not use MPI. MPI_HOME is set for what you build next."
        yield note(Notice.MPI_UNUSED, message, "Source the env file before you build Horovod or your own ops.", MPI)
