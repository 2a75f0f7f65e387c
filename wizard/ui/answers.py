"""The answers that can be offered for an option, each with the reason why it would not fit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from detectors.bazel import Bazel
from detectors.compilers import Compiler
from detectors.cuda import Toolkit
from detectors.cuda_libraries import NCCL_LIBRARY, TENSORRT_LIBRARY, Library
from detectors.nvml_header import Header
from detectors.python import Python
from detectors.registry import AMD_GPUS, COMPILERS, NVIDIA_GPUS, PathDetector
from detectors.rocm import Rocm
from detectors.scan import Candidate
from wizard.checks import bazel, compilers, cuda, gpus, libraries, python, rocm
from wizard.model import nvidia
from wizard.model.alternatives import CudaCompiler, CudaSource
from wizard.model.capabilities import Capability
from wizard.model.choices import DOWNLOADED_CLANG, Choices, Cuda
from wizard.model.findings import Finding
from wizard.model.option import AnyOption
from wizard.model.traits import Trait
from wizard.options.table import (
    COMPILER,
    CUDA_CAPABILITIES,
    CUDA_SOURCE,
    CUDA_VERSION,
    CUDNN_VERSION,
    PYTHON_VERSION,
    ROCM_TARGETS,
)
from wizard.resolve.cuda_candidates import nvml_for

_AMD_CARDS = {
    "gfx908": "MI100",
    "gfx90a": "MI200",
    "gfx942": "MI300",
    "gfx950": "MI350",
    "gfx1030": "RX 6800, 6900",
    "gfx1100": "RX 7900",
    "gfx1101": "RX 7700, 7800",
    "gfx1151": "Ryzen AI Max",
    "gfx1200": "RX 9060",
    "gfx1201": "RX 9070",
}


class Answer(NamedTuple):
    text: str
    label: str
    remark: str = ""
    objection: str = ""  # why it does not fit


def fixed(option: AnyOption) -> list[Answer]:
    """All the answers, for an option that takes no others."""
    return [Answer(word, word) for word in option.form.answers]


def of(choices: Choices, option: AnyOption) -> list[Answer]:
    """What an editor lists. Anything else can be typed, where the option is not a plain choice."""
    if option.form.answers:
        return fixed(option)
    if option is COMPILER and choices.target.has(Trait.COMPILER_DOWNLOAD):
        downloaded = Answer(DOWNLOADED_CLANG.path, DOWNLOADED_CLANG.path, "Bazel downloads clang")
        return [downloaded, *candidates(choices, COMPILERS)]
    if option.detector:
        return candidates(choices, option.detector)
    if option is CUDA_CAPABILITIES:
        return _nvidia_targets(choices)
    if option is ROCM_TARGETS:
        seen = choices.machine.scan(AMD_GPUS).found
        return [Answer(gfx, gfx, _cards(cards, gfx in seen)) for gfx, cards in _AMD_CARDS.items()]
    return [Answer(str(version), str(version)) for version in reversed(_versions(choices, option))]


def candidates(choices: Choices, detector: PathDetector[Candidate]) -> list[Answer]:
    answers = []
    for found in choices.machine.scan(detector).found:
        objection = _worst(choices, _objections(choices, found)).replace(f" in {found.path}", "")
        answers.append(Answer(found.path, found.label, str(found.how), objection))
    return answers


def _versions(choices: Choices, option: AnyOption) -> Sequence[object]:
    """Oldest first."""
    target = choices.target
    if option is PYTHON_VERSION:
        return target.pythons
    if option is CUDA_VERSION and choices[CUDA_SOURCE] is CudaSource.DOWNLOADED:
        return sorted(target.downloads.cuda)
    if option is CUDNN_VERSION and target.has(Trait.CUDA_DOWNLOAD):
        return sorted(target.downloads.cudnn)
    return ()


def _nvidia_targets(choices: Choices) -> list[Answer]:
    """Those of this machine first, then those that can be compiled, the newest first."""
    seen = {gpu.capability for gpu in choices.machine.scan(NVIDIA_GPUS).found}
    ranked = {}
    for number, generation in nvidia.gpu_generations().items():
        item = Capability(number)
        fits = not choices.cuda or gpus.can_build_for(choices.target, choices.cuda, choices.compiler, item)
        answer = Answer(
            item.dotted, item.dotted, _cards(generation.cards, number in seen), "" if fits else "needs other tools"
        )
        ranked[number in seen, fits, number] = answer
    return [ranked[rank] for rank in sorted(ranked, reverse=True)]


def _cards(cards: str, is_seen: bool) -> str:
    return f"{cards} (in this machine)" if is_seen else cards


def _worst(choices: Choices, findings: Iterable[Finding]) -> str:
    problems = [finding for finding in findings if finding.is_problem and finding.id not in choices.ignored]
    return min(problems, key=lambda finding: finding.severity.order).message if problems else ""


def _objections(choices: Choices, found: Candidate) -> Iterable[Finding]:
    """What the checks would say if a candidate took the place of what is chosen."""
    chosen = choices.cuda
    if isinstance(found, Python):
        return python.fit(choices, found)
    if isinstance(found, Rocm):
        return rocm.fit(choices, found)
    if isinstance(found, Bazel):
        return bazel.fit(choices, found)
    if isinstance(found, Compiler):
        if chosen and found.is_gcc:
            chosen = chosen._replace(compiler=CudaCompiler.NVCC)
        return compilers.fit(choices, found, chosen)
    if isinstance(found, Toolkit) and choices.target.has(Trait.CUDA):
        other = Cuda(found.version, found, nvml_for(choices.machine, found))
        return cuda.toolkit_fit(choices, other._replace(capabilities=chosen.capabilities if chosen else ()))
    if isinstance(found, Header) and choices.toolkit:
        return cuda.nvml_fit(choices, choices.toolkit, found)
    if isinstance(found, Library):
        return _library_objections(choices, found)
    return ()


def _library_objections(choices: Choices, library: Library) -> Iterable[Finding]:
    if library.kind is NCCL_LIBRARY:
        return libraries.nccl_fit(choices, library)
    if library.kind is TENSORRT_LIBRARY:
        return libraries.tensorrt_fit(choices, library)
    if choices.cuda:
        return libraries.cudnn_fit(choices, choices.cuda._replace(cudnn=library, cudnn_version=library.version))
    return ()
