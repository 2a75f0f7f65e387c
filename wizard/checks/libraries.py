"""cuDNN, NCCL and TensorRT."""

from collections.abc import Iterator

from packaging.version import Version

from detectors.cuda_components import NVPRUNE
from detectors.cuda_libraries import Library
from wizard.checks import downloads, gpus, tested
from wizard.checks.advice import install, install_cuda_parts
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding, error, warning
from wizard.model.ids import Error, Notice
from wizard.model.option import AnyOption
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import (
    CUDA_CAPABILITIES,
    CUDA_VERSION,
    CUDNN_PATH,
    CUDNN_VERSION,
    NCCL,
    NCCL_PATH,
    NCCL_VERSION,
    TENSORRT,
    TENSORRT_PATH,
    TENSORRT_VERSION,
)
from wizard.wording import with_version

_CUDNN = (CUDNN_VERSION, CUDNN_PATH)
# For each CUDA major, the first cuDNN that was built for it and the first that no longer was.
_CUDNN_BUILDS = {9: ("7", "8"), 10: ("7", "8.8"), 11: ("8", "9.11"), 12: ("8.8", None), 13: ("9.12", None)}


def check(choices: Choices) -> Iterator[Finding]:
    cuda = choices.cuda
    if not cuda:
        return
    if choices.nccl:
        yield from nccl_fit(choices, choices.nccl)
    if choices.tensorrt:
        yield from tensorrt_fit(choices, choices.tensorrt)
    elif choices[TENSORRT]:
        message = f"{with_version('TensorRT', choices[TENSORRT_VERSION])} is not installed."
        fix = "Turn it off, or unpack NVIDIA's TensorRT archive and name it with --tensorrt-path."
        yield error(Error.TENSORRT, message, fix, TENSORRT_VERSION, TENSORRT)
    if choices[NCCL] and not choices.nccl:
        if choices[NCCL_VERSION]:
            fix = install(choices, "libnccl-dev", "libnccl-devel", "nccl")
            yield error(Error.NCCL, f"NCCL {choices[NCCL_VERSION]} is not installed.", fix, NCCL_VERSION, NCCL_PATH)
        elif cuda.toolkit and not can_build_nccl(choices):
            message = "Building NCCL needs nvprune, which the toolkit lacks."
            yield error(Error.NCCL, message, install_cuda_parts(choices, cuda.toolkit, [NVPRUNE]), NCCL)


def can_build_nccl(choices: Choices) -> bool:
    lacks_nvprune = choices.toolkit is not None and NVPRUNE in choices.toolkit.missing
    return not (lacks_nvprune and choices.target.has(Trait.NVPRUNE))


def nccl_fit(choices: Choices, library: Library) -> Iterator[Finding]:
    yield from _is_for_this_cuda(library, choices.cuda, Error.NCCL, NCCL_PATH, NCCL_VERSION)
    if choices.target.has(Trait.BROKEN_SYSTEM_NCCL):
        message = f"The build file for an installed NCCL in {choices.target.title} names a label that does not exist."
        fix = "Let Bazel build NCCL, or correct the load() in third_party/nccl/system.BUILD.tpl."
        yield warning(Notice.SOURCE_FAULT, message, fix, NCCL_PATH, NCCL_VERSION)


def tensorrt_fit(choices: Choices, library: Library) -> Iterator[Finding]:
    yield from _is_for_this_cuda(library, choices.cuda, Error.TENSORRT, TENSORRT_PATH, TENSORRT_VERSION)
    if library.version.major >= 9:
        message = f"{choices.target.title} uses interfaces that {library.label} in {library.path} has dropped."
        fix = "Turn TensorRT off, or use 8.6 or earlier."
        yield error(Error.TENSORRT, message, fix, TENSORRT_PATH, TENSORRT_VERSION, TENSORRT)


def cudnn_fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    target, version = choices.target, cuda.cudnn_version
    if cuda.cudnn:
        yield from _is_for_this_cuda(cuda.cudnn, cuda, Error.CUDNN, CUDNN_PATH, CUDNN_VERSION)
    elif not target.has(Trait.CUDA_DOWNLOAD):
        yield _no_cudnn(choices, cuda)
        return
    elif version:
        yield from downloads.cudnn_fit(target, version, cuda.version.major)
    if not version:
        return
    yield from _cudnn_age(target, version, cuda.version.major)
    for item in cuda.capabilities:
        if needed := gpus.cudnn_needed(version, item):
            message = f"A GPU of {item.dotted} needs cuDNN {needed}, not {version}."
            yield error(Error.CAPABILITY_UNSUPPORTED, message, "Choose another cuDNN.", *_CUDNN, CUDA_CAPABILITIES)


def _is_for_this_cuda(library: Library, cuda: Cuda | None, id: Error, *blamed: AnyOption) -> Iterator[Finding]:
    if cuda and library.cuda_major and library.cuda_major != cuda.series.major:
        message = (
            f"{library.label} in {library.path} is built for CUDA {library.cuda_major}, and this is CUDA {cuda.series}."
        )
        yield error(id, message, f"Install its build for CUDA {cuda.series.major}.", *blamed)


def _no_cudnn(choices: Choices, cuda: Cuda) -> Finding:
    asked, tested_with = cuda.cudnn_version, choices.target.tested.cudnn
    major = tested_with.major if tested_with else 8
    if asked and asked.major == 9:
        major = 9
    package = f"libcudnn9-dev-cuda-{cuda.series.major}" if major == 9 else f"libcudnn{major}-dev"
    fix = install(choices, package, package.replace("-dev", "-devel"), f"cudnn={major}")
    return error(Error.CUDNN, f"{with_version('cuDNN', asked)} was not found.", fix, *_CUDNN)


def _cudnn_age(target: Target, version: Version, cuda_major: int) -> Iterator[Finding]:
    newest = _newest_cudnn_major(target)
    oldest = target.oldest.cudnn or Version("7")
    fix = "Choose another cuDNN."
    if newest and version.major > newest:
        message = f"{target.title} knows cuDNN up to {newest}, not {version}."
        yield error(Error.CUDNN, message, f"Use cuDNN {newest}.", *_CUDNN)
    elif version < oldest:
        yield error(Error.CUDNN, f"{target.title} needs cuDNN {oldest} or later, not {version}.", fix, *_CUDNN)
    elif not _has_build_for(version, cuda_major):
        yield error(Error.CUDNN, f"cuDNN {version} has no build for CUDA {cuda_major}.", fix, *_CUDNN, CUDA_VERSION)
    else:
        row = tested.Row(
            "cuDNN", tested.just(target.tested.cudnn), 2, _CUDNN, Notice.CUDNN_TOO_OLD, Notice.CUDNN_TOO_OLD
        )
        yield from tested.compare(target, row, version, f"Use cuDNN {target.tested.cudnn}.")


def _newest_cudnn_major(target: Target) -> int | None:
    if target.has(Trait.CUDA_DOWNLOAD):
        return None
    if target.has(Trait.CUDNN_9):
        return 9
    return 8 if target.has(Trait.CUDA_11_0) else 7


def _has_build_for(cudnn: Version, cuda_major: int) -> bool:
    first, first_without = _CUDNN_BUILDS.get(cuda_major, ("0", None))
    return cudnn >= Version(first) and (first_without is None or cudnn < Version(first_without))
