"""The toolkits and downloads that a CUDA build could use, each with its cuDNN, in order of preference."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache

from packaging.version import Version

from detectors.cuda import Toolkit
from detectors.cuda_libraries import Library
from detectors.nvml_header import Header
from detectors.scan import Scan, Unusable
from wizard import checks
from wizard.model import capabilities
from wizard.model.choices import Cuda
from wizard.model.findings import error, listed
from wizard.model.machine import Machine
from wizard.resolve.resolver import Resolver, starts


def source(resolver: Resolver) -> str:
    if not resolver.target.has("cuda-download"):
        return "local"
    paths = ("cuda-path", "nvml-header", "cuda-search-paths")
    return resolver.asked("cuda-source") or ("local" if any(map(resolver.asked, paths)) else "hermetic")


def bases(resolver: Resolver) -> Iterator[Cuda]:
    if source(resolver) == "hermetic":
        own = resolver.target.own_download("cuda", resolver.asked("cuda-version").split(".")[0])
        for version in _downloads(resolver, "cuda", resolver.target.downloads.cuda, own):
            yield _with_cudnn(resolver, Cuda(version))
        return
    for toolkit in _toolkits(resolver):
        yield _with_cudnn(resolver, Cuda(str(toolkit.version), toolkit, _nvml(resolver, toolkit)))


def roots(resolver: Resolver) -> tuple[str, ...]:
    return tuple(filter(None, resolver.asked("cuda-search-paths").split(",")))


def release_capabilities(resolver: Resolver, cuda: Cuda) -> tuple[capabilities.Capability, ...]:
    texts = (
        resolver.target.cuda_default(f"{style}_CUDA_COMPUTE_CAPABILITIES", cuda.series.major)
        for style in ("HERMETIC", "TF")
    )
    try:
        return capabilities.parse(next(filter(None, texts), "3.5,7.0"))
    except ValueError:
        return ()


def _downloads(resolver: Resolver, what: str, offered: Sequence[str], default: str) -> list[str]:
    """The release's own version, then the newer ones, then the older."""
    asked = resolver.asked(f"{what}-version")
    known = sorted({*offered, default} - {""}, key=Version)
    matching = [version for version in known if starts(version, asked)]
    if asked in known or not matching:
        return [asked]
    # Of rules that we do not know, the oldest patch release is the surest.
    by_preference = matching if resolver.target.downloads.certain else matching[::-1]
    patches = sorted({Version(version).release[:2]: version for version in by_preference}.values(), key=Version)
    pivot = Version(default or "0")
    return [
        *[default] * (default in matching),
        *(version for version in patches if Version(version) > pivot),
        *reversed([version for version in patches if Version(version) < pivot]),
    ]


def _toolkits(resolver: Resolver) -> list[Toolkit]:
    machine, extra = resolver.machine, roots(resolver)
    if extra and not resolver.asked("cuda-path"):
        inspected = (machine.inspect("cuda", root, "given", extra) for root in extra)
        found = [toolkit for toolkit in inspected if not isinstance(toolkit, Unusable)]
    else:
        found = list(resolver.candidates("cuda-path", "given", extra))
    wanted = resolver.asked("cuda-version")
    tested = resolver.target.tested.get("cuda", "")

    def preference(toolkit: Toolkit) -> tuple[bool, ...]:
        hinted = toolkit.how.isupper() or toolkit.how.startswith(("active", "nvcc"))
        return toolkit.version.major != 12, not hinted, not starts(toolkit.version, tested)

    found.sort(key=lambda toolkit: toolkit.version, reverse=True)
    found.sort(key=preference)
    matching = [toolkit for toolkit in found if starts(toolkit.version, wanted)]
    if found and not matching:
        there = listed(f"{toolkit.version} in {toolkit.path}" for toolkit in found[:5])
        fix = "Ask for a version that is there, or install that one."
        resolver.report(
            error(
                "cuda-missing", f"CUDA {wanted} was asked for, and there is {there}.", fix, "cuda-version", "cuda-path"
            )
        )
    elif not found and not resolver.asked("cuda-path"):
        resolver.report(checks.cuda.absent(resolver.choices, extra))
    return matching


def _nvml(resolver: Resolver, toolkit: Toolkit) -> Header | None:
    if not resolver.target.has("nvml"):
        return None
    if resolver.asked("nvml-header") not in ("", os.path.realpath(toolkit.layout.headers.get("nvml.h", "/"))):
        return next(iter(resolver.candidates("nvml-header")), None)
    return nvml_for(resolver.machine, toolkit)


def nvml_for(machine: Machine, toolkit: Toolkit) -> Header | None:
    """The toolkit's own, else any of the same CUDA major."""
    own = toolkit.layout.headers.get("nvml.h")
    if own and not isinstance(header := machine.inspect("nvml", own), Unusable):
        return Header(header.path, header.version, checks.cuda.OWN_HEADER)
    return next((header for header in machine.scan("nvml").found if header.version == toolkit.version.major), None)


def installed(resolver: Resolver, name: str, toolkit: Toolkit | None) -> Iterator[Library]:
    """The copies of cuDNN, NCCL or TensorRT: those beside the toolkit first. The rest are searched on demand."""
    if resolver.asked(f"{name}-path"):
        yield from resolver.candidates(f"{name}-path")
        return
    for root in (*roots(resolver), *([toolkit.path] if toolkit else [])):
        if not isinstance(library := resolver.machine.inspect(name, root), Unusable):
            yield library._replace(how="beside the toolkit")
    yield from _distinct(resolver.machine.scan(name))


@lru_cache(maxsize=3)
def _distinct(scan: Scan[Library]) -> list[Library]:
    """The first of each kind: a cluster has many copies that are all the same to the checks."""
    kinds: dict[object, Library] = {}
    for library in scan.found:
        kinds.setdefault((library.version, library.cuda_major), library)
    return list(kinds.values())


def _with_cudnn(resolver: Resolver, cuda: Cuda) -> Cuda:
    target, wanted = resolver.target, resolver.asked("cudnn-version")
    gpus = resolver.asked("cuda-capabilities")
    seen = () if gpus else resolver.machine.scan("gpus").found
    cuda = cuda._replace(capabilities=capabilities.parse(gpus) or capabilities.of(gpu.capability for gpu in seen))

    def options() -> Iterator[Cuda]:
        if cuda.toolkit or resolver.asked("cudnn-path"):
            for library in installed(resolver, "cudnn", cuda.toolkit):
                if starts(library.version, wanted):
                    yield cuda._replace(cudnn=library, cudnn_version=str(library.version))
        if target.has("cuda-download") and not resolver.asked("cudnn-path"):
            default = target.own_download("cudnn", cuda.series.major)
            for version in _downloads(resolver, "cudnn", target.downloads.cudnn, default):
                yield cuda._replace(cudnn_version=version)

    return resolver.best(
        options(), lambda option: checks.libraries.cudnn_fit(resolver.choices, option)
    ) or cuda._replace(cudnn_version=wanted)
