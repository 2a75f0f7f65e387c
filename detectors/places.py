"""Install prefixes that any kind of software may live in."""

import os
import re
from collections.abc import Callable, Iterable
from enum import Enum

from detectors.host import Host, below, parent, read
from detectors.scan import FoundVia, How, Place

_CONDA_ROOTS = ("~/miniconda3", "~/anaconda3", "~/miniforge3", "~/mambaforge", "~/micromamba", "/opt/conda")
_PATH_IN_A_MODULE_FILE = r"""[\s"'{](/[^\s"'$:(){}]+)"""


class Packaging(Enum):
    """Who has laid out the files of a CUDA or a ROCm."""

    VENDOR = "vendor"
    CONDA = "conda"
    DISTRIBUTION = "distribution"
    HPC_SDK = "hpc-sdk"
    WHEELS = "wheels"


def packaging(host: Host, root: str) -> Packaging:
    if is_conda(root):
        return Packaging.CONDA
    if root == f"{host.root}/usr":
        return Packaging.DISTRIBUTION
    return Packaging.VENDOR


def at(via: FoundVia, paths: Iterable[str]) -> list[Place]:
    return [Place(path, How(via)) for path in paths]


def known(host: Host, via: FoundVia, *patterns: str) -> list[Place]:
    """Those of some well-known places that exist."""
    return at(via, host.places(*patterns))


def variables(host: Host, *wanted: str) -> list[Place]:
    """The absolute paths that some variables hold."""
    found = []
    for name in wanted:
        value = host.env.get(name, "")
        if value.startswith("/"):
            found.append(Place(os.path.normpath(value), How(FoundVia.VARIABLE, name)))
    return found


def of_programs(host: Host, name: str, prefix_of: Callable[[str], str]) -> list[Place]:
    """The prefixes that the programs of one name on PATH belong to."""
    how = How(FoundVia.PROGRAM_ON_PATH, f"{name} on PATH")
    return [Place(prefix_of(path), how) for path in host.programs(name)]


def on_path(host: Host, program: str) -> Place:
    via = FoundVia.SYSTEM if host.is_system(program) else FoundVia.PATH
    return Place(program, How(via))


def conda(host: Host) -> list[Place]:
    """Every conda environment, the active one first."""
    active = [place.path for place in variables(host, "CONDA_PREFIX")]
    roots = host.places(*_CONDA_ROOTS) + host.folders("MAMBA_ROOT_PREFIX")
    others = list(roots)
    for root in roots:
        others += below(root, "envs/*")
    for file in host.places("~/.conda/environments.txt"):
        others += read(file).splitlines()
    return at(FoundVia.ACTIVE_CONDA, active) + at(FoundVia.CONDA, filter(is_conda, others))


def is_conda(prefix: str) -> bool:
    return os.path.isdir(f"{prefix}/conda-meta")


def modules(host: Host, *patterns: str) -> list[Place]:
    """Prefixes that environment modules name, loaded or not. Module files are read, never run."""
    found = []
    for folder in host.folders("MODULEPATH"):
        for file in below(folder, *(f"{pattern}/*" for pattern in patterns)):
            name = os.path.relpath(file, folder).removesuffix(".lua")
            how = How(FoundVia.MODULE, f"module {name}", name)
            for path in re.findall(_PATH_IN_A_MODULE_FILE, read(file)):
                found.append(Place(path.rstrip("/").removesuffix("/bin"), how))
    return found


def wheels(host: Host, *patterns: str) -> list[Place]:
    """Folders in the site-packages of the Pythons in use, where NVIDIA's wheels would be."""
    prefixes = host.folders("VIRTUAL_ENV") + host.folders("CONDA_PREFIX")
    prefixes += [parent(path, 2) for path in host.programs("python3")]
    prefixes += host.places("~/.local", "/usr/local")
    found = []
    for prefix in dict.fromkeys(prefixes):
        for site_packages in below(prefix, "lib/python3.*/*-packages"):
            found += below(site_packages, *patterns)
    return at(FoundVia.WHEELS, found)
