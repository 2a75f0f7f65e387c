"""The resolved value of every option, and the things on the machine that the values stand for."""

from functools import cache
from typing import NamedTuple, TypeVar, cast, overload

from packaging.version import Version

from detectors.android import Ndk, Sdk
from detectors.bazel import Bazel
from detectors.compilers import Compiler, Family
from detectors.cuda import Toolkit
from detectors.cuda_libraries import Library
from detectors.mpi import Mpi
from detectors.nvml_header import Header
from detectors.python import Python
from detectors.rocm import Rocm
from detectors.scan import FoundVia, How
from detectors.wheels import Wheel
from wizard.model.alternatives import CudaCompiler
from wizard.model.capabilities import Capability
from wizard.model.findings import Finding
from wizard.model.ids import Id, WorkaroundId
from wizard.model.machine import Machine
from wizard.model.option import NO_VALUE, AnyOption, NeverNone, Option, Value
from wizard.model.target import Target

T = TypeVar("T")

DOWNLOADED_CLANG = Compiler("hermetic", Family.CLANG, Version("18"), How(FoundVia.DOWNLOADED))


class Cuda(NamedTuple):
    """One way to build for CUDA. What has a version and no path, Bazel downloads."""

    version: Version
    toolkit: Toolkit | None = None
    nvml: Header | None = None
    cudnn_version: Version | None = None
    cudnn: Library | None = None
    capabilities: tuple[Capability, ...] = ()
    compiler: CudaCompiler | None = None

    @property
    def series(self) -> Version:
        """12.8 for 12.8.1."""
        return _series(self.version.release[:2])

    @property
    def by_clang(self) -> bool:
        return self.compiler is CudaCompiler.CLANG


@cache
def _series(numbers: tuple[int, ...]) -> Version:
    return Version(".".join(map(str, numbers)))


class FailedToolchain(NamedTuple):
    """Tools that have failed a trial. With no toolkit, the compiler fails whatever it is paired with."""

    compiler: str
    cuda_compiler: CudaCompiler | None = None
    toolkit: str = ""

    def covers(self, compiler: Compiler, cuda: Cuda | None) -> bool:
        if compiler.path != self.compiler:
            return False
        if not self.toolkit:
            return True
        if not cuda or not cuda.toolkit:
            return False
        return cuda.compiler is self.cuda_compiler and cuda.toolkit.path == self.toolkit


class Choices:
    """Filled in by `resolve`, and read-only after that."""

    def __init__(self, target: Target, machine: Machine) -> None:
        self.target = target
        self.machine = machine
        self.host = machine.host
        self.system = machine.system
        self.values: dict[AnyOption, Value] = {}  # of the options that apply
        self.chosen: dict[AnyOption, Value] = {}  # what the user chose; a version as they gave it, such as 12
        self.resting: dict[AnyOption, Value] = {}  # choices that do not apply now, kept for when they do
        self.locked: dict[AnyOption, str] = {}  # why each of the other options does not apply
        self.ignored: frozenset[Id] = frozenset()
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

    @overload
    def __getitem__(self, option: NeverNone[T]) -> T: ...

    @overload
    def __getitem__(self, option: Option[T]) -> T | None: ...

    def __getitem__(self, option: Option[T]) -> T | None:
        """None for an option that has no value or does not apply."""
        content = option.content_in(self.values)
        if content is None and isinstance(option, NeverNone):
            return cast("T", option.otherwise)
        return content

    def value(self, option: AnyOption) -> Value:
        return self.values.get(option, NO_VALUE)

    def text(self, option: AnyOption) -> str:
        """For files and messages."""
        return self.value(option).text

    def applies(self, option: AnyOption) -> bool:
        return option in self.values

    def allows(self, workaround: WorkaroundId) -> bool:
        return workaround not in self.ignored

    @property
    def local_compiler(self) -> Compiler | None:
        return self.compiler if self.compiler and self.compiler.is_local else None

    @property
    def toolkit(self) -> Toolkit | None:
        return self.cuda.toolkit if self.cuda else None

    @property
    def cudnn(self) -> Library | None:
        return self.cuda.cudnn if self.cuda else None
