"""The five panels: what is on the machine, and what the build does with it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from detectors.cuda_libraries import KINDS
from wizard import checks
from wizard.model.capabilities import Capability
from wizard.model.choices import Choices, Cuda
from wizard.model.machine import Machine
from wizard.pipeline import Report

GLYPHS = {"searching": "…", "found": "✓", "incomplete": "!", "absent": "–", "failed": "✗"}


class Kind(NamedTuple):
    title: str
    option: str  # set by picking a candidate
    scans: tuple[str, ...]  # the first lists the candidates


KINDS_OF_PANEL = (
    Kind("Python", "python", ("python",)),
    Kind("CUDA", "cuda-path", ("cuda", "gpus", "cudnn", "nccl", "tensorrt")),
    Kind("nvml.h", "nvml-header", ("nvml",)),
    Kind("ROCm", "rocm-path", ("rocm", "amd-gpus")),
    Kind("MPI", "mpi-home", ("mpi",)),
)


class Panel(NamedTuple):
    kind: Kind
    state: str
    lines: tuple[str, str]


def of(machine: Machine, report: Report | None) -> list[Panel]:
    """Never waits. With no report yet, a panel shows the first thing that was found."""
    return [_panel(machine, report, kind) for kind in KINDS_OF_PANEL]


def _panel(machine: Machine, report: Report | None, kind: Kind) -> Panel:
    machine.start(kind.scans)
    if not all(map(machine.ready, kind.scans)):
        return Panel(kind, "searching", ("searching", ""))
    found = machine.scan(kind.scans[0]).found
    choices = report.choices if report else None
    used = choices and _used(choices, kind.option)
    # The search knows how a path was found; a path that was only given does not.
    shown = next((one for one in found if not used or one.path == used.path), used)
    first = (
        describe(kind.scans[0], shown) if shown else "not found" if kind.option == "nvml-header" else "not installed"
    )
    if shown and kind.option == "python":
        first += f", {shown.how.removeprefix('active ').split(',')[0].removesuffix(' environment')}"
    if used and choices and kind.option == "cuda-path" and (cudnn := choices["cudnn-version"]):
        first = f"{used.version} cuDNN {'.'.join(cudnn.split('.')[:2])}"
    second = _SECOND_LINES[kind.option](machine, choices, used)
    blaming = (
        [f for f in report.findings if kind.option in f.options[:1] or f.id == _OWN_IDS.get(kind.option)]
        if report
        else []
    )
    severities = {finding.severity for finding in blaming}
    if kind.option == "nvml-header" and not used and "error" in severities and choices:
        first, second = f"not in {choices['cuda-version']}", "needed"
    if "error" in severities or any(machine.scan(name).problems for name in kind.scans if not used or name == "gpus"):
        return Panel(kind, "failed", (first, second))
    lacks = [name for name in getattr(shown, "missing", ()) if name not in ("nvml.h", "nvprune")]
    state = "absent" if not shown else "incomplete" if lacks or "warning" in severities else "found"
    return Panel(kind, state, (first, second))


_OWN_IDS = {"rocm-path": "rocm-missing", "mpi-home": "mpi-missing", "cuda-path": "cuda-missing"}


def _used(choices: Choices, option: str) -> Any:
    cuda = choices.cuda or Cuda("")
    return {
        "python": choices.python,
        "cuda-path": cuda.toolkit,
        "nvml-header": cuda.nvml,
        "rocm-path": choices.rocm,
        "mpi-home": choices.mpi,
    }[option]


def describe(scan: str, found: Any) -> str:
    if scan == "nvml":
        return f"for CUDA {found.version}"
    if scan in ("compilers", "mpi"):
        return str(found)
    if scan in ("cuda", "rocm"):
        return str(found.version) + f", {found.kind}" * (found.kind not in ("nvidia", "amd"))
    version = getattr(found, "version", "")
    return (
        f"{KINDS[scan].title} {version}"
        if scan in KINDS
        else str(version or {"bazel": "Bazelisk"}.get(scan, scan.upper()))
    )


def _python(machine: Machine, choices: Choices | None, used: Any) -> str:
    if choices and used and used.series != choices["python-version"]:
        return f"builds {choices['python-version']}"
    more = len(machine.scan("python").found) - 1
    return f"{more} more found" if more > 0 else ""


def _cuda(machine: Machine, choices: Choices | None, used: Any) -> str:
    gpus = machine.scan("gpus")
    if gpus.found:
        name = gpus.found[0].name.removeprefix("NVIDIA ").removeprefix("GeForce ")
        return f"{f'{len(gpus.found)}x ' * (len(gpus.found) > 1)}{name} ({Capability(gpus.found[0].capability).dotted})"
    if gpus.problems:
        return "GPU unreadable"
    if choices and choices.cuda and not used:
        return f"fetches {choices.cuda.version}"
    return "no GPU seen" if not choices or choices.target.has("cuda") else "not in release"


def _nvml(machine: Machine, choices: Choices | None, used: Any) -> str:
    if not choices:
        return ""
    if used:
        return "in the toolkit" if used.how == checks.cuda.OWN_HEADER else "from elsewhere"
    return "downloaded" if choices["cuda-source"] == "hermetic" else "not needed"


def _rocm(machine: Machine, choices: Choices | None, used: Any) -> str:
    if choices and not choices.target.has("rocm"):
        return "not in release"
    return ", ".join(sorted(set(machine.scan("amd-gpus").found))) or ("no GPU seen" if used else "not used")


def _mpi(machine: Machine, choices: Choices | None, used: Any) -> str:
    return "not used" if not (used and choices) else "built in" if choices.target.has("mpi-code") else "as MPI_HOME"


_SECOND_LINES: dict[str, Callable[[Machine, Choices | None, Any], str]] = {
    "python": _python,
    "cuda-path": _cuda,
    "nvml-header": _nvml,
    "rocm-path": _rocm,
    "mpi-home": _mpi,
}


def purpose(choices: Choices, kind: Kind) -> str:
    """What the build does with a panel's subject, as a sentence."""
    if used := _used(choices, kind.option):
        return f"The build uses {used.path}."
    if choices["cuda-source"] == "hermetic" and kind.option in ("cuda-path", "nvml-header"):
        return f"Not needed: Bazel downloads CUDA {choices['cuda-version']}."
    reason = choices.locked.get(kind.option)
    return f"Not used: {reason}." if reason else "The build needs it, and none fits."


def facts(machine: Machine, kind: Kind) -> list[str]:
    """What else was found, and what went wrong."""
    lines = []
    for name in kind.scans[1:]:
        for found in machine.scan(name).found:
            if name == "gpus":
                lines.append(
                    f"{found.name} ({Capability(found.capability).dotted}), "
                    f"{found.memory / 2**30:.0f} GiB, driver {found.driver}"
                )
            else:
                lines.append(found if name == "amd-gpus" else f"{describe(name, found)} in {found.path}")
    return lines + [f"Problem: {problem}" for name in kind.scans for problem in machine.scan(name).problems]
