"""Which linker the build will use. The rc seldom names it: Bazel or the release's GPU toolchain picks it."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from detectors.compilers import Compiler
from detectors.host import Host, capture
from wizard.choices import HERMETIC, Choices

_FIRST_GCC_WITH_LLD = 9
_FIRST_BAZEL_WITH_LLD = 5


class Linker(NamedTuple):
    name: str  # as -fuse-ld spells it
    path: str


def picked_by_bazel(choices: Choices) -> Linker | None:
    """For a CPU build Bazel takes lld if the compiler can find it, and otherwise gold. None is the plain ld."""
    compiler = choices.compiler
    if not compiler or compiler is HERMETIC or choices["accelerator"] != "cpu" or choices.host.system != "Linux":
        return None
    compiler_knows_lld = compiler.family == "clang" or compiler.version.major >= _FIRST_GCC_WITH_LLD
    if compiler_knows_lld and choices.target.bazel_from(_FIRST_BAZEL_WITH_LLD):
        lld = _find(choices, compiler, "lld")
        if lld:
            return lld
    return _find(choices, compiler, "gold")


def in_use(choices: Choices, link_flags: Iterable[str]) -> Linker | None:
    """The last -fuse-ld among the flags wins over what Bazel picks."""
    names = re.findall(r"-fuse-ld=(\w+)", " ".join(link_flags))
    if names and choices.compiler:
        return _find(choices, choices.compiler, names[-1])
    return picked_by_bazel(choices)


def lld_major(choices: Choices, lld: Linker) -> int | None:
    """The lld in clang's own folder has clang's version, so it need not be started."""
    compiler = choices.compiler
    if compiler and compiler.family == "clang" and not choices.host.is_system(compiler.path):
        beside_clang = os.path.dirname(lld.path) == os.path.dirname(compiler.path)
        if beside_clang:
            return compiler.version.major
    major = choices.machine.ask(_ask_major, lld.path)
    return int(major) if major else None


def _find(choices: Choices, compiler: Compiler, name: str) -> Linker | None:
    pinned = [folder for folder in choices["action-path"].split(":") if folder]
    folders = [*(pinned or choices.host.path), *choices.host.system_path]
    if compiler.family == "clang":
        folders.insert(0, os.path.dirname(compiler.path))
    path = choices.host.which(f"ld.{name}", folders)
    return Linker(name, path) if path else None


def _ask_major(host: Host, lld: str) -> str:
    return capture(r"LLD (\d+)", host.run(lld, "--version").output)
