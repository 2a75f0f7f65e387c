"""The host compiler, alone and paired with CUDA."""

from collections.abc import Iterator

from packaging.version import Version

from detectors.compilers import Compiler, Family
from wizard.checks import cpu, gpus, linker, tested
from wizard.checks.advice import install
from wizard.model import nvidia
from wizard.model.alternatives import Accelerator, CudaCompiler
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding, error, note, warning
from wizard.model.ids import Error, Notice
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, COMPILER, CUDA_COMPILER, CUDA_PATH, CUDA_VERSION

_OLDEST_FOR_CXX17 = {Family.GCC: 7, Family.CLANG: 5}
_OLDEST_CLANG_IN_THE_RULES = 14
_PAIR = (COMPILER, CUDA_COMPILER, CUDA_PATH, CUDA_VERSION)
_USE_NVCC_OR_OTHER_CLANG = "Let nvcc compile GPU code, or choose a clang that fits."


def check(choices: Choices) -> Iterator[Finding]:
    yield from cpu.check(choices)
    compiler, target = choices.compiler, choices.target
    if not compiler:
        if not choices[COMPILER]:
            yield _none_installed(choices)
        return
    yield from fit(choices, compiler, choices.cuda)
    yield from _against_tested(choices, compiler)
    if compiler.is_gcc and target.has(Trait.PREFERS_CLANG):
        message = f"{target.title} is tested with clang, and parts of it may not compile with gcc."
        yield note(Notice.COMPILER_UNTESTED, message, "If a source file fails, try clang.", COMPILER)


