"""Install commands that suit how things were installed, with a way that needs no root."""

import shlex
from collections.abc import Iterable, Sequence

from detectors.cuda import Toolkit
from detectors.cuda_components import Component
from detectors.places import Packaging
from detectors.system import Packager
from wizard.model.choices import Choices


def install(choices: Choices, apt: str, dnf: str = "", conda: str = "") -> str:
    """The package has the same name everywhere, unless others are given."""
    without_root = f"or without root: conda install -c conda-forge {conda or apt}"
    if choices.system.packager is Packager.APT:
        return f"sudo apt install {apt}, {without_root}"
    if choices.system.packager is Packager.DNF:
        return f"sudo dnf install {dnf or apt}, {without_root}"
    return f"install {apt} with the system's package manager, {without_root}"


def install_cuda_parts(choices: Choices, toolkit: Toolkit, parts: Sequence[Component]) -> str:
    """In the way in which the rest of the toolkit was installed."""
    version, packaging = toolkit.version, toolkit.layout.packaging
    conda = f"{_words(part.package for part in parts)} cuda-version={version}"
    if packaging is Packaging.CONDA:
        return f"conda install -p {shlex.quote(toolkit.path)} -c conda-forge {conda}"
    if packaging is Packaging.WHEELS and all(part.wheel for part in parts):
        suffix = "-cu12" if version.major == 12 else ""
        return f"pip install {_words(part.wheel + suffix for part in parts)}"
    if packaging is Packaging.DISTRIBUTION:
        return install(choices, "nvidia-cuda-toolkit nvidia-cuda-dev libcupti-dev libnvidia-ml-dev", conda=conda)
    suffix = f"-{version.major}-{version.minor}"
    apt = _words(part.package + suffix for part in parts)
    dnf = _words((part.rpm or part.package.replace("-dev", "-devel")) + suffix for part in parts)
    return install(choices, apt, dnf, conda)


def _words(packages: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(packages))
