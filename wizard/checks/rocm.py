"""ROCm and AMD GPUs."""

from collections.abc import Iterator

from detectors.rocm import COMPONENTS, Rocm, has_library, has_library_in
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, listed, warning

_OLD_LIBRARIES = ("rocblas", "rocfft", "hiprand", "miopen", "rccl", "hipcc")
_AMD = "from AMD's repository (rocm.docs.amd.com), or without root in AMD's rocm/dev-ubuntu container"


def check(choices: Choices) -> Iterator[Finding]:
    if choices["accelerator"] != "rocm":
        return
    if not choices.target.has("rocm") or choices.host.system != "Linux":
        message = f"{choices.target.title} has no ROCm build here."
        yield error("accelerator-unsupported", message, "Choose another accelerator.", "accelerator")
        return
    if choices.rocm:
        yield from fit(choices, choices.rocm)
    elif not choices["rocm-path"]:
        fix = f"Choose another accelerator, or {_install(choices, ['rocm-ml-sdk'])}"
        yield error("rocm-missing", "ROCm is chosen, and it is not installed.", fix, "accelerator", "rocm-path")
    targets = choices["rocm-targets"]
    if targets and (left := sorted(set(choices.machine.scan("amd-gpus").found) - set(targets.split(",")))):
        message = f"Code for {targets} will not run on this machine's {listed(left)}."
        yield warning(
            "gpu-not-covered", message, f"Fine if it is for another machine. Otherwise add {left[0]}.", "rocm-targets"
        )


def fit(choices: Choices, rocm: Rocm) -> Iterator[Finding]:
    target = choices.target
    old = target.has("rocm-toolkit-path")
    what = f"ROCm {rocm.version} in {rocm.path}"
    if missing := [name for name in rocm.missing if not old or name in _OLD_LIBRARIES]:
        fix = _install(choices, [COMPONENTS[name].package for name in missing])
        yield error("rocm-components", f"{what} lacks {listed(missing)}.", fix, "rocm-path")
    if rocm.kind == "distribution":
        message = f"{what} is spread over the system's folders, and the rules need a tree of its own."
        yield warning("rocm-layout", message, _install(choices, ["rocm-ml-sdk"]), "rocm-path")
    fix = "Use an older ROCm, or the branch of AMD's fork that goes with this one."
    misplaced = list(_named_libraries(choices, rocm, fix))
    yield from misplaced
    if not misplaced and rocm.clang and target.rocm_clangs and rocm.clang not in target.rocm_clangs:
        message = f"The rules of {target.title} do not declare the headers of clang {rocm.clang}, which {what} has."
        yield warning("rocm-too-new", message, fix, "rocm-path")


def _named_libraries(choices: Choices, rocm: Rocm, fix: str) -> Iterator[Finding]:
    """The libraries that this tree's own rule looks for, each in the folder that the rule names."""
    target, host = choices.target, choices.host
    what = f"ROCm {rocm.version} in {rocm.path}"
    reported = {COMPONENTS[name].library for name in rocm.missing}
    moved, absent = [], []
    for entry in target.rocm_libraries:
        folder, _, library = entry.rpartition("/")
        if library in reported or has_library_in(host, f"{rocm.path}/{folder}", library):
            continue
        if folder and has_library(host, rocm.path, library):
            moved.append(f"lib{library} in {rocm.path}/{folder}")
        else:
            absent.append(library)
    if target.has("rocm-toolkit-path") and not has_library(host, rocm.path, "hip_hcc"):
        yield error("rocm-too-new", f"{target.title} links libhip_hcc, which {what} no longer has.", fix, "rocm-path")
    elif moved:
        message = f"{target.title} looks for {listed(moved)}. ROCm {rocm.version} keeps its libraries in lib instead."
        yield error("rocm-too-new", message, fix, "rocm-path")
    elif absent:
        message = f"{what} lacks {listed(f'lib{name}.so' for name in absent)}, which {target.title} links."
        yield error("rocm-components", message, _install(choices, [f"{name}-dev" for name in absent]), "rocm-path")


def _install(choices: Choices, packages: list[str]) -> str:
    names = " ".join(packages)
    if choices.machine.system.packager == "dnf":
        return f"sudo dnf install {(names + ' ').replace('-dev ', '-devel ')}{_AMD}"
    return f"sudo apt install {names} {_AMD}"
