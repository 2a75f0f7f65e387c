"""MPI implementations."""

import os
import re
from enum import Enum
from functools import partial
from typing import NamedTuple

from detectors import places
from detectors.host import Host, below, capture, first, macros, parent, read
from detectors.scan import GIVEN, FoundVia, How, Scan, Unusable, not_a, survey


class Flavour(Enum):
    OPEN_MPI = "Open MPI"
    INTEL = "Intel MPI"
    MVAPICH = "MVAPICH"
    MPICH = "MPICH"
    UNKNOWN = "MPI"


# Derivatives define MPICH's macro too, so they come first.
_VERSION_MACROS = {
    Flavour.INTEL: "I_MPI_VERSION",
    Flavour.MVAPICH: "MVAPICH2?_VERSION",
    Flavour.MPICH: "MPICH2?_VERSION",
}


class Mpi(NamedTuple):
    path: str
    flavour: Flavour
    version: str  # as mpi.h spells it, such as 4.1a1
    how: How
    include: str
    library: str
    on_loader_path: bool

    @property
    def label(self) -> str:
        return f"{self.flavour.value} {self.version}".strip()

    def __str__(self) -> str:
        return self.label


def find(host: Host) -> Scan[Mpi]:
    bases, names = ("~", "~/opt", "/opt", "/usr/local"), ("openmpi", "mpi", "mvapich")
    standard = [f"{base}/{name}*" for base in bases for name in names]
    standard += ["/opt/intel/oneapi/mpi/*", "~/.local", "/usr/local"]

    candidates = places.variables(host, "MPI_HOME", "MPI_ROOT", "I_MPI_ROOT", "MPICH_DIR", "EBROOTOPENMPI")
    candidates += places.of_programs(host, "mpicc", lambda mpicc: parent(mpicc, 2))
    candidates += places.at(FoundVia.DISTRIBUTION, _distribution_homes(host))
    candidates += places.known(host, FoundVia.STANDARD_PLACE, *standard)
    candidates += places.conda(host)
    candidates += places.modules(host, "*mpi*", "*MPI*")
    return survey(candidates, partial(inspect, host))


def inspect(host: Host, path: str, how: How = GIVEN) -> Mpi | Unusable:
    if not os.path.isdir(path):
        return not_a("folder", path)
    home = os.path.realpath(path)
    header = first([home], "include/mpi.h", "intel64/include/mpi.h")
    folders = below(home, "lib", "lib64", "lib32", "lib/release", "intel64/lib/release")

    # Debian has no single home for MPI. Its mpicc knows where the parts are.
    if not header and (mpicc := first([home], "bin/mpicc")):
        run = host.run(mpicc, "-show")  # unresolved: Open MPI's wrapper goes by its name
        if not run.ok:
            return Unusable(path, f"has an mpicc that {run.problem}", broken=True)
        header = first(re.findall(r"(?:^|\s)-I(\S+)", run.output), "mpi.h")
        folders = re.findall(r"(?:^|\s)-L(\S+)", run.output) + folders
        for other in _distribution_homes(host):
            if os.path.realpath(f"{other}/include/mpi.h") == os.path.realpath(header):
                return inspect(host, other, how)
    if not header:
        return Unusable(path, "holds no MPI: mpi.h is not there")

    flavour, version = _identify(read(header))
    library = first(folders, "libmpi.so", "libmpich.so", "libmpi.dylib")
    if not library and flavour is not Flavour.OPEN_MPI:  # Debian keeps MPICH's library beside its home
        library = first([parent(home)], "libmpich.so")
    if not library:
        return Unusable(path, "has mpi.h and no libmpi.so", broken=True)
    return Mpi(home, flavour, version, how, os.path.realpath(parent(header)), library, host.on_loader_path(library))


def _distribution_homes(host: Host) -> list[str]:
    folders = (f"/usr/lib/{host.triplet}", "/usr/lib64")
    return host.places(*(f"{folder}/{name}" for folder in folders for name in ("openmpi", "mpich")))


def _identify(header: str) -> tuple[Flavour, str]:
    if version := macros(header, "OMPI_MAJOR_VERSION", "OMPI_MINOR_VERSION", "OMPI_RELEASE_VERSION"):
        return Flavour.OPEN_MPI, version
    for flavour, macro in _VERSION_MACROS.items():
        if version := capture(rf'define\s+{macro}\s+"([\w.]+)', header):
            return flavour, version
    return Flavour.UNKNOWN, ""
