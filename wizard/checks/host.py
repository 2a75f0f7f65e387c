"""What the operating system itself does to a build: its C library, and headers that other installs left."""

import os
from collections.abc import Iterator

from packaging.version import Version

from detectors.operating_system import c_library
from wizard.model.alternatives import Accelerator
from wizard.model.choices import DOWNLOADED_CLANG, Choices
from wizard.model.findings import Finding, warning
from wizard.model.ids import Notice
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, SYSTEM_LIBS
from wizard.wording import listed

_GLIBC_WITH_GETTID = Version("2.30")
_GLIBC_OF_DOWNLOADED_PYTHON = Version("2.17")
_GLIBC_OF_DOWNLOADED_COMPILER = Version("2.27")
# A header of each library that a release brings itself, with its name in --system-libs.
_VENDORED_HEADERS = {
    "tensorflow/core/framework/tensor.h": "",
    "google/protobuf/message.h": "protobuf",
    "absl/base/config.h": "com_google_absl",
    "grpc/grpc.h": "grpc",
    "flatbuffers/flatbuffers.h": "flatbuffers",
}


def check(choices: Choices) -> Iterator[Finding]:
    yield from _downloads_can_start(choices)
    yield from _gettid(choices)
    yield from _stale_headers(choices)


def _downloads_can_start(choices: Choices) -> Iterator[Finding]:
    needs = {}
    if choices.target.has(Trait.PYTHON_DOWNLOAD):
        needs["Python"] = _GLIBC_OF_DOWNLOADED_PYTHON
    if choices.compiler is DOWNLOADED_CLANG:
        needs["clang"] = _GLIBC_OF_DOWNLOADED_COMPILER
    if not needs or not (library := choices.machine.ask(c_library)):
        return
    fix = "Build in a container of a recent glibc distribution, such as debian:12."
    if library.is_musl:
        reason = "This system has musl in place of glibc"
    elif not library.has_standard_loader:
        reason = "This system has no program loader in the usual place"
        fix = f"On NixOS, turn on nix-ld. Otherwise: {fix}"
    else:
        reason = f"This system's glibc {library.version} is too old"
        needs = {name: oldest for name, oldest in needs.items() if library.version and library.version < oldest}
        if "Python" not in needs:
            fix = "Choose a compiler of this machine with --compiler, or build in a container such as debian:12."
    if needs:
        yield warning(Notice.C_LIBRARY, f"{reason}, so the {listed(needs)} that Bazel downloads will not start.", fix)


def _gettid(choices: Choices) -> Iterator[Finding]:
    if not choices.target.has(Trait.GRPC_GETTID) or _is_from_system(choices, "grpc"):
        return
    if choices.compiler and choices.compiler.own_sysroot:
        return
    library = choices.machine.ask(c_library)
    if library and library.version and library.version >= _GLIBC_WITH_GETTID:
        message = (
            f"The gRPC of {choices.target.title} does not compile with this system's glibc {library.version}: "
            "both define gettid."
        )
        fix = "Build in a container with glibc 2.29 or older, such as ubuntu:18.04, or use TensorFlow 2.2 or later."
        yield warning(Notice.C_LIBRARY, message, fix)


def _stale_headers(choices: Choices) -> Iterator[Finding]:
    """The compiler can find these in place of the release's own, and their versions seldom agree."""
    compiler, host = choices.local_compiler, choices.host
    if not compiler:
        return
    folders = [] if compiler.own_sysroot else host.places("/usr/local/include")
    if choices[ACCELERATOR] is Accelerator.CPU:
        folders += host.folders("CPLUS_INCLUDE_PATH")  # Bazel's own toolchain passes these on
    unwanted = [header for header, library in _VENDORED_HEADERS.items() if not _is_from_system(choices, library)]
    for folder in dict.fromkeys(folders):
        if names := [header.partition("/")[0] for header in unwanted if os.path.exists(f"{folder}/{header}")]:
            message = (
                f"{folder} holds headers from another install: {listed(names)}. "
                f"The compiler may mix them with the copies that {choices.target.title} brings."
            )
            yield warning(Notice.STALE_HEADERS, message, f"Move those folders out of {folder} while you build.")


def _is_from_system(choices: Choices, library: str) -> bool:
    """Releases differ in how they begin a name: grpc became com_github_grpc_grpc."""
    return bool(library) and any(name.endswith(library) for name in choices[SYSTEM_LIBS])
