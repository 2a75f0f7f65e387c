"""The compilers and CUDA, which only fit or fail together."""

import math
import shlex
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from detectors.compilers import Compiler, Family, words_of_cc
from detectors.registry import NVIDIA_GPUS
from detectors.scan import FoundVia
from wizard.checks import compilers, gpus
from wizard.checks import cuda as cuda_checks
from wizard.checks.advice import install
from wizard.model import capabilities
from wizard.model.alternatives import Accelerator, CudaCompiler, CudaSource
from wizard.model.choices import DOWNLOADED_CLANG, Cuda
from wizard.model.findings import PERFECT, Finding, error, note, score, warning
from wizard.model.ids import Error, Notice, WorkaroundId
from wizard.model.option import Origin
from wizard.model.traits import Trait
from wizard.options.table import (
    ACCELERATOR,
    COMPILER,
    CUDA_CAPABILITIES,
    CUDA_COMPILER,
    CUDA_PATH,
    CUDA_SOURCE,
    CUDA_VERSION,
    CUDNN_PATH,
    CUDNN_VERSION,
    NVML_HEADER,
    OPT_FLAGS,
)
from wizard.resolve import cuda_candidates, libraries
from wizard.resolve.resolver import Resolver, best

_GCC_TRAILS_CLANG_BY = 4  # gcc 12 came a year before clang 16, and gcc 14 with clang 18
_USUAL_CLANG = 18  # for a project with no table of tested versions
_FAILED_A_TRIAL = error(Error.CXX_TOOLCHAIN, "It has failed a trial.", "", COMPILER)


class Toolchain(NamedTuple):
    compiler: Compiler | None
    cuda: Cuda | None = None


def choose(resolver: Resolver) -> None:
    choices = resolver.choices
    wants_cuda = choices[ACCELERATOR] is Accelerator.CUDA and resolver.target.has(Trait.CUDA)
    winner = _best_with_cuda(resolver) if wants_cuda else None
    if not winner:
        winner = best(map(Toolchain, _compilers(resolver)), partial(_findings, resolver))
    if winner:
        choices.compiler, choices.cuda = winner
    if compiler := choices.compiler:
        keeps_cache = compiler.wrapper and not choices.allows(WorkaroundId.COMPILER_CACHE)
        resolver.record(COMPILER, compiler.wrapper if keeps_cache else compiler.path, reason=str(compiler.how))
        _report_arguments_in_cc(resolver, compiler)
    if wants_cuda:
        _record_cuda(resolver)
        libraries.choose(resolver)


def _report_arguments_in_cc(resolver: Resolver, compiler: Compiler) -> None:
    arguments = words_of_cc(resolver.host)[1:]
    if compiler.how.via is not FoundVia.VARIABLE or set(arguments) <= set(resolver.asked(OPT_FLAGS) or ()):
        return
    message = f"CC has arguments ({' '.join(arguments)}), and Bazel takes only a program there. They are not used."
    fix = f"Give them with --opt-flags={shlex.quote(' '.join(arguments))}, or take them out of CC."
    resolver.report(warning(Notice.VARIABLE_IGNORED, message, fix, OPT_FLAGS))


def _best_with_cuda(resolver: Resolver) -> Toolchain | None:
    winner, lowest = None, None
    for cuda in cuda_candidates.candidates(resolver):
        if lowest and score(cuda_checks.fit(resolver.choices, _with_gpu_targets(resolver, cuda, None))) >= lowest:
            continue  # no compiler can make up for that
        toolchain = best(_toolchains(resolver, cuda), partial(_findings, resolver))
        assert toolchain
        result = score(_findings(resolver, toolchain))
        if lowest is None or result < lowest:
            winner, lowest = toolchain, result
        if lowest == PERFECT:
            break
    return winner


def _findings(resolver: Resolver, toolchain: Toolchain) -> Iterator[Finding]:
    compiler, cuda = toolchain
    if cuda:
        yield from cuda_checks.fit(resolver.choices, cuda)
    if compiler:
        yield from compilers.fit(resolver.choices, compiler, cuda)
        if any(failed.covers(compiler, cuda) for failed in resolver.avoid):
            yield _FAILED_A_TRIAL


def _compilers(resolver: Resolver) -> Iterator[Compiler]:
    """In order of preference. The machine is searched only if the downloaded one will not do."""
    asked = resolver.asked(COMPILER)
    if asked == DOWNLOADED_CLANG.path:
        yield DOWNLOADED_CLANG
        return
    family = next((family for family in Family if family.value == asked), None)
    if asked and not family:
        yield from resolver.candidates(COMPILER)
        return

    can_download = resolver.target.has(Trait.COMPILER_DOWNLOAD) and resolver.host.is_linux and family is not Family.GCC
    if can_download and resolver.choices[ACCELERATOR] is not Accelerator.ROCM:
        yield DOWNLOADED_CLANG
    found = [compiler for compiler in resolver.search(COMPILER) if family in (None, compiler.family)]
    yield from sorted(found, key=partial(_preference, resolver))
    if family and not found and not can_download:
        fix = f"Install it ({install(resolver.choices, str(family))}), or choose another compiler."
        resolver.report(error(Error.COMPILER_MISSING, f"No {family} is installed.", fix, COMPILER))


