"""The toolkits and downloads that a CUDA build could use, each with its cuDNN, in order of preference."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from packaging.version import Version

from detectors.cuda import Toolkit
from detectors.nvml_header import Header
from detectors.registry import NVIDIA_GPUS, NVML_HEADERS, toolkits_completed_from
from detectors.scan import FoundVia, How, Unusable
from wizard.checks import cuda as cuda_checks
from wizard.checks import libraries as library_checks
from wizard.checks.downloads import is_among
from wizard.model import capabilities
from wizard.model.alternatives import CudaSource
from wizard.model.capabilities import Capabilities
from wizard.model.choices import Cuda
from wizard.model.findings import error
from wizard.model.ids import Error
from wizard.model.machine import Machine
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import (
    CUDA_CAPABILITIES,
    CUDA_PATH,
    CUDA_SEARCH_PATHS,
    CUDA_SOURCE,
    CUDA_VERSION,
    CUDNN_PATH,
    CUDNN_VERSION,
    NVML_HEADER,
)
from wizard.resolve import libraries
from wizard.resolve.resolver import Resolver, best, matches
from wizard.wording import listed

# A toolkit that the shell points to comes before one that is merely installed.
_HINTS = {FoundVia.VARIABLE: 0, FoundVia.ACTIVE_CONDA: 1, FoundVia.PROGRAM_ON_PATH: 1, FoundVia.LOADED_HPC_SDK: 1}
_NO_HINT = 2


def source(resolver: Resolver) -> CudaSource:
    if not resolver.target.has(Trait.CUDA_DOWNLOAD):
        return CudaSource.LOCAL
    if asked := resolver.asked(CUDA_SOURCE):
        return asked
    if resolver.asked(CUDA_PATH) or resolver.asked(NVML_HEADER) or resolver.asked(CUDA_SEARCH_PATHS):
        return CudaSource.LOCAL
    return CudaSource.DOWNLOADED


def candidates(resolver: Resolver) -> Iterator[Cuda]:
    """Their compiler is yet to be chosen. So are their GPU targets, if none is asked for or seen."""
    target, wanted = resolver.target, resolver.asked(CUDA_VERSION)
    gpus = known_capabilities(resolver)
    if source(resolver) is CudaSource.DOWNLOADED:
        own = target.own_cuda(wanted.major if wanted else None)
        for version in _downloads(target, wanted, target.downloads.cuda, own):
            yield _with_cudnn(resolver, Cuda(version, capabilities=gpus))
    else:
        for toolkit in _toolkits(resolver):
            yield _with_cudnn(resolver, Cuda(toolkit.version, toolkit, _nvml(resolver, toolkit), capabilities=gpus))


def known_capabilities(resolver: Resolver) -> Capabilities:
    """Those that are asked for, or else those of the GPUs that are seen."""
    if asked := resolver.asked(CUDA_CAPABILITIES):
        return asked
    return capabilities.of(gpu.capability for gpu in resolver.machine.scan(NVIDIA_GPUS).found)


def release_capabilities(target: Target, cuda: Cuda) -> Capabilities:
    text = target.cuda_default("HERMETIC_CUDA_COMPUTE_CAPABILITIES", cuda.version.major)
    text = text or target.cuda_default("TF_CUDA_COMPUTE_CAPABILITIES", cuda.version.major)
    try:
        return capabilities.parse(text or "3.5,7.0")  # the second is stock configure's default
    except ValueError:
        return ()


def nvml_for(machine: Machine, toolkit: Toolkit) -> Header | None:
    """The toolkit's own, else any of the same CUDA major."""
    if path := toolkit.layout.headers.get("nvml.h"):
        own = machine.inspect(NVML_HEADERS, path)
        if not isinstance(own, Unusable):
            return own._replace(how=How(FoundVia.IN_TOOLKIT))
    others = machine.scan(NVML_HEADERS).found
    return next((header for header in others if header.version == toolkit.version.major), None)


def _downloads(
    target: Target, wanted: Version | None, offered: Sequence[Version], own: Version | None
) -> list[Version]:
    """The release's own version, then the newer ones, then the older. Of each minor version, one patch release."""
    known = sorted({*offered, own} if own else offered)
    matching = [version for version in known if matches(version, wanted)]
    if wanted and (is_among(wanted, known) or not matching):
        return [wanted]
    if not target.downloads.certain:
        matching.reverse()  # of rules that we do not know, the oldest patch release is the surest
    one_of_each = sorted({version.release[:2]: version for version in matching}.values())
    if not own:
        return one_of_each
    newer = [version for version in one_of_each if version > own]
    older = [version for version in reversed(one_of_each) if version < own]
    return [own, *newer, *older] if own in matching else [*newer, *older]


def _toolkits(resolver: Resolver) -> list[Toolkit]:
    search_paths = resolver.asked(CUDA_SEARCH_PATHS) or ()
    detector = toolkits_completed_from(search_paths)
    if search_paths and not resolver.asked(CUDA_PATH):
        inspected = [resolver.machine.inspect(detector, path) for path in search_paths]
        found = [toolkit for toolkit in inspected if not isinstance(toolkit, Unusable)]
    else:
        found = list(resolver.candidates(CUDA_PATH, detector))

    def preference(toolkit: Toolkit) -> tuple[bool, int, bool]:
        is_tested = matches(toolkit.version, resolver.target.tested.cuda)
        return toolkit.version.major != 12, _HINTS.get(toolkit.how.via, _NO_HINT), not is_tested

    found.sort(key=lambda toolkit: toolkit.version, reverse=True)
    found.sort(key=preference)
    wanted = resolver.asked(CUDA_VERSION)
    matching = [toolkit for toolkit in found if matches(toolkit.version, wanted)]
    if found and not matching:
        there = listed(f"{toolkit.version} in {toolkit.path}" for toolkit in found[:5])
        message = f"CUDA {wanted} was asked for, and there is {there}."
        fix = "Ask for a version that is there, or install that one."
        resolver.report(error(Error.CUDA_MISSING, message, fix, CUDA_VERSION, CUDA_PATH))
    elif not found and not resolver.asked(CUDA_PATH):
        resolver.report(cuda_checks.no_toolkit(resolver.choices, search_paths))
    return matching


def _nvml(resolver: Resolver, toolkit: Toolkit) -> Header | None:
    if not resolver.target.has(Trait.NVML):
        return None
    asked, own = resolver.asked(NVML_HEADER), toolkit.layout.headers.get("nvml.h")
    if asked and not (own and os.path.realpath(own) == asked):
        return next(iter(resolver.candidates(NVML_HEADER)), None)
    return nvml_for(resolver.machine, toolkit)


def _with_cudnn(resolver: Resolver, cuda: Cuda) -> Cuda:
    winner = best(_cudnn_variants(resolver, cuda), partial(library_checks.cudnn_fit, resolver.choices))
    return winner or cuda._replace(cudnn_version=resolver.asked(CUDNN_VERSION))


def _cudnn_variants(resolver: Resolver, cuda: Cuda) -> Iterator[Cuda]:
    """A local toolkit prefers a local cuDNN."""
    target, wanted, path = resolver.target, resolver.asked(CUDNN_VERSION), resolver.asked(CUDNN_PATH)
    if cuda.toolkit or path:
        for library in libraries.installed(resolver, CUDNN_PATH, cuda.toolkit, wanted):
            yield cuda._replace(cudnn=library, cudnn_version=library.version)
    if target.has(Trait.CUDA_DOWNLOAD) and not path:
        for version in _downloads(target, wanted, target.downloads.cudnn, target.own_cudnn(cuda.version.major)):
            yield cuda._replace(cudnn_version=version)
