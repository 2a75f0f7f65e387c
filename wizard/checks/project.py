"""What the project asks of its checkout, of an installed wheel, and of optional features."""

import os
from collections.abc import Iterator, Sequence

from detectors.host import names
from detectors.patches import PatchState, patch_state
from detectors.wheels import Wheel
from wizard.model.alternatives import Accelerator, Goal
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note, warning
from wizard.model.ids import Error, Notice
from wizard.model.option import AnyOption
from wizard.model.traits import Trait
from wizard.options.table import (
    ACCELERATOR,
    ANDROID,
    ANDROID_API,
    ANDROID_BUILD_TOOLS,
    ANDROID_NDK,
    ANDROID_NDK_API,
    ANDROID_SDK,
    CXX11_ABI,
    GOAL,
    IOS,
    PYTHON,
    SYCL,
    SYSTEM_LIBS,
    TRISYCL_INCLUDE,
)
from wizard.wording import listed, suggestion, with_version

_FIRST_WITH_LITE_C_LIBRARY = (2, 4)


def check(choices: Choices) -> Iterator[Finding]:
    yield from _lite(choices)
    target = choices.target
    yield from target.defects
    for file in target.required_files:
        if not os.path.exists(file.path) and not choices.host.env.get(file.unless):
            yield file.finding
    yield from _patches(choices)
    yield from _wheel(choices)
    yield from _system_libraries(choices)
    yield from _sycl(choices)
    if choices[IOS] and not choices.host.is_macos:
        yield error(Error.MOBILE, "iOS builds need macOS.", "Turn iOS off.", IOS)
    if choices[ANDROID]:
        yield from _android(choices)


def _patches(choices: Choices) -> Iterator[Finding]:
    by_state: dict[PatchState | None, list[str]] = {}
    script = ""
    for patch in choices.target.patches:
        if not names(patch.folder):  # reported as a missing submodule
            continue
        state = choices.machine.ask(patch_state, patch.diff, patch.folder)
        # A diff that is named after a pull request is skipped once that is merged, and then may not fit.
        if state is PatchState.DOES_NOT_FIT and os.path.basename(patch.diff)[0].isdigit():
            continue
        by_state.setdefault(state, []).append(os.path.relpath(patch.diff, choices.target.root))
        script = patch.script
    if diffs := by_state.get(PatchState.NOT_APPLIED):
        message = f"Not applied: {listed(diffs)}. The build would fail when it links."
        yield error(Error.MISSING_PATCHES, message, f"Read {script}, then run it.")
    if diffs := by_state.get(PatchState.DOES_NOT_FIT):
        message = f"Neither applied nor applicable: {listed(diffs)}. The patched tree is at another revision."
        yield error(Error.MISSING_PATCHES, message, f"git submodule update --init --recursive, then {script}")
    if PatchState.UNKNOWN in by_state:
        message = f"`patch` is not installed, so it is not known whether {script} has been run."
        yield warning(Notice.PATCHES_UNKNOWN, message, "Install patch, which that script needs too.")


def _wheel(choices: Choices) -> Iterator[Finding]:
    """The result is loaded together with an installed framework, and has to match it."""
    target, wheel, abi = choices.target, choices.wheel, choices[CXX11_ABI]
    builds_library = choices[GOAL] is Goal.CC_LIBRARY
    if not wheel:
        if choices.python and target.framework and (builds_library or target.has(Trait.LINKS_WHEEL)):
            message = f"{choices.python.path} has no {target.framework.name}, so there is no ABI to match."
            fix = f"Choose the Python that has the {target.framework.name} which the result is used with."
            report = note if builds_library else warning
            yield report(Notice.WHEEL_MISSING, message, fix, PYTHON)
        return

    what = f"{wheel.name} {wheel.version} in {os.path.dirname(wheel.path)}"
    if wheel.cc_library:
        message = f"You may not need this build: {what} ships {os.path.basename(wheel.cc_library)}."
        yield note(Notice.WHEEL_HAS_LIBRARY, message, "Build DeePMD-kit with -DUSE_TF_PYTHON_LIBS=TRUE.", GOAL)
    if wheel.abi and abi is not wheel.abi:
        message = f"{what} has C++ ABI {wheel.abi}. A build with ABI {abi} fails to load with `undefined symbol`."
        yield error(Error.ABI_MISMATCH, message, "Match the wheel.", CXX11_ABI)
    if not target.version or wheel.version.release[:2] != target.version.release[:2]:
        message = f"This is {target.title}, and it is to be loaded with {what}."
        fix = f"Check out the release that goes with it (v{wheel.version}), or install the matching wheel."
        if builds_library:
            yield error(Error.WHEEL_VERSION, message, fix, PYTHON)
        else:
            yield warning(Notice.WHEEL_DIFFERS, message, fix, PYTHON)
    if builds_library:
        yield from _library_beside_wheel(choices, wheel, what)


