"""The answers that can be offered for an option, each with the reason why it would not fit."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from packaging.version import Version

from detectors.cuda_libraries import KINDS
from wizard import checks
from wizard.model import nvidia
from wizard.model.capabilities import Capability
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding
from wizard.options import OPTIONS, Option
from wizard.resolve.cuda_candidates import nvml_for
from wizard.ui.panels import describe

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


def fixed(option: Option) -> list[Answer]:
    """All the answers, for an option that takes no others."""
    return [Answer(word, word) for word in (("on", "off") if option.kind == "switch" else option.choices)]


def of(choices: Choices, name: str) -> list[Answer]:
    """What an editor lists. Anything else can be typed, where the option is not a plain choice."""
    target, option = choices.target, OPTIONS[name]
    if closed := fixed(option):
        return closed
    if option.scan:
        hermetic = [Answer("hermetic", "hermetic", "Bazel downloads clang")] * (
            name == "compiler" and target.has("compiler-download")
        )
        return hermetic + candidates(choices, option.scan)
    if option.kind == "capabilities":
        return _gpu_targets(choices)
    if option.kind == "gfx":
        return [
            Answer(gfx, gfx, cards + " (in this machine)" * (gfx in choices.machine.scan("amd-gpus").found))
            for gfx, cards in _AMD_CARDS.items()
        ]
    hermetic_cuda = choices["cuda-source"] == "hermetic"
    versions = {
        "python-version": target.pythons,
        "cuda-version": sorted(target.downloads.cuda, key=Version) if hermetic_cuda else (),
        "cudnn-version": sorted(target.downloads.cudnn, key=Version) if target.has("cuda-download") else (),
    }
    return [Answer(version, version) for version in reversed(versions.get(name, ()))]


def candidates(choices: Choices, scan: str) -> list[Answer]:
    return [
        Answer(
            found.path,
            describe(scan, found),
            getattr(found, "how", ""),
            _worst(choices, _objections(choices, scan, found)).replace(f" in {found.path}", ""),
        )
        for found in choices.machine.scan(scan).found
    ]


def _gpu_targets(choices: Choices) -> list[Answer]:
    """Those of this machine first, then those that can be compiled, the newest first."""
    seen, cuda = {gpu.capability for gpu in choices.machine.scan("gpus").found}, choices.cuda
    ranked = []
    for number, facts in nvidia.capabilities().items():
        item = Capability(number)
        unfit = bool(cuda and checks.gpus.obstacle(choices, cuda, choices.compiler, item))
        remark = facts["cards"] + " (in this machine)" * (number in seen)
        ranked.append(
            (
                (number not in seen, unfit, -number),
                Answer(item.dotted, item.dotted, remark, "needs other tools" * unfit),
            )
        )
    return [answer for _, answer in sorted(ranked)]


def _worst(choices: Choices, findings: Iterable[Finding]) -> str:
    serious = [finding for finding in findings if finding.severity != "note" and choices.heeds(finding.id)]
    return min(serious, key=lambda finding: finding.severity).message if serious else ""


def _objections(choices: Choices, scan: str, found: Any) -> Iterable[Finding]:
    cuda = choices.cuda
    if scan == "cuda" and choices.target.has("cuda"):
        other = Cuda(
            str(found.version), found, nvml_for(choices.machine, found), capabilities=cuda.capabilities if cuda else ()
        )
        return checks.cuda.toolkit_fit(choices, other)
    if scan == "compilers":
        return checks.compilers.fit(
            choices, found, cuda and cuda._replace(compiler="nvcc" if found.family == "gcc" else cuda.compiler)
        )
    if scan == "nvml" and cuda and cuda.toolkit:
        return checks.cuda.nvml_fit(choices, cuda._replace(nvml=found))
    if scan == "cudnn" and cuda:
        return checks.libraries.cudnn_fit(choices, cuda._replace(cudnn=found, cudnn_version=str(found.version)))
    if scan in KINDS:
        return checks.libraries.fit(choices, scan, found, cuda)
    rules: dict[str, Callable[..., Iterable[Finding]]] = {
        "python": checks.python.fit,
        "rocm": checks.rocm.fit,
        "bazel": checks.bazel.fit,
    }
    return rules[scan](choices, found) if scan in rules else ()
