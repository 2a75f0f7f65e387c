"""The five panels: what is on the machine, and what the build does with it."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from detectors.cuda import Toolkit
from detectors.cuda_libraries import Library
from detectors.gpus import Gpu
from detectors.nvml_header import Header
from detectors.python import Python
from detectors.registry import (
    AMD_GPUS,
    CUDNN_COPIES,
    MPI_INSTALLS,
    NCCL_COPIES,
    NVIDIA_GPUS,
    NVML_HEADERS,
    PYTHONS,
    ROCM_INSTALLS,
    TENSORRT_COPIES,
    TOOLKITS,
    Detector,
    PathDetector,
)
from detectors.rocm import Rocm
from detectors.scan import Candidate, FoundVia
from wizard.model.alternatives import CudaSource
from wizard.model.capabilities import Capability
from wizard.model.choices import Choices
from wizard.model.findings import Finding, has_errors
from wizard.model.ids import Error
from wizard.model.machine import Machine
from wizard.model.option import AnyOption
from wizard.model.traits import Trait
from wizard.options.table import (
    CUDA_PATH,
    CUDA_SOURCE,
    CUDA_VERSION,
    CUDNN_VERSION,
    MPI_HOME,
    NVML_HEADER,
    PYTHON,
    PYTHON_VERSION,
    ROCM_PATH,
)
from wizard.pipeline import Report

_SHORT_NAMES = {FoundVia.ACTIVE_VENV: "venv", FoundVia.ACTIVE_CONDA: "conda", FoundVia.PYENV_SELECTED: "pyenv"}


class PanelState(Enum):
    """The values are the signs that stand for them."""

    SEARCHING = "…"
    FOUND = "✓"
    INCOMPLETE = "!"
    ABSENT = "–"
    FAILED = "✗"


class Topic(NamedTuple):
    title: str
    option: AnyOption  # set by picking a candidate
    detector: PathDetector[Candidate]  # lists the candidates
    used: Callable[[Choices], Candidate | None]
    second_line: Callable[[Machine, Choices | None], str]
    if_missing: Error | None = None  # a finding of this panel, whatever option it blames
    others: tuple[Detector[object], ...] = ()  # what else it tells of

    @property
    def detectors(self) -> tuple[Detector[object], ...]:
        return (self.detector, *self.others)


class Panel(NamedTuple):
    topic: Topic
    state: PanelState = PanelState.SEARCHING
    lines: tuple[str, str] = ("searching", "")


def _python(machine: Machine, choices: Choices | None) -> str:
    if choices and choices.python and choices.python.series != choices[PYTHON_VERSION]:
        return f"builds {choices[PYTHON_VERSION]}"
    more = len(machine.scan(PYTHONS).found) - 1
    return f"{more} more found" if more > 0 else ""


def _cuda(machine: Machine, choices: Choices | None) -> str:
    scan = machine.scan(NVIDIA_GPUS)
    if scan.found:
        gpu = scan.found[0]
        count = f"{len(scan.found)}x " if len(scan.found) > 1 else ""
        name = gpu.name.removeprefix("NVIDIA ").removeprefix("GeForce ")
        return f"{count}{name} ({Capability(gpu.capability).dotted})"
    if scan.problems:
        return "GPU unreadable"
    if choices and choices.cuda and not choices.toolkit:
        return f"fetches {choices.cuda.version}"
    if choices and not choices.target.has(Trait.CUDA):
        return "not in release"
    return "no GPU seen"


def _used_header(choices: Choices) -> Header | None:
    return choices.cuda.nvml if choices.cuda else None


def _nvml(machine: Machine, choices: Choices | None) -> str:
    if not choices:
        return ""
    if header := _used_header(choices):
        return "in the toolkit" if header.is_in_toolkit else "from elsewhere"
    return "downloaded" if choices[CUDA_SOURCE] is CudaSource.DOWNLOADED else "not needed"


def _rocm(machine: Machine, choices: Choices | None) -> str:
    if choices and not choices.target.has(Trait.ROCM):
        return "not in release"
    if gpus := machine.scan(AMD_GPUS).found:
        return ", ".join(sorted(set(gpus)))
    return "no GPU seen" if choices and choices.rocm else "not used"


def _mpi(machine: Machine, choices: Choices | None) -> str:
    if not choices or not choices.mpi:
        return "not used"
    return "built in" if choices.target.has(Trait.MPI_CODE) else "as MPI_HOME"


_BESIDE_CUDA = (NVIDIA_GPUS, CUDNN_COPIES, NCCL_COPIES, TENSORRT_COPIES)
TOPICS = (
    Topic("Python", PYTHON, PYTHONS, lambda choices: choices.python, _python),
    Topic("CUDA", CUDA_PATH, TOOLKITS, lambda choices: choices.toolkit, _cuda, Error.CUDA_MISSING, _BESIDE_CUDA),
    Topic("nvml.h", NVML_HEADER, NVML_HEADERS, _used_header, _nvml),
    Topic("ROCm", ROCM_PATH, ROCM_INSTALLS, lambda choices: choices.rocm, _rocm, Error.ROCM_MISSING, (AMD_GPUS,)),
    Topic("MPI", MPI_HOME, MPI_INSTALLS, lambda choices: choices.mpi, _mpi, Error.MPI_MISSING),
)


def of(machine: Machine, report: Report | None) -> list[Panel]:
    """Never waits. With no report yet, a panel shows the first thing that was found."""
    return [_panel(machine, report, topic) for topic in TOPICS]


def _panel(machine: Machine, report: Report | None, topic: Topic) -> Panel:
    machine.start(*topic.detectors)
    if not all(map(machine.is_ready, topic.detectors)):
        return Panel(topic)
    choices = report.choices if report else None
    used = topic.used(choices) if choices else None
    # The search knows how a path was found; a path that was only given does not.
    shown = next((one for one in machine.scan(topic.detector).found if not used or one.path == used.path), used)

    findings = report.findings if report else []
    own = [one for one in findings if one.main_option is topic.option or one.id is topic.if_missing]
    lines = (_first_line(topic, shown, choices if used else None), topic.second_line(machine, choices))
    if topic.option is NVML_HEADER and choices and not used and has_errors(own):
        lines = (f"not in {choices.text(CUDA_VERSION)}", "needed")
    return Panel(topic, _state(machine, topic, shown, used is not None, own), lines)


def _first_line(topic: Topic, shown: Candidate | None, using_it: Choices | None) -> str:
    if not shown:
        return "not found" if topic.option is NVML_HEADER else "not installed"
    if isinstance(shown, Python):
        return f"{shown.label}, {_SHORT_NAMES.get(shown.how.via, shown.how)}"
    if isinstance(shown, Toolkit) and using_it and (cudnn := using_it[CUDNN_VERSION]):
        return f"{shown.version} cuDNN {'.'.join(map(str, cudnn.release[:2]))}"
    return shown.label


def _state(
    machine: Machine, topic: Topic, shown: Candidate | None, is_used: bool, own: Sequence[Finding]
) -> PanelState:
    # Once something is in use, a broken rival does not matter. A driver that does not answer always does.
    relevant = [detector for detector in topic.detectors if not is_used or detector is NVIDIA_GPUS]
    if has_errors(own) or any(machine.scan(detector).problems for detector in relevant):
        return PanelState.FAILED
    if not shown:
        return PanelState.ABSENT
    if _lacks_parts(shown) or any(finding.is_problem for finding in own):
        return PanelState.INCOMPLETE
    return PanelState.FOUND


def _lacks_parts(found: Candidate) -> bool:
    if isinstance(found, Toolkit):
        return bool(found.missing_essentials)
    return isinstance(found, Rocm) and bool(found.missing)


def purpose(choices: Choices, topic: Topic) -> str:
    """What the build does with a panel's subject, as a sentence."""
    if used := topic.used(choices):
        return f"The build uses {used.path}."
    is_part_of_cuda = topic.option is CUDA_PATH or topic.option is NVML_HEADER
    if is_part_of_cuda and choices[CUDA_SOURCE] is CudaSource.DOWNLOADED:
        return f"Not needed: Bazel downloads CUDA {choices[CUDA_VERSION]}."
    if reason := choices.locked.get(topic.option):
        return f"Not used: {reason}."
    return "The build needs it, and none fits."


def facts(machine: Machine, topic: Topic) -> list[str]:
    """What else was found, and what went wrong."""
    lines = [_describe(found) for detector in topic.others for found in machine.scan(detector).found]
    return lines + [
        f"Problem: {problem}" for detector in topic.detectors for problem in machine.scan(detector).problems
    ]


def _describe(found: object) -> str:
    if isinstance(found, Gpu):
        capability = Capability(found.capability).dotted
        return f"{found.name} ({capability}), {found.memory / 2**30:.0f} GiB, driver {found.driver}"
    if isinstance(found, Library):
        return f"{found.label} in {found.path}"
    return str(found)
