"""The CUDA toolkit, local or downloaded."""

from collections.abc import Iterator, Sequence

from packaging.version import Version

from detectors.cuda import Toolkit
from detectors.cuda_components import NVCC, NVML_H
from detectors.nvml_header import Header
from wizard.checks import downloads, gpus, libraries, tested
from wizard.checks.advice import install, install_cuda_parts
from wizard.model.alternatives import Accelerator, CudaSource
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding, error, note
from wizard.model.ids import Error, Notice
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, CUDA_PATH, CUDA_SEARCH_PATHS, CUDA_SOURCE, CUDA_VERSION, NVML_HEADER
from wizard.wording import listed

_TOOLKIT = (CUDA_PATH, CUDA_VERSION)
# The first CUDA that the searching rules cannot use, by the newest thing that they know.
_FIRST_UNKNOWN = {
    Trait.CUDA_12: Version("13"),
    Trait.CUDA_11_1: Version("12"),
    Trait.CUDA_11_0: Version("11.1"),
    Trait.CUDA_ROOTS: Version("11"),
    Trait.CUDA: Version("10.1"),
}
_FAR_AHEAD = 4  # minor versions: 12.9 breaks sources that were written for 12.5, and 12.8 does not


def check(choices: Choices) -> Iterator[Finding]:
    target = choices.target
    if choices[ACCELERATOR] is Accelerator.CUDA and not (choices.host.is_linux and target.has(Trait.CUDA)):
        where = "on macOS" if target.has(Trait.CUDA) else "any more"
        fix = "Build for the CPU, or use Linux and a release that has CUDA."
        yield error(Error.ACCELERATOR_UNSUPPORTED, f"{target.title} has no CUDA build {where}.", fix, ACCELERATOR)
    if choices[CUDA_SOURCE] is CudaSource.DOWNLOADED and not target.has(Trait.CUDA_DOWNLOAD):
        yield error(Error.CUDA_MISSING, f"{target.title} cannot download CUDA.", "Use a local toolkit.", CUDA_SOURCE)
    if choices.cuda:
        yield from fit(choices, choices.cuda)


def no_toolkit(choices: Choices, search_paths: Sequence[str]) -> Finding:
    version = choices.target.tested.cuda or Version("12.4")
    package = f"cuda-toolkit-{version.major}-{version.minor}"
    fix = install(choices, package, conda=f"cuda-toolkit={version.major}.{version.minor} cudnn")
    if choices.target.has(Trait.CUDA_DOWNLOAD):
        fix = f"Let Bazel download it with --cuda-source=hermetic, or: {fix}"
    if search_paths:
        message = f"No CUDA toolkit is in {listed(search_paths, 'or')}."
        return error(Error.CUDA_MISSING, message, fix, CUDA_SEARCH_PATHS, CUDA_PATH)
    return error(Error.CUDA_MISSING, "No CUDA toolkit was found.", fix, CUDA_SOURCE, CUDA_PATH)


def fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    yield from toolkit_fit(choices, cuda)
    yield from libraries.cudnn_fit(choices, cuda)


def toolkit_fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    target = choices.target
    if cuda.toolkit:
        yield from _components(choices, cuda.toolkit)
        yield from nvml_fit(choices, cuda.toolkit, cuda.nvml)
    else:
        yield from downloads.cuda_fit(target, cuda.version)
        if target.has(Trait.NO_TEGRA) and choices.host.places("/etc/nv_tegra_release"):
            message = f"{target.title} would download CUDA for Arm servers, and this is a Jetson."
            yield error(Error.DOWNLOAD_PLATFORM, message, "Use JetPack's toolkit: --cuda-source=local", CUDA_SOURCE)
    yield from _age(target, cuda.series)
    yield from gpus.fit(choices, cuda)


def nvml_fit(choices: Choices, toolkit: Toolkit, header: Header | None) -> Iterator[Finding]:
    if not choices.target.has(Trait.NVML):
        return
    fix = install_cuda_parts(choices, toolkit, [NVML_H])
    if not header:
        message = f"{choices.target.title} includes nvml.h, and {toolkit.path} lacks it."
        yield error(Error.NVML_HEADER, message, fix, NVML_HEADER, *_TOOLKIT)
    elif header.version != toolkit.version.major and not header.is_in_toolkit:
        message = f"{header.path} belongs to CUDA {header.version}, and the toolkit is {toolkit.version}."
        yield error(Error.NVML_HEADER, message, fix, NVML_HEADER)


def _components(choices: Choices, toolkit: Toolkit) -> Iterator[Finding]:
    target = choices.target
    if toolkit.problem:
        fix = "Install this toolkit again, or choose another."
        yield error(Error.CUDA_COMPONENTS, f"{toolkit.problem}.", fix, *_TOOLKIT)
    if missing := toolkit.missing_essentials:
        message = f"CUDA {toolkit.version} in {toolkit.path} lacks {listed(missing)}."
        if NVCC in missing:
            message += " It looks like a runtime install, as in a -runtime image."
        yield error(Error.CUDA_COMPONENTS, message, install_cuda_parts(choices, toolkit, missing), *_TOOLKIT)
        return
    there = {name.partition(".so")[0] for name in toolkit.layout.libraries}
    if absent := [f"lib{name}" for name in target.cuda_libraries if f"lib{name}" not in there]:
        message = f"{target.title} links {listed(absent)}, which CUDA {toolkit.version} in {toolkit.path} lacks."
        yield error(
            Error.CUDA_COMPONENTS, message, f"Use a complete CUDA {target.tested.cuda or 'toolkit'}.", *_TOOLKIT
        )


def _age(target: Target, series: Version) -> Iterator[Finding]:
    own = target.own_cuda(series.major) or target.tested.cuda
    fix = f"Use CUDA {own}, or another release." if own else "Use another CUDA, or another release."
    oldest = target.oldest.cuda or Version("11" if target.has(Trait.CXX17) else "9")
    limit = _first_unknown(target)
    if limit and series >= limit:
        yield error(
            Error.CUDA_TOO_NEW, f"The rules of {target.title} cannot use CUDA {limit} or later.", fix, *_TOOLKIT
        )
    elif series < oldest:
        yield error(Error.CUDA_TOO_OLD, f"{target.title} needs CUDA {oldest} or later, not {series}.", fix, *_TOOLKIT)
    elif own:
        yield from _against_tested(target, series, own, fix)


def _first_unknown(target: Target) -> Version | None:
    if not target.has(Trait.CUDA_SEARCH):
        return None
    return next(limit for trait, limit in _FIRST_UNKNOWN.items() if target.has(trait))


def _against_tested(target: Target, series: Version, own: Version, fix: str) -> Iterator[Finding]:
    # A project with no table of tested versions is tested with its own download, and supports that major.
    digits = 2 if target.tested.cuda or series > own else 1
    older, newer = Notice.CUDA_OLDER_THAN_TESTED, Notice.CUDA_NEWER_THAN_TESTED
    # Searching rules that accept a newer major were written for it.
    is_unknown_major = series.major > own.major and not target.has(Trait.CUDA_SEARCH)
    is_far = is_unknown_major or series.minor - own.minor >= _FAR_AHEAD
    risk = "Its source is likely to need changes for that." if is_far else ""
    yield from tested.compare(
        target, tested.Row("CUDA", tested.just(own), digits, _TOOLKIT, older, newer), series, fix, risk
    )
    if not is_far and len(own.release) > 1 and series.release > own.release[:2]:
        message = f"{target.title} was tested with CUDA {own}, and its source may need changes for {series}."
        yield note(newer, message, f"If a kernel fails: {fix}", *_TOOLKIT)
