"""Flags that make vendored code compile with a given compiler."""

from collections.abc import Iterable
from typing import NamedTuple

from wizard.checks import linker
from wizard.model.choices import HERMETIC, Choices

LIBRARY_PATH = "library-path="  # the one cure with a value: the folders that the compiler itself needs


class Cure(NamedTuple):
    id: str  # of the finding that reports it, and turns it off
    message: str
    copts: tuple[str, ...] = ()
    linkopts: tuple[str, ...] = ()
    define: str = ""


# For each of XNNPACK's switches: the flags that it compiles with, and an instruction for the assembler.
INSTRUCTION_SETS = {
    "avxvnni": (("-mavxvnni",), "{vex} vpdpbusd %ymm0, %ymm1, %ymm2"),
    "avx512amx": (("-mamx-tile", "-mamx-int8"), "tdpbssd %tmm0, %tmm1, %tmm2"),
    "avx512fp16": (("-mavx512fp16",), "vaddph %zmm0, %zmm1, %zmm2"),
    "avxvnniint8": (("-mavxvnniint8",), "vpdpbssd %ymm0, %ymm1, %ymm2"),
}
_OFFSETOF = "The vendored upb defines a type within offsetof, which this clang rejects unless told not to."
CURES = {
    "offsetof-gnu": Cure("offsetof", _OFFSETOF, copts=("-Wno-gnu-offsetof-extensions",)),
    "offsetof-c23": Cure("offsetof", _OFFSETOF, copts=("-Wno-c23-extensions",)),
    "variadic": Cure(
        "clang-cub",
        "CUB of CUDA 12 declares variadic device functions, which clang before 17 rejects unless told not to.",
        copts=("-Xclang", "-fcuda-allow-variadic-functions"),
    ),
    "unused-cuda-path": Cure(
        "unused-cuda-path",
        "Added -Qunused-arguments. Without it, this clang rejects the CUDA path in C files that do not use it.",
        copts=("-Qunused-arguments",),
    ),
    "undefined-version": Cure(
        "version-script",
        "Added -Wl,--undefined-version. Without it, this lld cannot link the Python extensions of this release.",
        linkopts=("-Wl,--undefined-version",),
    ),
    **{
        f"no-{name}": Cure(
            "instruction-set",
            f"This toolchain cannot assemble {name}, so XNNPACK is built without it.",
            define=f"xnn_enable_{name}=false",
        )
        for name in INSTRUCTION_SETS
    },
}


def foreseen(choices: Choices) -> list[str]:
    """Those that follow from the versions of the tools, with no trial."""
    found = []
    compiler, cuda = choices.compiler, choices.cuda
    if compiler and compiler.family == "clang" and not compiler.apple:
        major = compiler.version.major
        if choices.target.has("old-upb") and major >= 16:
            found.append("offsetof-gnu" if major < 19 else "offsetof-c23")
        if cuda and cuda.compiler == "clang" and cuda.series.major >= 12 and major < 17:
            found.append("variadic")
        if gets_cuda_path(choices) and major >= 17:
            found.append("unused-cuda-path")
    lld = _lld_with_missing_names(choices)
    if lld and (linker.lld_major(choices, lld) or 0) >= 17:
        found.append("undefined-version")
    return found


def wanted(choices: Choices, names: Iterable[str]) -> list[str]:
    """Each once and in a fixed order, without those that cannot help or that the user has turned off."""
    found = {*foreseen(choices), *names}
    if not gets_cuda_path(choices):
        found.discard("unused-cuda-path")
    if not _lld_with_missing_names(choices):
        found.discard("undefined-version")  # GNU ld before 2.40 rejects that flag
    folders = sorted(name for name in found if name.startswith(LIBRARY_PATH) and choices.heeds("compiler-libraries"))
    return [name for name, cure in CURES.items() if name in found and choices.heeds(cure.id)] + folders


def gets_cuda_path(choices: Choices) -> bool:
    """A release's CUDA toolchain passes --cuda-path to a local clang for every file, also under nvcc."""
    compiler = choices.compiler
    local_clang = compiler is not None and compiler is not HERMETIC and compiler.family == "clang"
    return local_clang and choices["accelerator"] == "cuda"


def _lld_with_missing_names(choices: Choices) -> str:
    """The lld that links the build, if the release's version scripts name symbols that do not exist."""
    return linker.lld_in_use(choices) if choices.target.has("python2-exports") else ""


def library_path(names: Iterable[str]) -> list[str]:
    return [folder for name in names if name.startswith(LIBRARY_PATH) for folder in name.partition("=")[2].split(":")]
