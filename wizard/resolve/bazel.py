"""Bazel, and where its actions find their tools."""

import os
from functools import partial

from detectors.system import System
from wizard.checks import bazel, linker, tools
from wizard.model.choices import Choices
from wizard.model.ids import WorkaroundId
from wizard.options.table import ACTION_PATH, BAZEL, BINUTILS, JOBS
from wizard.resolve.resolver import Resolver, best

_MEMORY_PER_JOB = 2 << 30
_BASIC_TOOLS = ("bash", "cp", "sed", "grep", "find")  # outside /usr/bin on NixOS


def choose(resolver: Resolver) -> None:
    choices, pinned = resolver.choices, resolver.target.bazel
    exact_first = sorted(resolver.candidates(BAZEL), key=lambda one: one.version not in (None, pinned))
    choices.bazel = best(exact_first, partial(bazel.fit, choices))
    resolver.record_found(BAZEL, choices.bazel)

    system = choices.system
    resolver.derive(JOBS, _jobs(system), reason=f"{system.cpus} cores, {system.memory / 2**30:.0f} GiB")
    if folder := _matching_binutils(choices):
        resolver.derive(BINUTILS, folder, reason="beside the compiler, or on PATH")
    resolver.derive(ACTION_PATH, _folders_off_path(choices), reason="tools on PATH")


def _jobs(system: System) -> int:
    if not system.memory:
        return system.cpus
    return max(1, min(system.cpus, round(system.memory / _MEMORY_PER_JOB)))


def _matching_binutils(choices: Choices) -> str:
    """A gcc from outside the system may write objects that the system's older ld cannot read."""
    host, compiler = choices.host, choices.compiler
    if not compiler or host.is_system(compiler.path):
        return ""
    if not linker.binutils_matter(choices) or not choices.allows(WorkaroundId.BINUTILS):
        return ""
    ld = host.which("ld", [os.path.dirname(compiler.path), *host.path])
    return "" if host.is_system(ld) else os.path.dirname(ld)


def _folders_off_path(choices: Choices) -> tuple[str, ...]:
    """Where the shell finds tools that the build needs and the system's folders lack."""
    host, compiler = choices.host, choices.local_compiler
    wanted = list(_BASIC_TOOLS)
    if tools.needs_patchelf(choices):
        wanted.append("patchelf")
    wanted += [call.partition(" ")[0] for call in choices.target.programs]
    if compiler and linker.release_asks_for_lld(choices.target, choices.cuda):
        has_own_lld = host.which("ld.lld", [os.path.dirname(compiler.path)])
        if not has_own_lld:
            wanted.append("ld.lld")
    found = [host.which(name) for name in wanted if not host.which(name, host.system_path)]
    if compiler and compiler.is_gcc and not host.is_system(compiler.path):
        found.append(host.which("as"))  # a gcc from a module comes with binutils from another
    return tuple(dict.fromkeys(os.path.dirname(path) for path in found if path and not host.is_system(path)))
