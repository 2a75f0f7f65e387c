"""NCCL and TensorRT."""

from detectors.cuda_libraries import Library
from wizard import checks
from wizard.model.findings import Finding, note
from wizard.resolve.cuda_candidates import installed
from wizard.resolve.resolver import Resolver, starts


def settle(resolver: Resolver) -> None:
    choices = resolver.choices
    if not choices.cuda:  # what was asked for stands, to be written under --force
        resolver.settle("nccl", "on")
        resolver.settle("tensorrt", "off")
        return
    _nccl(resolver)
    if resolver.settle("tensorrt", "off") == "on":
        choices.tensorrt = _record(resolver, "tensorrt", _best(resolver, "tensorrt"))


def _nccl(resolver: Resolver) -> None:
    """Built from source as stock does; failing that an installed one; failing that none."""
    choices, target = resolver.choices, resolver.target
    if resolver.asked("nccl") == "off":
        resolver.settle("nccl")
        return
    wanted = resolver.asked("nccl-path") or resolver.asked("nccl-version")
    buildable = not checks.libraries.lacks_nvprune(choices)
    library = _best(resolver, "nccl") if wanted or not buildable else None
    if (
        library
        and not wanted
        and (target.has("broken-system-nccl") or resolver.rank(_fit(resolver, "nccl", library))[0])
    ):
        library = None
    if resolver.settle("nccl", "on" if wanted or buildable or library else "off") == "on":
        choices.nccl = _record(resolver, "nccl", library)
    else:
        message = "NCCL is off: building it needs nvprune, which the toolkit lacks, and no installed one can be used."
        fix = f"For several GPUs: {checks.advice.cuda_packages(choices, choices.cuda, ['nvprune'])}"
        resolver.report(note("nccl-off", message, fix, "nccl"))


def _fit(resolver: Resolver, name: str, library: Library) -> list[Finding]:
    return list(checks.libraries.fit(resolver.choices, name, library, resolver.choices.cuda))


def _best(resolver: Resolver, name: str) -> Library | None:
    cuda = resolver.choices.cuda
    found = installed(resolver, name, cuda.toolkit if cuda else None)
    matching = (library for library in found if starts(library.version, resolver.asked(f"{name}-version")))
    return resolver.best(matching, lambda library: _fit(resolver, name, library))


def _record(resolver: Resolver, name: str, library: Library | None) -> Library | None:
    if library:
        resolver.record(f"{name}-path", library.path, reason=library.how)
        resolver.record(f"{name}-version", str(library.version))
    return library
