"""The resolved value of every option, and the things on the machine that the values stand for."""

from typing import NamedTuple

from packaging.version import Version

from detectors.android import Ndk, Sdk
from detectors.bazel import Bazel
from detectors.compilers import Compiler
from detectors.cuda import Toolkit
from detectors.cuda_libraries import Library
from detectors.mpi import Mpi
from detectors.nvml_header import Header
from detectors.operating_system import macos_version
from detectors.python import Python
from detectors.rocm import Rocm
from detectors.wheels import Wheel
from wizard.inputs.layers import Value
from wizard.model.capabilities import Capability
from wizard.model.findings import Finding
from wizard.model.machine import Machine
from wizard.targets.target import Target

HERMETIC = Compiler("hermetic", "clang", Version("18"), "downloaded by Bazel")


class Cuda(NamedTuple):
    """One way to build for CUDA. What has a version and no path, Bazel downloads."""

    version: str
    toolkit: Toolkit | None = None
    nvml: Header | None = None
    cudnn_version: str = ""
    cudnn: Library | None = None
    capabilities: tuple[Capability, ...] = ()
    compiler: str = ""  # "nvcc" or "clang"

    @property
    def series(self) -> Version:
        return Version(".".join(self.version.split(".")[:2]))


class FailedToolchain(NamedTuple):
    """Tools that have failed a trial. An empty field means that the failure does not depend on it."""

    compiler: str
    cuda_compiler: str = ""
    toolkit: str = ""

    def covers(self, compiler: Compiler, cuda: Cuda | None) -> bool:
        if compiler.path != self.compiler:
            return False
        if not self.toolkit:
            return True
        return bool(cuda and cuda.toolkit and (cuda.compiler, cuda.toolkit.path) == (self.cuda_compiler, self.toolkit))


class Choices:
    """Filled in by `resolve`, and read-only after that."""

    def __init__(self, target: Target, machine: Machine) -> None:
        self.target = target
        self.machine = machine
        self.host = machine.host
        self.values: dict[str, Value] = {}
        self.chosen: dict[str, str] = {}  # what the user chose; a version as they gave it, such as 12
        self.locked: dict[str, str] = {}  # why each of the other options does not apply
        self.findings: list[Finding] = []  # what went wrong on the way
        self.python: Python | None = None
        self.compiler: Compiler | None = None
        self.cuda: Cuda | None = None
        self.nccl: Library | None = None
        self.tensorrt: Library | None = None
        self.rocm: Rocm | None = None
        self.mpi: Mpi | None = None
        self.bazel: Bazel | None = None
        self.wheel: Wheel | None = None
        self.sdk: Sdk | None = None
        self.ndk: Ndk | None = None

    def __getitem__(self, name: str) -> str:
        """Empty for an option that has no value or does not apply."""
        return self.values[name].text if name in self.values else ""

    def on(self, name: str) -> bool:
        return self[name] == "on"

    def heeds(self, id: str) -> bool:
        return id not in self["ignore"].split()

    def facts(self, compiler: Compiler | None = None, cuda: Cuda | None = None) -> dict[str, str]:
        """What a target's conditions can ask about, with a candidate in place of the choice."""
        facts = {name: value.text for name, value in self.values.items()}
        facts |= {"system": self.host.system, "arch": self.host.arch, "cpu": " ".join(self.machine.system.features)}
        if macos := macos_version(self.host):
            facts["macos"] = str(macos)
        if compiler := compiler or self.compiler:
            facts["apple-clang" if compiler.apple else compiler.family] = str(compiler.version)
        return facts | ({"cuda-compiler": cuda.compiler} if cuda else {})
