"""What a TensorFlow checkout cannot be asked: its tested configuration, and the known defects of its source."""

import os

from packaging.version import Version

from detectors.compilers import Compiler, Family
from detectors.operating_system import macos_version
from wizard.data_files import Table, read_own_json
from wizard.model.alternatives import Accelerator, CudaCompiler
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import warning
from wizard.model.ids import Notice
from wizard.model.target import Fault, Oldest, Span, Tested
from wizard.options.table import ACCELERATOR, COMPILER, CUDA_COMPILER

# These two call cudaGraphDebugDotPrint with no test for the version.
_OLDEST_CUDA = {"2.12": Version("11.3"), "2.13": Version("11.3")}


def known_series() -> list[str]:
    return [name for name in _tested_table() if name != "source"]


def series_of(version: Version | None) -> str:
    return f"{version.major}.{version.minor}" if version else ""


def tested(version: Version | None) -> Tested:
    row = _tested_table().get(series_of(version))
    if not row:
        return Tested()
    spans = [span.split("-") for span in row["python"].split(", ")]
    family, compiler = row["compiler"].split()
    return Tested(
        tuple(Span(Version(span[0]), Version(span[-1])) for span in spans),
        Family(family),
        Version(compiler),
        Version(row["bazel"]),
        Version(row["cuda"]),
        Version(row["cudnn"]),
    )


def oldest(version: Version | None) -> Oldest:
    return Oldest(cuda=_OLDEST_CUDA.get(series_of(version)), capability=35)


def faults(version: Version | None) -> tuple[Fault, ...]:
    """Each comes from the public report that it names."""
    if not version or version.major != 2:
        return ()
    return tuple(fault for first, last, fault in _FAULTS_OF_2 if first <= version.minor <= last)


def _tested_table() -> Table:
    return read_own_json(f"{os.path.dirname(__file__)}/tested.json")


def _gcc_13(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> bool:
    return compiler.is_gcc and compiler.version.major >= 13


def _cuda_on_arm(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> bool:
    return choices.host.arch == "aarch64" and choices[ACCELERATOR] is Accelerator.CUDA


def _nvcc_on_arm(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> bool:
    return choices.host.arch == "aarch64" and cuda is not None and cuda.compiler is CudaCompiler.NVCC


def _early_xcode_14(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> bool:
    return compiler.apple and Version("14") <= compiler.version < Version("14.0.3")


def _xcode_16_3(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> bool:
    return compiler.apple and compiler.version.major >= 17


def on_macos_26(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> bool:
    macos = macos_version(choices.host)
    return macos is not None and macos.major >= 26


# The first and the last minor version that has each.
# fmt: off
_FAULTS_OF_2 = (
    (11, 13, Fault(_gcc_13, warning(
        Notice.SOURCE_FAULT, "Files of this release omit <cstdint>, which gcc 13 and later need.",
        "Use an older compiler, or apply tensorflow/tensorflow pull request 61503.", COMPILER))),
    (19, 19, Fault(_cuda_on_arm, warning(
        Notice.SOURCE_FAULT,
        "A dependency rule of 2.19.0 fails in CUDA builds on Arm (tensorflow/tensorflow report 96427).",
        "Run the build command with --nobuild first, which shows it within minutes, or use another release."))),
    (14, 16, Fault(_nvcc_on_arm, warning(
        Notice.NVCC_ON_ARM,
        "On Arm, nvcc cannot read arm_neon.h, which this release's abseil includes (abseil/abseil-cpp report 1665).",
        "Compile GPU code with clang.", CUDA_COMPILER))),
    (11, 12, Fault(_early_xcode_14, warning(
        Notice.MACOS_SDK,
        "The linker of Xcode 14.0 to 14.2 makes libraries that fail with `malformed trie` "
        "(tensorflow/tensorflow report 58368).",
        "Install Xcode 14.3 or later.", COMPILER))),
    (11, 18, Fault(_xcode_16_3, warning(
        Notice.MACOS_SDK,
        "The zlib of this release does not compile with Xcode 16.3 or later (madler/zlib report 1076).",
        "Select Xcode 16.2 or earlier, or use the system's zlib: --system-libs=zlib.", COMPILER))),
    (16, 19, Fault(on_macos_26, warning(
        Notice.MACOS_SDK,
        "On macOS 26, a tool of Bazel 6.5.0, which this release pins, stops with `missing LC_UUID load command` "
        "(bazelbuild/bazel report 27026).",
        "Build a newer release, or build on macOS 15."))),
)
# fmt: on
