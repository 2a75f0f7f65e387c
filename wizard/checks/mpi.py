"""MPI."""

from collections.abc import Iterator

from wizard.checks.advice import install
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note


def check(choices: Choices) -> Iterator[Finding]:
    if not choices.on("mpi"):
        return
    if not choices.mpi and not choices["mpi-home"]:
        fix = install(choices, "libopenmpi-dev", "openmpi-devel", "openmpi")
        yield error("mpi-missing", "MPI is chosen, and none is installed.", fix, "mpi", "mpi-home")
    if not choices.target.has("mpi-code"):
        message = f"{choices.target.title} itself does not use MPI. MPI_HOME is set for what you build next."
        yield note("mpi-unused", message, "Source the env file before you build Horovod or your own ops.", "mpi")
