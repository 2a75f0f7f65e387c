"""What the project asks of its checkout, of an installed wheel, and of optional features."""

import os
from collections.abc import Iterator

from detectors import patches
from wizard.errors import suggestion
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, listed, note, warning


def check(choices: Choices) -> Iterator[Finding]:
    for need in choices.target.needs:
        if not os.path.exists(need.path) and not choices.host.env.get(need.unless):
            yield error(need.id, need.message, need.fix)
    yield from _patches(choices)
    yield from _wheel(choices)
    yield from _features(choices)


def _patches(choices: Choices) -> Iterator[Finding]:
    by_state: dict[str, list[str]] = {}
    for patch in choices.target.patches:
        if os.path.isdir(patch.folder) and os.listdir(patch.folder):
            state = choices.machine.ask(patches.state, patch.diff, patch.folder)
            # A diff that is named after a pull request is skipped once that is merged, and then may not fit.
            if state != "unfit" or not os.path.basename(patch.diff)[0].isdigit():
                by_state.setdefault(state, []).append(os.path.relpath(patch.diff, choices.target.root))
    script = next((patch.script for patch in choices.target.patches), "")
    if names := by_state.get("unapplied"):
        message = f"Not applied: {listed(names)}. The build would fail when it links."
        yield error("missing-patches", message, f"Read {script}, then run it.")
    if names := by_state.get("unfit"):
        message = f"Neither applied nor applicable: {listed(names)}. The patched tree is at another revision."
        yield error("missing-patches", message, f"git submodule update --init --recursive, then {script}")
    if names := by_state.get(""):
        message = f"`patch` is not installed, so it is not known whether {script} has been run."
        yield warning("missing-patches", message, "Install patch, which that script needs too.")


def _wheel(choices: Choices) -> Iterator[Finding]:
    target, wheel, abi = choices.target, choices.wheel, choices["cxx11-abi"]
    library = choices["goal"] == "libtensorflow-cc"
    if not wheel:
        if choices.python and (library or target.has("links-wheel")):
            message = f"{choices.python.path} has no {target.wheel}, so there is no ABI to match."
            fix = f"Choose the Python that has the {target.wheel} which the result is used with."
            yield (note if library else warning)("wheel-missing", message, fix, "python")
        return
    what = f"{wheel.name} {wheel.version} in {os.path.dirname(wheel.path)}"
    if wheel.cc_library:
        message = f"You may not need this build: {what} ships {os.path.basename(wheel.cc_library)}."
        yield note("wheel-has-library", message, "Build DeePMD-kit with -DUSE_TF_PYTHON_LIBS=TRUE.", "goal")
    if wheel.abi and abi != wheel.abi:
        message = f"{what} has C++ ABI {wheel.abi}. A build with ABI {abi} fails to load with `undefined symbol`."
        yield error("abi-mismatch", message, "Match the wheel.", "cxx11-abi")
    if wheel.version.split(".")[:2] != target.version.split(".")[:2]:
        message = f"This is {target.title}, and it is to be loaded with {what}."
        fix = f"Check out the release that goes with it (v{wheel.version}), or install the matching wheel."
        yield (error if library else warning)("wheel-version", message, fix, "python")
    if library:
        if "com_google_protobuf" in choices["system-libs"]:
            message = f"{what} has its own protobuf {wheel.protobuf}, and this build would use the system's."
            yield warning("wheel-version", message, "Take com_google_protobuf out of the list.", "system-libs")
        built = [
            f"{name} {value}"
            for name, value in (("ABI", wheel.abi), ("protobuf", wheel.protobuf), ("CUDA", wheel.cuda))
            if value
        ]
        fix = f"Pass the ABI on to what links the library: -DOP_CXX_ABI={abi} for DeePMD-kit."
        yield note("wheel-matched", f"Matching {what}: {listed(built)}.", fix, "cxx11-abi")


def _features(choices: Choices) -> Iterator[Finding]:
    known = choices.target.system_libs
    for name in choices["system-libs"].split(",") if known and choices["system-libs"] else ():
        if name not in known:
            message = f"{choices.target.title} cannot take {name} from the system.{suggestion(name, known)}"
            yield error("system-libs", message, f"It can take {', '.join(known)}.", "system-libs")
    if choices.on("sycl"):
        if choices["accelerator"] != "cpu":
            message = f"SYCL cannot be built together with {choices['accelerator']}."
            yield error("choices-conflict", message, "Choose one of the two.", "sycl", "accelerator")
        if not os.path.isdir(folder := choices["trisycl-include"]):
            yield error(
                "wrong-path", f"triSYCL headers: {folder} does not exist.", "Name the folder.", "trisycl-include"
            )
    if choices.on("ios") and choices.host.system != "Darwin":
        yield error("mobile", "iOS builds need macOS.", "Turn iOS off.", "ios")
    if choices.on("android"):
        yield from _android(choices)


def _android(choices: Choices) -> Iterator[Finding]:
    sdk, ndk = choices.sdk, choices.ndk
    for name, part in (("android-sdk", "SDK"), ("android-ndk", "NDK")):
        if not choices[name]:
            yield error(
                "mobile", f"No Android {part} was found.", f"Install it with sdkmanager, or name it: --{name}", name
            )
    installed = {
        "android-api": sdk.api_levels if sdk else (),
        "android-build-tools": sdk.build_tools if sdk else (),
        "android-ndk-api": ndk.api_levels if ndk and choices.target.ndk_api else (),
    }
    for name, versions in installed.items():
        if versions and choices[name] not in versions:
            message = f"{name} is {choices[name]}, and what is installed is {listed(versions)}."
            yield error("mobile", message, "Choose one of those, or install it with sdkmanager.", name)
