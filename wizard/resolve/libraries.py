"""The libraries that come apart from a toolkit: finding their copies, and choosing NCCL and TensorRT."""

from collections.abc import Iterator
from functools import lru_cache, partial

from packaging.version import Version

from detectors.cuda import Toolkit
from detectors.cuda_components import NVPRUNE
from detectors.cuda_libraries import Library
from detectors.scan import FoundVia, How, Scan, Unusable
from wizard.checks import libraries
from wizard.checks.advice import install_cuda_parts
from wizard.model.findings import PERFECT, note, score
from wizard.model.ids import Notice
from wizard.model.option import Located, Origin
from wizard.options.table import (
    CUDA_SEARCH_PATHS,
    NCCL,
    NCCL_PATH,
    NCCL_VERSION,
    TENSORRT,
    TENSORRT_PATH,
    TENSORRT_VERSION,
)
from wizard.resolve.resolver import Resolver, best, matches


def installed(
    resolver: Resolver, option: Located[Library], toolkit: Toolkit | None, version: Version | None
) -> Iterator[Library]:
    """The copies of one version of cuDNN, NCCL or TensorRT."""
    return (library for library in _copies(resolver, option, toolkit) if matches(library.version, version))


def _copies(resolver: Resolver, option: Located[Library], toolkit: Toolkit | None) -> Iterator[Library]:
    """Those beside the toolkit first. The machine is searched only if the caller wants more."""
    if resolver.asked(option):
        yield from resolver.candidates(option)
        return
    roots = list(resolver.asked(CUDA_SEARCH_PATHS) or ())
    if toolkit:
        roots.append(toolkit.path)
    for root in roots:
        library = resolver.machine.inspect(option.typed_detector, root)
        if not isinstance(library, Unusable):
            yield library._replace(how=How(FoundVia.BESIDE_TOOLKIT))
    yield from _distinct(resolver.machine.scan(option.typed_detector))


@lru_cache(maxsize=3)
def _distinct(scan: Scan[Library]) -> list[Library]:
    """The first of each kind: a cluster has many copies that are all the same to the checks."""
    kinds: dict[tuple[Version, int | None], Library] = {}
    for library in scan.found:
        kinds.setdefault((library.version, library.cuda_major), library)
    return list(kinds.values())


def choose(resolver: Resolver) -> None:
    choices = resolver.choices
    if not choices.cuda:  # what was asked for stands, to be written under --force
        return
    _nccl(resolver)
    resolver.take(TENSORRT)
    if choices[TENSORRT]:
        copies = installed(resolver, TENSORRT_PATH, choices.toolkit, resolver.asked(TENSORRT_VERSION))
        choices.tensorrt = best(copies, partial(libraries.tensorrt_fit, choices))
        resolver.record_found(TENSORRT_PATH, choices.tensorrt)
        if choices.tensorrt:
            resolver.record(TENSORRT_VERSION, choices.tensorrt.version)


def _nccl(resolver: Resolver) -> None:
    """Built from source as stock does; failing that an installed one; failing that none."""
    choices = resolver.choices
    if resolver.asked(NCCL) is False:
        resolver.take(NCCL)
        return
    wants_installed = resolver.asked(NCCL_PATH) or resolver.asked(NCCL_VERSION)
    if not wants_installed and libraries.can_build_nccl(choices):
        resolver.take(NCCL)
        return

    copies = installed(resolver, NCCL_PATH, choices.toolkit, resolver.asked(NCCL_VERSION))
    library = best(copies, partial(libraries.nccl_fit, choices))
    if library and not wants_installed and score(libraries.nccl_fit(choices, library)) != PERFECT:
        library = None
    resolver.derive(NCCL, bool(wants_installed or library), Origin.DEFAULT)
    if library:
        choices.nccl = library
        resolver.record_found(NCCL_PATH, library)
        resolver.record(NCCL_VERSION, library.version)
    elif not choices[NCCL] and choices.toolkit:
        message = "NCCL is off: building it needs nvprune, which the toolkit lacks, and no installed one can be used."
        fix = f"For several GPUs: {install_cuda_parts(choices, choices.toolkit, [NVPRUNE])}"
        resolver.report(note(Notice.NCCL_OFF, message, fix, NCCL))
