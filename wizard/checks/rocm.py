"""ROCm and AMD GPUs."""

import re
import shlex
from collections.abc import Iterator, Mapping

from detectors.places import Packaging
from detectors.registry import AMD_GPUS
from detectors.rocm import Rocm, has_library, has_library_in
from detectors.system import Packager
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, warning
from wizard.model.ids import Error, Notice
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, ROCM_PATH, ROCM_TARGETS
from wizard.wording import listed

_FROM_AMD = "from AMD's repository (rocm.docs.amd.com), or without root in AMD's rocm/dev-ubuntu container"
_ROCM_WITHOUT_OLD_FOLDERS = 6
_USE_OLDER = "Use an older ROCm, or the branch of AMD's fork that goes with this one."


def check(choices: Choices) -> Iterator[Finding]:
    if choices[ACCELERATOR] is not Accelerator.ROCM:
        return
    if not choices.target.has(Trait.ROCM) or not choices.host.is_linux:
        message = f"{choices.target.title} has no ROCm build here."
        yield error(Error.ACCELERATOR_UNSUPPORTED, message, "Choose another accelerator.", ACCELERATOR)
        return
    if choices.rocm:
        yield from fit(choices, choices.rocm)
    elif not choices[ROCM_PATH]:
        fix = f"Choose another accelerator, or {_install(choices, ['rocm-ml-sdk'])}"
        yield error(Error.ROCM_MISSING, "ROCm is chosen, and it is not installed.", fix, ACCELERATOR, ROCM_PATH)
    left_out = sorted(set(choices.machine.scan(AMD_GPUS).found) - set(choices[ROCM_TARGETS]))
    if choices[ROCM_TARGETS] and left_out:
        message = f"Code for {choices.text(ROCM_TARGETS)} will not run on this machine's {listed(left_out)}."
        fix = f"Fine if it is for another machine. Otherwise add {left_out[0]}."
        yield warning(Notice.GPU_NOT_COVERED, message, fix, ROCM_TARGETS)


def fit(choices: Choices, rocm: Rocm) -> Iterator[Finding]:
    target = choices.target
    what = f"ROCm {rocm.version} in {rocm.path}"
    missing = [part for part in rocm.missing if part.always_needed or not target.has(Trait.ROCM_TOOLKIT_PATH)]
    if missing:
        fix = _install(choices, [part.package for part in missing])
        yield error(Error.ROCM_COMPONENTS, f"{what} lacks {listed(missing)}.", fix, ROCM_PATH)
    if rocm.packaging is Packaging.DISTRIBUTION:
        message = f"{what} is spread over the system's folders, and the rules need a tree of its own."
        yield warning(Notice.ROCM_LAYOUT, message, _install(choices, ["rocm-ml-sdk"]), ROCM_PATH)
    if finding := _named_libraries(choices, rocm, what):
        yield finding
    elif rocm.clang and target.rocm_clangs and rocm.clang not in target.rocm_clangs:
        message = f"The rules of {target.title} do not declare the headers of clang {rocm.clang}, which {what} has."
        yield warning(Notice.ROCM_CLANG_UNKNOWN, message, _USE_OLDER, ROCM_PATH)


def _named_libraries(choices: Choices, rocm: Rocm, what: str) -> Finding | None:
    """The libraries that this tree's own rule looks for, each in the folder that the rule names."""
    target, host = choices.target, choices.host
    if target.has(Trait.ROCM_TOOLKIT_PATH) and not has_library(host, rocm.path, "hip_hcc"):
        message = f"{target.title} links libhip_hcc, which {what} no longer has."
        return error(Error.ROCM_TOO_NEW, message, _USE_OLDER, ROCM_PATH)

    reported = {part.library for part in rocm.missing}
    moved: dict[str, str] = {}
    absent = []
    for entry in target.rocm_libraries:
        folder, _, library = entry.rpartition("/")
        if library in reported or has_library_in(host, f"{rocm.path}/{folder}", library):
            continue
        if folder and has_library(host, rocm.path, library):
            moved[f"{rocm.path}/{folder}"] = library
        else:
            absent.append(library)
    if absent:
        message = f"{what} lacks {listed(f'lib{name}.so' for name in absent)}, which {target.title} links."
        return error(Error.ROCM_COMPONENTS, message, _install(choices, [f"{name}-dev" for name in absent]), ROCM_PATH)
    return _old_folders(target, rocm, moved) if moved else None


def _old_folders(target: Target, rocm: Rocm, libraries: Mapping[str, str]) -> Finding:
    """ROCm 5 keeps its old folders as links, so there one can only have got lost. ROCm 6 has dropped them."""
    wanted = listed(f"lib{library} in {folder}" for folder, library in libraries.items())
    message = f"{target.title} looks for {wanted}. ROCm {rocm.version} keeps its libraries in lib instead."
    if rocm.version.major >= _ROCM_WITHOUT_OLD_FOLDERS:
        return error(Error.ROCM_TOO_NEW, message, _USE_OLDER, ROCM_PATH)
    commands = [shlex.join(["sudo", "ln", "-s", ".", folder]) for folder in libraries]
    fix = f"The build fails until that link is back. Install ROCm again, or run: {' && '.join(commands)}"
    return warning(Notice.ROCM_LAYOUT, message, fix, ROCM_PATH)


def _install(choices: Choices, packages: list[str]) -> str:
    if choices.system.packager is Packager.DNF:
        rpms = [re.sub(r"-dev$", "-devel", package) for package in packages]
        return f"sudo dnf install {' '.join(rpms)} {_FROM_AMD}"
    return f"sudo apt install {' '.join(packages)} {_FROM_AMD}"
