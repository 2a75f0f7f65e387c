"""The host compiler, alone and paired with CUDA."""

import os
from collections.abc import Iterator

from packaging.version import Version

from detectors.compilers import Compiler
from wizard import conditions
from wizard.checks import cpu, gpus, tested
from wizard.checks.advice import install
from wizard.model import nvidia
from wizard.model.choices import HERMETIC, Choices, Cuda
from wizard.model.findings import Finding, error, note, warning

_OLDEST_FOR_CXX17 = {"gcc": 7, "clang": 5}
_PAIR = ("compiler", "cuda-compiler", "cuda-path", "cuda-version")


def check(choices: Choices) -> Iterator[Finding]:
    yield from cpu.check(choices)
    compiler = choices.compiler
    if not compiler:
        if not choices["compiler"]:
            family = "clang" if choices.target.has("prefers-clang") else "g++"
            fix = install(choices, family, family.replace("g++", "gcc-c++"), family.replace("g++", "gxx"))
            # It changes the files no more than a missing Bazel does: Bazel then looks for gcc itself.
            yield warning("compiler-missing", "No C++ compiler is installed.", fix, "compiler")
        return
    yield from fit(choices, compiler, choices.cuda)
    yield from _against_tested(choices, compiler)
    if compiler.wrapper:
        message = f"{compiler.wrapper} is a compiler cache, which fails in Bazel's sandbox. {compiler.path} is used."
        yield note("compiler-cache", message, "Use --cache for caching, or --ignore=compiler-cache.", "compiler")
    if compiler.family == "gcc" and choices.target.has("prefers-clang"):
        message = f"{choices.target.title} is tested with clang, and parts of it may not compile with gcc."
        yield note("compiler-untested", message, "If a source file fails, try clang.", "compiler")


def fit(choices: Choices, compiler: Compiler, cuda: Cuda | None) -> Iterator[Finding]:
    if reason := _unsuitable(choices, compiler):
        yield error("compiler-unsuitable", f"{choices.target.title} {reason}.", "Choose another compiler.", "compiler")
    facts = choices.facts(compiler, cuda) if choices.target.faults else {}
    for fault in choices.target.faults:
        if conditions.holds(fault["when"], facts):
            yield warning(fault["id"], fault["message"], fault["fix"], *fault["blame"].split())
    if cuda:
        yield from (
            _under_nvcc(choices, compiler, cuda) if cuda.compiler == "nvcc" else _for_cuda(choices, compiler, cuda)
        )
        yield from _in_the_rules_table(choices, compiler)
        yield from gpus.clang_fit(cuda, compiler)


def needs_lld(choices: Choices, cuda: Cuda | None) -> bool:
    flags = choices.target.rc.own_flags("cuda_clang") if cuda and cuda.compiler == "clang" else ()
    return any(flag.value == "-fuse-ld=lld" for flag in flags)


def lld_for(choices: Choices, clang: str) -> str:
    return choices.host.which("ld.lld", [os.path.dirname(clang), *choices.host.search_path])


def _against_tested(choices: Choices, compiler: Compiler) -> Iterator[Finding]:
    """Not part of `fit`: candidates come in order of their distance from the tested compiler already."""
    target = choices.target
    family, _, version = target.tested.get("compiler", "").partition(" ")
    if compiler is HERMETIC or compiler.apple or compiler.family != family:
        return
    row = tested.Row(family, version, 1, "compiler-too-old", "compiler-too-new", ("compiler",))
    risk = "It turns some warnings into errors, and newer compilers give more." if target.has("werror") else ""
    major = Version(version).major
    if family == "gcc":
        command = install(choices, f"g++-{major}", conda=f"gxx={major}")
    else:
        command = install(choices, f"clang-{major}", conda=f"clangxx={major}")
    yield from tested.compare(target, row, compiler.version, f"If a file fails to compile: {command}", risk)