def _library_beside_wheel(choices: Choices, wheel: Wheel, what: str) -> Iterator[Finding]:
    if "com_google_protobuf" in choices[SYSTEM_LIBS]:
        message = (
            f"{what} has its own {with_version('protobuf', wheel.protobuf)}, and this build would use the system's."
        )
        yield warning(Notice.WHEEL_DIFFERS, message, "Take com_google_protobuf out of the list.", SYSTEM_LIBS)
    facts = {"ABI": wheel.abi, "protobuf": wheel.protobuf, "CUDA": wheel.cuda}
    known = [f"{name} {value}" for name, value in facts.items() if value]
    fix = f"Pass the ABI on to what links the library: -DOP_CXX_ABI={choices.text(CXX11_ABI)} for DeePMD-kit."
    yield note(Notice.WHEEL_MATCHED, f"Matching {what}: {listed(known)}.", fix, CXX11_ABI)


def _system_libraries(choices: Choices) -> Iterator[Finding]:
    known = choices.target.system_libs  # a built-in release has no list
    for name in choices[SYSTEM_LIBS]:
        if known and name not in known:
            message = f"{choices.target.title} cannot take {name} from the system.{suggestion(name, known)}"
            yield error(Error.SYSTEM_LIBS, message, f"It can take {', '.join(known)}.", SYSTEM_LIBS)


def _sycl(choices: Choices) -> Iterator[Finding]:
    if not choices[SYCL]:
        return
    if choices[ACCELERATOR] is not Accelerator.CPU:
        message = f"SYCL cannot be built together with {choices[ACCELERATOR]}."
        yield error(Error.CHOICES_CONFLICT, message, "Choose one of the two.", SYCL, ACCELERATOR)
    folder = choices.text(TRISYCL_INCLUDE)
    if not os.path.isdir(folder):
        yield error(Error.WRONG_PATH, f"triSYCL headers: {folder} does not exist.", "Name the folder.", TRISYCL_INCLUDE)


def _android(choices: Choices) -> Iterator[Finding]:
    for option in (ANDROID_SDK, ANDROID_NDK):
        if not choices[option]:
            fix = f"Install it with sdkmanager, or name it: --{option.name}"
            yield error(Error.MOBILE, f"No {option.label} was found.", fix, option)
    if choices.sdk:
        yield from _is_installed(choices, ANDROID_API, choices.sdk.api_levels)
        yield from _is_installed(choices, ANDROID_BUILD_TOOLS, choices.sdk.build_tools)
    if choices.ndk and choices.target.ndk_api:
        yield from _is_installed(choices, ANDROID_NDK_API, choices.ndk.api_levels)


def _is_installed(choices: Choices, option: AnyOption, installed: Sequence[object]) -> Iterator[Finding]:
    value = choices.value(option)
    if installed and value.content not in installed:
        message = f"{option.name} is {value.text}, and what is installed is {listed(installed)}."
        yield error(Error.MOBILE, message, "Choose one of those, or install it with sdkmanager.", option)


def _lite(choices: Choices) -> Iterator[Finding]:
    version = choices.target.version
    if choices[GOAL] is Goal.TFLITE and version and version.release < _FIRST_WITH_LITE_C_LIBRARY:
        message = f"{choices.target.title} has no target for the TensorFlow Lite C library."
        yield error(Error.UNSUPPORTED, message, "Use TensorFlow 2.4 or later.", GOAL)
