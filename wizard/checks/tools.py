"""Programs that the build starts, as Bazel's actions will see them."""

import os
import shlex
from collections.abc import Iterator

from detectors import places
from detectors.host import Host
from detectors.process import Ending
from wizard.checks import linker
from wizard.checks.advice import install
from wizard.model.alternatives import Goal
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note, warning
from wizard.model.ids import Error, Notice
from wizard.model.traits import Trait
from wizard.options.table import ACTION_PATH, BINUTILS, GOAL, PYTHON

_PACKAGE_OF = {"realpath": "coreutils", "hexdump": "bsdextrautils"}


def check(choices: Choices) -> Iterator[Finding]:
    host = choices.host
    yield from _binutils(choices)
    yield from _programs(choices)
    yield from _patchelf(choices)
    if choices.target.has(Trait.PYTHON_WITHOUT_PATH) and not host.which("python3", host.system_path):
        message = f"A late step of {choices.target.title} starts python3 with no PATH, and there is none in /usr/bin."
        yield warning(
            Notice.PYTHON3_MISSING, message, _link_into_system(choices.text(PYTHON), "python3", "generate_api.bzl")
        )
    if host.is_macos and not choices.machine.ask(_has_xcode):
        message = "Bazel needs the full Xcode, and xcodebuild does not answer: the command line tools are not enough."
        fix = "Install Xcode, then: sudo xcode-select -s /Applications/Xcode.app && bazel shutdown"
        yield warning(Notice.XCODE_MISSING, message, fix)


def needs_patchelf(choices: Choices) -> bool:
    return choices.target.has(Trait.PATCHELF) and choices[GOAL] is Goal.WHEEL and choices.host.is_linux


def _binutils(choices: Choices) -> Iterator[Finding]:
    folder = choices[BINUTILS]
    if not folder:
        return
    if not linker.binutils_matter(choices):
        message = f"Binutils ({folder}) is not used: the rules of this build let the compiler find its own."
        yield note(Notice.NOT_APPLICABLE, message, "Put the folder on the tools' PATH with --action-path.", BINUTILS)
    elif not os.path.isdir(folder):
        yield error(Error.WRONG_PATH, f"Binutils: {folder} is not a folder.", "Name the folder of ld.", BINUTILS)


def _programs(choices: Choices) -> Iterator[Finding]:
    """Those that the checkout's own build steps call."""
    host = choices.host
    for call in choices.target.programs:
        name, _, flag = call.partition(" ")
        path = host.which(name, [*choices[ACTION_PATH], *host.search_path])
        package = _PACKAGE_OF.get(name, name)
        if host.is_macos:
            fix = f"brew install {package}, then name its folder (for coreutils, libexec/gnubin) with --action-path."
        else:
            fix = install(choices, package)
        if not path:
            yield warning(Notice.TOOL_MISSING, f"A step of the build calls {name}, which is not installed.", fix)
        elif flag and choices.machine.ask(_rejects, path, flag) is True:
            yield warning(
                Notice.TOOL_MISSING, f"A step of the build calls `{call}`, which {path} does not accept.", fix
            )


def _patchelf(choices: Choices) -> Iterator[Finding]:
    host = choices.host
    if not needs_patchelf(choices) or host.which("patchelf", host.system_path):
        return
    found = host.which("patchelf", [*choices[ACTION_PATH], *host.path])
    if not found and (module := _module_with(host, "patchelf")):
        message = f"The last step of the build calls patchelf, which is in the module {module}."
        fix = f"Load it, and configure again: module load {shlex.quote(module)} && configure-wizard apply"
        yield warning(Notice.PATCHELF, message, fix)
    elif not found:
        message = "The last step of the build calls patchelf, which is not installed."
        yield warning(Notice.PATCHELF, message, install(choices, "patchelf"))
    elif choices.target.has(Trait.PATCHELF_WITHOUT_PATH):
        message = f"The last step of {choices.target.title} runs with no PATH, so it will not find {found}."
        yield warning(Notice.PATCHELF, message, _link_into_system(found, "patchelf", "the packaging script"))


def _module_with(host: Host, program: str) -> str:
    for prefix, how in places.modules(host, f"{program}*"):
        if host.which(program, [f"{prefix}/bin"]):
            return how.module
    return ""


def _link_into_system(path: str, name: str, file: str) -> str:
    return f"sudo ln -s {shlex.quote(path)} /usr/bin/{name}, or without root write its path into {file}."


def _rejects(host: Host, program: str, flag: str) -> bool:
    return host.run(program, f"{flag}=/", "/").ending is Ending.FAILURE


def _has_xcode(host: Host) -> bool:
    return host.run(host.which("xcodebuild", host.search_path) or "xcodebuild", "-version").ok