def _unsuitable(choices: Choices, compiler: Compiler) -> str:
    target, rocm = choices.target, choices["accelerator"] == "rocm"
    if compiler is HERMETIC:
        if not target.has("compiler-download"):
            return "cannot download a compiler"
        return "needs a local compiler for ROCm" if rocm and not target.rc.defines("rocm_clang_hermetic") else ""
    if compiler.family == "gcc" and target.has("clang-only"):
        return f"builds with clang only, not with {compiler}"
    if compiler.family == "clang" and rocm and not target.has("rocm-clang"):
        return f"needs gcc for ROCm, not {compiler}"
    if target.has("c++17") and compiler.version.major < _OLDEST_FOR_CXX17[compiler.family]:
        return f"is written in C++17, which {compiler} does not know"
    return ""


def _under_nvcc(choices: Choices, compiler: Compiler, cuda: Cuda) -> Iterator[Finding]:
    target, family = choices.target, compiler.family
    if family == "clang" and not target.has("nvcc-with-clang"):
        message = f"In {target.title}, nvcc works with gcc only, not with {compiler}."
        yield error("cuda-compiler", message, "Pair nvcc with gcc, or let clang compile GPU code.", *_PAIR)
    limit = (cuda.toolkit and cuda.toolkit.newest_host.get(family)) or nvidia.toolkit(cuda.series).get(family)
    # The rules lift nvcc's limit for clang, and upstream's own builds go one version past it.
    slack = family == "clang" and target.has("cuda-download")
    if limit and compiler.version.major > limit + slack:
        message = f"nvcc of CUDA {cuda.series} takes {family} up to {limit}, not {compiler}."
        package = f"g++-{limit}" if family == "gcc" else f"clang-{limit}"
        conda = f"{'gxx' if family == 'gcc' else 'clang'}={limit}"
        fix = f"Use a newer CUDA, or an older compiler: {install(choices, package, conda=conda)}"
        yield (error if family == "gcc" else warning)("host-compiler-too-new", message, fix, *_PAIR)


def _for_cuda(choices: Choices, compiler: Compiler, cuda: Cuda) -> Iterator[Finding]:
    target, major = choices.target, compiler.version.major
    oldest = {12: 16, 13: 21}.get(min(cuda.series.major, 13), 0)
    fix = "Let nvcc compile GPU code, or choose a clang that fits."
    if compiler.family != "clang":
        message = f"clang is to compile GPU code, and the compiler is {compiler}."
        yield error("cuda-compiler", message, fix, *_PAIR)
    elif not (target.rc.defines("cuda_clang") or target.rc.defines("build_cuda_with_clang")):
        yield error("cuda-compiler", f"{target.title} compiles GPU code with nvcc only.", fix, *_PAIR)
    elif major < oldest:
        message = f"{compiler} cannot read the headers of CUDA {cuda.series}. That takes clang {oldest}."
        yield error("cuda-compiler", message, fix, *_PAIR)
    elif major < 17 and compiler.libstdcxx and compiler.libstdcxx >= 12:
        # CUDA defines __noinline__ as a macro, and this library uses it as an attribute. clang 17 handles both.
        message = (
            f"{compiler} cannot compile GPU code with libstdc++ {compiler.libstdcxx}, this machine's C++ library. "
            "Every kernel would fail with `use of undeclared identifier 'noinline'`."
        )
        yield error("cuda-compiler", message, "Let nvcc compile GPU code, or use clang 17 or later.", *_PAIR)
    elif major >= 18 and cuda.series < Version("12.3") and not (cuda.toolkit or target.downloads.newest_clang):
        message = f"{compiler} writes newer PTX than the downloaded CUDA {cuda.series} can assemble."
        yield warning("cuda-compiler", message, fix, *_PAIR)
    local_clang = compiler.family == "clang" and compiler is not HERMETIC
    if local_clang and needs_lld(choices, cuda) and not lld_for(choices, compiler.path):
        message = f"With clang for CUDA, {target.title} links with lld, and {compiler} has none."
        yield warning("lld-missing", message, install(choices, f"lld-{major}", "lld", f"lld={major}"), *_PAIR)


def _in_the_rules_table(choices: Choices, compiler: Compiler) -> Iterator[Finding]:
    newest = choices.target.downloads.newest_clang
    if newest and compiler.family == "clang" and not 14 <= compiler.version.major <= newest:
        message = f"The CUDA rules of {choices.target.title} know clang 14 to {newest}, not {compiler}."
        yield error("cuda-compiler", message, "Choose one of those.", "compiler")
