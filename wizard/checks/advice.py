"""Install commands that suit how things were installed, with a way that needs no root."""

import shlex
from collections.abc import Iterable

from detectors.cuda import components
from wizard.model.choices import Choices, Cuda


def install(choices: Choices, apt: str, dnf: str = "", conda: str = "") -> str:
    """The package has the same name everywhere, unless others are given."""
    packager = choices.machine.system.packager
    rootless = f"conda install -c conda-forge {conda or apt}"
    if not packager:
        return f"install {apt} with the system's package manager, or without root: {rootless}"
    return f"sudo {packager} install {(dnf or apt) if packager == 'dnf' else apt}, or without root: {rootless}"


def cuda_packages(choices: Choices, cuda: Cuda | None, names: Iterable[str]) -> str:
    if not cuda or not cuda.toolkit:
        return ""
    needs = [components()[name] for name in names]
    toolkit, series = cuda.toolkit, cuda.series

    def packages(key: str, suffix: str = "") -> str:
        return " ".join(dict.fromkeys(need.get(key, need["system"]) + suffix for need in needs))

    conda = f"{packages('conda')} cuda-version={series}"
    if toolkit.kind == "conda":
        return f"conda install -p {shlex.quote(toolkit.path)} -c conda-forge {conda}"
    if toolkit.kind == "wheels" and all("pip" in need for need in needs):
        return "pip install " + packages("pip", "-cu12" * (series.major == 12))
    if toolkit.kind == "distribution":
        return install(choices, "nvidia-cuda-toolkit nvidia-cuda-dev libcupti-dev libnvidia-ml-dev", conda=conda)
    suffix = f"-{series.major}-{series.minor}"
    return install(choices, packages("system", suffix), packages("dnf", suffix).replace("-dev-", "-devel-"), conda)