def fit(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> Iterator[Finding]:
    target = choices.target
    if reason := _why_unsuitable(choices, compiler):
        yield error(Error.COMPILER_UNSUITABLE, f"{target.title} {reason}.", "Choose another compiler.", COMPILER)
    for fault in target.faults:
        if fault.applies(choices, compiler, cuda):
            yield fault.finding
    if not cuda:
        return
    if cuda.compiler is CudaCompiler.NVCC:
        yield from _under_nvcc(choices, compiler, cuda)
    else:
        yield from _for_gpu_code(choices, compiler, cuda)
        yield from _has_lld(choices, compiler, cuda)
    yield from _in_the_rules_table(target, compiler)
    yield from gpus.clang_fit(cuda, compiler)


def _none_installed(choices: Choices) -> Finding:
    """No error: it changes the files no more than a missing Bazel does, as Bazel then looks for gcc itself."""
    if choices.target.has(Trait.PREFERS_CLANG):
        fix = install(choices, "clang")
    else:
        fix = install(choices, "g++", "gcc-c++", "gxx")
    return warning(Notice.NO_COMPILER, "No C++ compiler is installed.", fix, COMPILER)


def _against_tested(choices: Choices, compiler: Compiler) -> Iterator[Finding]:
    """Not part of `fit`: candidates come in order of their distance from the tested compiler already."""
    target = choices.target
    version = target.tested.compiler
    if not version or not compiler.is_local or compiler.apple or compiler.family is not target.tested.family:
        return
    name = str(compiler.family)
    row = tested.Row(name, tested.just(version), 1, (COMPILER,), Notice.COMPILER_TOO_OLD, Notice.COMPILER_TOO_NEW)
    risk = "It turns some warnings into errors, and newer compilers give more." if target.has(Trait.WERROR) else ""
    if compiler.is_gcc:
        command = install(choices, f"g++-{version.major}", conda=f"gxx={version.major}")
    else:
        command = install(choices, f"clang-{version.major}", conda=f"clangxx={version.major}")
    yield from tested.compare(target, row, compiler.version, f"If a file fails to compile: {command}", risk)


def _why_unsuitable(choices: Choices, compiler: Compiler) -> str:
    target = choices.target
    for_rocm = choices[ACCELERATOR] is Accelerator.ROCM
    if not compiler.is_local:
        if not target.has(Trait.COMPILER_DOWNLOAD):
            return "cannot download a compiler"
        if for_rocm and not target.rc.defines("rocm_clang_hermetic"):
            return "needs a local compiler for ROCm"
        return ""
    if compiler.is_gcc and target.has(Trait.CLANG_ONLY):
        return f"builds with clang only, not with {compiler}"
    if compiler.is_clang and for_rocm and not target.has(Trait.ROCM_CLANG):
        return f"needs gcc for ROCm, not {compiler}"
    if target.has(Trait.CXX17) and compiler.version.major < _OLDEST_FOR_CXX17[compiler.family]:
        return f"is written in C++17, which {compiler} does not know"
    return ""


def _under_nvcc(choices: Choices, compiler: Compiler, cuda: Cuda) -> Iterator[Finding]:
    target = choices.target
    if compiler.is_clang and not target.has(Trait.NVCC_WITH_CLANG):
        message = f"In {target.title}, nvcc works with gcc only, not with {compiler}."
        yield error(Error.CUDA_COMPILER, message, "Pair nvcc with gcc, or let clang compile GPU code.", *_PAIR)

    limit = cuda.toolkit.newest_host.get(compiler.family) if cuda.toolkit else None
    limit = limit or nvidia.newest_host(cuda.series, compiler.family)
    if not limit or compiler.version.major <= limit:
        return
    message = f"nvcc of CUDA {cuda.series} takes {compiler.family} up to {limit}, not {compiler}."
    fix = "Use a newer CUDA, or an older compiler: "
    if compiler.is_gcc:
        fix += install(choices, f"g++-{limit}", conda=f"gxx={limit}")
        yield error(Error.HOST_COMPILER_TOO_NEW, message, fix, *_PAIR)
        return
    # The rules lift nvcc's limit for clang, and upstream's own builds go one version past it.
    is_as_upstream = target.has(Trait.CUDA_DOWNLOAD) and compiler.version.major == limit + 1
    if not is_as_upstream:
        fix += install(choices, f"clang-{limit}", conda=f"clang={limit}")
        yield warning(Notice.CLANG_NEWER_THAN_NVCC, message, fix, *_PAIR)


def _for_gpu_code(choices: Choices, compiler: Compiler, cuda: Cuda) -> Iterator[Finding]:
    """The host compiler as the one that compiles GPU code too."""
    target, major = choices.target, compiler.version.major
    oldest = _oldest_clang_for(cuda.series)
    if not compiler.is_clang:
        message = f"clang is to compile GPU code, and the compiler is {compiler}."
        yield error(Error.CUDA_COMPILER, message, _USE_NVCC_OR_OTHER_CLANG, *_PAIR)
    elif not (target.rc.defines("cuda_clang") or target.rc.defines("build_cuda_with_clang")):
        message = f"{target.title} compiles GPU code with nvcc only."
        yield error(Error.CUDA_COMPILER, message, _USE_NVCC_OR_OTHER_CLANG, *_PAIR)
    elif major < oldest:
        message = f"{compiler} cannot read the headers of CUDA {cuda.series}. That takes clang {oldest}."
        yield error(Error.CUDA_COMPILER, message, _USE_NVCC_OR_OTHER_CLANG, *_PAIR)
    elif major < 17 and compiler.libstdcxx and compiler.libstdcxx >= 12:
        # CUDA defines __noinline__ as a macro, and this library uses it as an attribute. clang 17 handles both.
        message = (
            f"{compiler} cannot compile GPU code with libstdc++ {compiler.libstdcxx}, this machine's C++ library. "
            "Every kernel would fail with `use of undeclared identifier 'noinline'`."
        )
        yield error(Error.CUDA_COMPILER, message, "Let nvcc compile GPU code, or use clang 17 or later.", *_PAIR)
    elif major >= 18 and cuda.series < Version("12.3") and not (cuda.toolkit or target.downloads.newest_clang):
        message = f"{compiler} writes newer PTX than the downloaded CUDA {cuda.series} can assemble."
        yield warning(Notice.PTX_TOO_NEW, message, _USE_NVCC_OR_OTHER_CLANG, *_PAIR)


def _oldest_clang_for(cuda: Version) -> int:
    if cuda.major >= 13:
        return 21
    return 16 if cuda.major == 12 else 0


def _has_lld(choices: Choices, compiler: Compiler, cuda: Cuda) -> Iterator[Finding]:
    if not compiler.is_clang or not compiler.is_local or not linker.release_asks_for_lld(choices.target, cuda):
        return
    if not linker.lld_for(choices, compiler.path):
        major = compiler.version.major
        message = f"With clang for CUDA, {choices.target.title} links with lld, and {compiler} has none."
        yield warning(Notice.LLD_MISSING, message, install(choices, f"lld-{major}", "lld", f"lld={major}"), *_PAIR)


def _in_the_rules_table(target: Target, compiler: Compiler) -> Iterator[Finding]:
    oldest, newest = _OLDEST_CLANG_IN_THE_RULES, target.downloads.newest_clang
    if newest and compiler.is_clang and not oldest <= compiler.version.major <= newest:
        message = f"The CUDA rules of {target.title} know clang {oldest} to {newest}, not {compiler}."
        yield error(Error.CUDA_COMPILER, message, "Choose one of those.", COMPILER)
