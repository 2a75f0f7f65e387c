"""Programs that the build starts, as Bazel's actions will see them."""

import os
import re
from collections.abc import Iterator

from detectors.host import Host
from detectors.process import Run
from wizard.checks.advice import install
from wizard.checks.compilers import needs_lld
from wizard.model.choices import HERMETIC, Choices
from wizard.model.findings import Finding, error, note, warning

_BASIC = ("bash", "cp", "sed", "grep", "find")  # outside /usr/bin on NixOS
_PACKAGE_OF = {"realpath": "coreutils", "hexdump": "bsdextrautils"}


def check(choices: Choices) -> Iterator[Finding]:
    target, host = choices.target, choices.host
    yield from _binutils(choices)
    yield from _programs(choices)
    if _needs_patchelf(choices) and not host.which("patchelf", host.system_path):
        if not (found := host.which("patchelf", [*action_path(choices), *host.path])):
            message = "The last step of the build calls patchelf, which is not installed."
            yield warning("patchelf", message, install(choices, "patchelf"))
        elif target.has("patchelf-without-path"):
            message = f"The last step of {target.title} runs with no PATH, so it will not find {found}."
            yield warning("patchelf", message, _into_system(found, "the packaging script"))
    if target.has("python-without-path") and not host.which("python3", host.system_path):
        message = f"A late step of {target.title} starts python3 with no PATH, and there is none in /usr/bin."
        yield warning("python-for-actions", message, _into_system(choices["python"], "generate_api.bzl", "python3"))
    if host.system == "Darwin" and not ((run := choices.machine.ask(_xcode)) and run.ok):
        message = "Bazel needs the full Xcode, and xcodebuild does not answer: the command line tools are not enough."
        fix = "Install Xcode, then: sudo xcode-select -s /Applications/Xcode.app && bazel shutdown"
        yield warning("xcode-missing", message, fix)


def linker_is_forced(choices: Choices) -> bool:
    """These GPU toolchains tell gcc to take ld from /usr/bin, though it may have come with a newer one."""
    searching = choices["accelerator"] == "cuda" and choices.target.has("cuda-search")
    return bool(choices.compiler and choices.compiler.family == "gcc") and (
        searching or choices["accelerator"] == "rocm"
    )


def _programs(choices: Choices) -> Iterator[Finding]:
    """Those that the checkout's own build steps call."""
    host = choices.host
    for call in choices.target.programs:
        name, _, flag = call.partition(" ")
        path = host.which(name, [*action_path(choices), *host.search_path])
        package = _PACKAGE_OF.get(name, name)
        if host.system == "Darwin":
            fix = f"brew install {package}, then name its folder (for coreutils, libexec/gnubin) with --action-path."
        else:
            fix = install(choices, package)
        if not path:
            yield warning("tool-missing", f"A step of the build calls {name}, which is not installed.", fix)
        elif flag and choices.machine.ask(_rejects, path, flag):
            yield warning("tool-missing", f"A step of the build calls `{call}`, which {path} does not accept.", fix)


def _rejects(host: Host, program: str, flag: str) -> bool:
    return host.run(program, f"{flag}=/", "/").problem.startswith("exited")


def _binutils(choices: Choices) -> Iterator[Finding]:
    if not (folder := choices["binutils"]):
        return
    if not linker_is_forced(choices):
        message = f"Binutils ({folder}) is not used: the rules of this build let the compiler find its own."
        yield note("not-applicable", message, "Put the folder on the tools' PATH with --action-path.", "binutils")
    elif not os.path.isdir(folder):
        yield error("wrong-path", f"Binutils: {folder} is not a folder.", "Name the folder of ld.", "binutils")


def action_path(choices: Choices) -> list[str]:
    return list(filter(None, choices["action-path"].split(":")))


def folders_off_path(choices: Choices) -> list[str]:
    """Where the shell finds tools that the build needs and the system's folders lack."""
    host, compiler = choices.host, choices.compiler
    wanted = [*_BASIC, *["patchelf"] * _needs_patchelf(choices)]
    wanted += [call.partition(" ")[0] for call in choices.target.programs]
    if compiler and compiler is not HERMETIC and not host.which("ld.lld", [os.path.dirname(compiler.path)]):
        wanted += ["ld.lld"] * needs_lld(choices, choices.cuda)
    found = [host.which(name) for name in wanted if not host.which(name, host.system_path)]
    if compiler and compiler.family == "gcc" and not host.is_system(compiler.path):
        found.append(host.which("as"))  # a gcc from a module comes with binutils from another
    return list(dict.fromkeys(os.path.dirname(path) for path in found if path and not host.is_system(path)))


def missing_interpreters(choices: Choices) -> list[str]:
    """The names under which build steps start Python, where the system has no fit one."""
    target, host = choices.target, choices.host
    wrapped = choices["accelerator"] == "rocm" or choices["cuda-compiler"] == "nvcc"
    old_wrapper = wrapped and target.has("wrapper-python2")
    names = []
    python = host.which("python", host.system_path)
    lacks_pipes = old_wrapper and re.search(r"3\.(1[3-9]|[2-9]\d)t?$", os.path.realpath(python))
    if (old_wrapper or target.has("python-genrules")) and (not python or lacks_pipes):
        names.append("python")
    if (wrapped or target.has("python-download")) and not host.which("python3", host.system_path):
        names.append("python3")
    return names


def _needs_patchelf(choices: Choices) -> bool:
    return choices.target.has("patchelf") and choices["goal"] == "wheel" and choices.host.system == "Linux"


def _into_system(path: str, file: str, name: str = "") -> str:
    return f"sudo ln -s {path} /usr/bin/{name or os.path.basename(path)}, or without root write its path into {file}."


def _xcode(host: Host) -> Run:
    return host.run(host.which("xcodebuild", host.search_path) or "xcodebuild", "-version")
