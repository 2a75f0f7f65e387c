"""The compilers and CUDA, which only fit or fail together."""

import math
from collections.abc import Iterator

from packaging.version import Version

from detectors.compilers import Compiler
from wizard import checks
from wizard.model import capabilities
from wizard.model.choices import HERMETIC, Cuda
from wizard.model.findings import Finding, error, note
from wizard.resolve import cuda_candidates, libraries
from wizard.resolve.resolver import Resolver

_GCC_TRAILS_CLANG_BY = 4  # gcc 12 came a year before clang 16, and gcc 14 with clang 18

Combination = tuple[Compiler | None, Cuda | None]


def choose(resolver: Resolver) -> None:
    choices = resolver.choices
    wants_cuda = choices["accelerator"] == "cuda" and resolver.target.has("cuda")
    winner: Combination | None = None
    lowest = (1 << 30, 0)
    for base in cuda_candidates.bases(resolver) if wants_cuda else ():
        if resolver.rank(checks.cuda.fit(choices, _with_targets(resolver, base, None))) >= lowest:
            continue  # no compiler can make up for that
        found = resolver.best(_combinations(resolver, base), lambda pair: _findings(resolver, *pair))
        if found and (rank := resolver.rank(_findings(resolver, *found))) < lowest:
            winner, lowest = found, rank
        if lowest == (0, 0):
            break
    choices.compiler, choices.cuda = winner or (
        resolver.best(_compilers(resolver), lambda compiler: _findings(resolver, compiler, None)),
        None,
    )
    if compiler := choices.compiler:
        keep_cache = compiler.wrapper and not choices.heeds("compiler-cache")
        resolver.record("compiler", compiler.wrapper if keep_cache else compiler.path, reason=compiler.how)
    if wants_cuda:
        _record_cuda(resolver)
        libraries.settle(resolver)


def _findings(resolver: Resolver, compiler: Compiler | None, cuda: Cuda | None) -> list[Finding]:
    found = list(checks.cuda.fit(resolver.choices, cuda)) if cuda else []
    if compiler:
        found += checks.compilers.fit(resolver.choices, compiler, cuda)
        if any(failed.covers(compiler, cuda) for failed in resolver.avoid):
            found.append(error("toolchain-skipped", "It has failed a trial.", "", "compiler"))
    return found


def _compilers(resolver: Resolver) -> Iterator[Compiler]:
    """In order of preference. The machine is searched only if the downloaded one will not do."""
    target, asked = resolver.target, resolver.asked("compiler")
    downloadable = target.has("compiler-download") and resolver.host.system == "Linux"
    if asked == "hermetic" or (downloadable and asked in ("", "clang") and resolver.choices["accelerator"] != "rocm"):
        yield HERMETIC
    if asked == "hermetic":
        return
    if asked not in ("", "clang", "gcc"):
        yield from resolver.candidates("compiler")
        return
    found = [compiler for compiler in resolver.search("compiler") if asked in ("", compiler.family)]
    yield from sorted(found, key=lambda compiler: _preference(resolver, compiler))
    if asked and not found and not (downloadable and asked == "clang"):
        fix = f"Install it ({checks.advice.install(resolver.choices, asked)}), or choose another compiler."
        resolver.report(error("compiler-missing", f"No {asked} is installed.", fix, "compiler"))


def _preference(resolver: Resolver, compiler: Compiler) -> tuple[bool, float, bool]:
    """Lower is better. Equals keep their order, since the first gcc on PATH is the one that people mean."""
    target = resolver.target
    is_not_cc = compiler.how != "CC"
    clang_works = resolver.choices["accelerator"] != "rocm" or target.has("rocm-clang")
    if not (target.has("prefers-clang") and clang_works):
        return is_not_cc, compiler.family != "gcc", False
    tested = Version(target.tested.get("compiler", "clang 18").split()[1]).major
    if compiler.family == "clang":
        steps = compiler.version.major - tested
        return is_not_cc, abs(steps), steps < 0
    # A gcc from before the release is safer than a clang that is three or more versions from the tested one.
    is_from_before = "compiler" in target.tested and compiler.version.major <= tested - _GCC_TRAILS_CLANG_BY
    return is_not_cc, 2.5 if is_from_before else math.inf, False


def _combinations(resolver: Resolver, base: Cuda) -> Iterator[Combination]:
    target, asked = resolver.target, resolver.asked("cuda-compiler")
    by_clang = target.has("prefers-clang") and not target.has("prefers-nvcc")
    some = False
    for compiler in _compilers(resolver):
        some = True
        own = ("clang", "nvcc") if by_clang and compiler.family == "clang" else ("nvcc", "clang")
        for name in [asked] if asked else own:
            yield compiler, _with_targets(resolver, base._replace(compiler=name), compiler)
    if not some:
        yield None, _with_targets(resolver, base._replace(compiler=asked or "nvcc"), None)


def _with_targets(resolver: Resolver, cuda: Cuda, compiler: Compiler | None) -> Cuda:
    if asked := resolver.asked("cuda-capabilities"):
        return cuda._replace(capabilities=capabilities.parse(asked))
    if gpus := resolver.machine.scan("gpus").found:
        return cuda._replace(capabilities=capabilities.of(gpu.capability for gpu in gpus))
    own = cuda_candidates.release_capabilities(resolver, cuda)
    usable = [item.number for item in own if not checks.gpus.obstacle(resolver.choices, cuda, compiler, item)]
    return cuda._replace(capabilities=capabilities.of(usable or [75]))


def _record_cuda(resolver: Resolver) -> None:
    cuda = resolver.choices.cuda
    local = cuda.toolkit is not None if cuda else cuda_candidates.source(resolver) != "hermetic"
    resolver.settle("cuda-source", "local" if local else "hermetic")
    if not cuda:
        return
    origin = "detected" if local else "default"
    resolver.record(
        "cuda-path", cuda.toolkit.path if cuda.toolkit else "", reason=cuda.toolkit.how if cuda.toolkit else ""
    )
    resolver.record("cuda-version", cuda.version, origin)
    resolver.record("cuda-compiler", cuda.compiler, "default")
    resolver.record("nvml-header", cuda.nvml.path if cuda.nvml else "")
    resolver.record("cudnn-path", cuda.cudnn.path if cuda.cudnn else "", origin, cuda.cudnn.how if cuda.cudnn else "")
    resolver.record("cudnn-version", cuda.cudnn_version, "detected" if cuda.cudnn else "default")
    text = capabilities.shortest(cuda.capabilities)
    if resolver.asked("cuda-capabilities") or resolver.machine.scan("gpus").found:
        resolver.record("cuda-capabilities", text, reason="the GPUs seen")
        return
    resolver.record("cuda-capabilities", text, "default", "the release's list")
    message = (
        f"No GPU is seen, so the build is for {capabilities.dotted(cuda.capabilities)}: the release's list, less "
        "what this toolchain cannot compile."
    )
    fix = "Name the GPUs that will run it with --cuda-capabilities. Fewer compile faster."
    resolver.report(note("default-capabilities", message, fix, "cuda-capabilities"))