def _preference(resolver: Resolver, compiler: Compiler) -> tuple[bool, float, bool]:
    """Lower is better. Equals keep their order, since the first gcc on PATH is the one that people mean."""
    target = resolver.target
    is_not_cc = compiler.how.via is not FoundVia.VARIABLE
    clang_works = resolver.choices[ACCELERATOR] is not Accelerator.ROCM or target.has(Trait.ROCM_CLANG)
    if not (target.has(Trait.PREFERS_CLANG) and clang_works):
        return is_not_cc, not compiler.is_gcc, False
    tested = target.tested.compiler
    if compiler.is_clang:
        steps = compiler.version.major - (tested.major if tested else _USUAL_CLANG)
        return is_not_cc, abs(steps), steps < 0
    # A gcc from before the release is safer than a clang that is three or more versions from the tested one.
    if tested and compiler.version.major <= tested.major - _GCC_TRAILS_CLANG_BY:
        return is_not_cc, 2.5, False
    return is_not_cc, math.inf, False


def _toolchains(resolver: Resolver, cuda: Cuda) -> Iterator[Toolchain]:
    """At least one, also if there is no compiler."""
    compiler = None
    for compiler in _compilers(resolver):
        for cuda_compiler in _cuda_compilers(resolver, compiler):
            yield Toolchain(compiler, _with_gpu_targets(resolver, cuda._replace(compiler=cuda_compiler), compiler))
    if compiler is None:
        cuda = cuda._replace(compiler=resolver.asked(CUDA_COMPILER) or CudaCompiler.NVCC)
        yield Toolchain(None, _with_gpu_targets(resolver, cuda, None))


def _cuda_compilers(resolver: Resolver, compiler: Compiler) -> list[CudaCompiler]:
    """The release's own way first."""
    target = resolver.target
    if asked := resolver.asked(CUDA_COMPILER):
        return [asked]
    if compiler.is_clang and target.has(Trait.PREFERS_CLANG) and not target.has(Trait.PREFERS_NVCC):
        return [CudaCompiler.CLANG, CudaCompiler.NVCC]
    return [CudaCompiler.NVCC, CudaCompiler.CLANG]


def _with_gpu_targets(resolver: Resolver, cuda: Cuda, compiler: Compiler | None) -> Cuda:
    """With no GPU asked for or seen: the release's list, without what these tools cannot compile."""
    if cuda.capabilities:
        return cuda
    own = cuda_candidates.release_capabilities(resolver.target, cuda)
    usable = [item.number for item in own if gpus.can_build_for(resolver.target, cuda, compiler, item)]
    return cuda._replace(capabilities=capabilities.of(usable or [75]))


def _record_cuda(resolver: Resolver) -> None:
    cuda, source = resolver.choices.cuda, cuda_candidates.source(resolver)
    resolver.derive(CUDA_SOURCE, source, Origin.DEFAULT)
    driver_problems = resolver.machine.scan(NVIDIA_GPUS).problems
    if driver_problems:
        _report_driver(resolver, driver_problems[0])
    if not cuda:
        return
    origin = Origin.DETECTED if source is CudaSource.LOCAL else Origin.DEFAULT
    resolver.record_found(CUDA_PATH, cuda.toolkit)
    resolver.record(CUDA_VERSION, cuda.version, origin)
    resolver.record(CUDA_COMPILER, cuda.compiler, Origin.DEFAULT)
    resolver.record(NVML_HEADER, cuda.nvml.path if cuda.nvml else None)
    if cuda.cudnn:
        resolver.record(CUDNN_PATH, cuda.cudnn.path, origin, str(cuda.cudnn.how))
        resolver.record(CUDNN_VERSION, cuda.cudnn_version)
    else:
        resolver.record(CUDNN_PATH, None, origin)
        resolver.record(CUDNN_VERSION, cuda.cudnn_version, Origin.DEFAULT)

    if cuda_candidates.known_capabilities(resolver):
        resolver.record(CUDA_CAPABILITIES, cuda.capabilities, reason="the GPUs seen")
        return
    resolver.record(CUDA_CAPABILITIES, cuda.capabilities, Origin.DEFAULT, "the release's list")
    reason = "The GPUs are not known" if driver_problems else "No GPU is seen"
    message = (
        f"{reason}, so the build is for {capabilities.dotted(cuda.capabilities)}: the release's list, without "
        "what this toolchain cannot compile."
    )
    fix = "Name the GPUs that will run it with --cuda-capabilities. Fewer compile faster."
    resolver.report(note(Notice.DEFAULT_CAPABILITIES, message, fix, CUDA_CAPABILITIES))


def _report_driver(resolver: Resolver, problem: str) -> None:
    message = f"The NVIDIA driver could not tell which GPUs are here: {problem}."
    if cuda_candidates.known_capabilities(resolver):
        fix = "The build does not need the driver. To run it on this machine, repair the driver."
        resolver.report(note(Notice.DRIVER_PROBLEM, message, fix))
    else:
        fix = "Name the GPUs with --cuda-capabilities, or repair the driver and run the wizard again."
        resolver.report(warning(Notice.DRIVER_PROBLEM, message, fix, CUDA_CAPABILITIES))
