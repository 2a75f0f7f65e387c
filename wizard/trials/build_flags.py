"""The flags and the environment that the build will give the compiler.

They have two sources: the evaluated rc, and the toolchain. For a CPU build Bazel makes the toolchain itself
(tools/cpp/unix_cc_configure.bzl). A GPU build has the release's own (third_party/gpus/crosstool).
"""

import itertools
import os
from typing import NamedTuple

from detectors.compilers import Compiler
from wizard.bazelrc.evaluate import Effect, Flag
from wizard.checks import linker
from wizard.emit.sheet import Sheet
from wizard.resolve import workarounds as cures
from wizard.trials.safe_flags import only_harmless
from wizard.trials.trial import Pairs

_FREE_TEXT_OPTIONS = ("opt-flags", "bazel-flag")
_OPTIMISED = ("-U_FORTIFY_SOURCE", "-fstack-protector", "-Wall", "-fno-omit-frame-pointer", "-O2", "-DNDEBUG")


class Flags(NamedTuple):
    c: tuple[str, ...]
    cxx: tuple[str, ...]
    link: tuple[str, ...]


class BuildFlags(NamedTuple):
    result: Flags  # for what the user gets
    tools: Flags  # for the programs that the build makes and then runs
    environment: Pairs
    cuda_root: str  # the toolkit as the rc names it, which is often a folder of links


def of(sheet: Sheet, effect: Effect, compiler: Compiler) -> BuildFlags:
    cuda_root = effect.value("LOCAL_CUDA_PATH") or effect.value("CUDA_TOOLKIT_PATH")
    tools = _flags(sheet, effect, compiler, cuda_root, prefix="host_")
    # In a cross build, such as one for Android, the result's flags are meant for another compiler.
    result = tools if _is_cross_build(effect) else _flags(sheet, effect, compiler, cuda_root, prefix="")
    return BuildFlags(result, tools, _environment(sheet, effect), cuda_root)


def _flags(sheet: Sheet, effect: Effect, compiler: Compiler, cuda_root: str, prefix: str) -> Flags:
    choices = sheet.choices
    common = [*_OPTIMISED, "-no-canonical-prefixes"]
    if compiler.family == "gcc":
        common.append("-fno-canonical-system-headers")
    if cures.gets_cuda_path(choices):
        # A toolkit that is yet to be downloaded has no path. C files fail or pass in the same way with any.
        common.append(f"--cuda-path={cuda_root or 'cuda'}")
    common += _from_rc(sheet, effect, f"{prefix}copt")

    standard = "-std=c++14" if choices.target.bazel_from(7) else "-std=c++11"
    return Flags(
        c=(*common, *_from_rc(sheet, effect, f"{prefix}conlyopt")),
        cxx=(standard, *common, *_from_rc(sheet, effect, f"{prefix}cxxopt")),
        link=(*_toolchain_link_flags(sheet, compiler), *_from_rc(sheet, effect, f"{prefix}linkopt")),
    )


def _toolchain_link_flags(sheet: Sheet, compiler: Compiler) -> list[str]:
    choices = sheet.choices
    if choices.host.system != "Linux":
        return ["-lc++"]
    flags = []
    if choices["accelerator"] == "cpu":
        flags.append(f"-B{os.path.dirname(compiler.path)}")
        if picked := linker.picked_by_bazel(choices):
            flags.append(f"-fuse-ld={picked}")
    elif choices["accelerator"] == "rocm" or choices.target.has("cuda-search"):
        flags.append(f"-B{choices['binutils'] or '/usr/bin'}")
    return [*flags, "-lstdc++", "-lm"]


def _from_rc(sheet: Sheet, effect: Effect, name: str) -> list[str]:
    """The values of one of Bazel's flags, in order. Those that the wizard worded itself are all trusted."""
    own_lines = {text for option, text in sheet.lines if option not in _FREE_TEXT_OPTIONS}

    def is_own(flag: Flag) -> bool:
        return flag.line.file == sheet.rc_path and flag.line.text in own_lines

    checkout = sheet.choices.target.root or sheet.output
    values: list[str] = []
    for trusted, group in itertools.groupby((flag for flag in effect.flags if flag.name == name), is_own):
        words = [flag.value for flag in group]
        values += words if trusted else only_harmless(words, checkout)
    return values


def _is_cross_build(effect: Effect) -> bool:
    toolchain = effect.last("crosstool_top")
    if toolchain and not toolchain.value.startswith(("@local_config_cuda//", "@local_config_rocm//")):
        return True
    return bool(effect.last("cpu") or effect.last("platforms"))


def _environment(sheet: Sheet, effect: Effect) -> Pairs:
    """Only what the wizard pins is taken from the rc: a checkout's own line could lead into the checkout.

    The shell's LD_LIBRARY_PATH is left out, because some of Bazel's actions never get it.
    """
    host = sheet.choices.host
    path = sheet.pinned("PATH")
    if not path:
        strict = effect.last("incompatible_strict_action_env")
        path = ":".join(host.system_path if strict and strict.value == "true" else host.search_path)
    environment = {"PATH": path, "LD_LIBRARY_PATH": sheet.pinned("LD_LIBRARY_PATH")}
    return tuple((name, value) for name, value in environment.items() if value)
