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
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices
from wizard.model.option import Shape
from wizard.model.plan import Plan
from wizard.options.table import ACCELERATOR, BINUTILS, COMPILER
from wizard.resolve.flag_workarounds import gets_cuda_path
from wizard.trials.safe_flags import only_harmless
from wizard.trials.trial import Pairs

_OPTIMISED = ("-U_FORTIFY_SOURCE", "-fstack-protector", "-Wall", "-fno-omit-frame-pointer", "-O2", "-DNDEBUG")


class Flags(NamedTuple):
    c: tuple[str, ...]
    cxx: tuple[str, ...]
    link: tuple[str, ...]


class BuildFlags:
    def __init__(self, choices: Choices, compiler: Compiler, plan: Plan, effect: Effect) -> None:
        self.choices = choices
        self.compiler = compiler
        self.effect = effect
        self._plan = plan
        self.cc = choices[COMPILER] or compiler.path
        self.checkout = choices.target.root or plan.output
        # The toolkit as the rc names it, which is often a folder of links.
        self.cuda_root = plan.variables.get("LOCAL_CUDA_PATH") or plan.variables.get("CUDA_TOOLKIT_PATH", "")
        self.environment = self._environment()
        # For the programs that the build makes and then runs, and for what the user gets.
        self.tools = self._flags(prefix="host_")
        # In a cross build, such as one for Android, the result's flags are meant for another compiler.
        self.result = self.tools if _is_cross_build(effect) else self._flags(prefix="")

    def _flags(self, prefix: str) -> Flags:
        common = [*_OPTIMISED, "-no-canonical-prefixes"]
        if self.compiler.is_gcc:
            common.append("-fno-canonical-system-headers")
        if gets_cuda_path(self.choices):
            # A toolkit that is yet to be downloaded has no path. C files fail or pass in the same way with any.
            common.append(f"--cuda-path={self.cuda_root or 'cuda'}")
        common += self._from_rc(f"{prefix}copt")

        standard = "-std=c++14" if self.choices.target.bazel_from(7) else "-std=c++11"
        return Flags(
            c=(*common, *self._from_rc(f"{prefix}conlyopt")),
            cxx=(standard, *common, *self._from_rc(f"{prefix}cxxopt")),
            link=(*self._toolchain_link_flags(), *self._from_rc(f"{prefix}linkopt")),
        )

    def _toolchain_link_flags(self) -> list[str]:
        choices = self.choices
        if not choices.host.is_linux:
            return ["-lc++"]
        flags = []
        if choices[ACCELERATOR] is Accelerator.CPU:
            flags.append(f"-B{os.path.dirname(self.compiler.path)}")
            if picked := linker.picked_by_bazel(choices):
                flags.append(f"-fuse-ld={picked}")
        elif linker.folder_is_fixed(choices):
            flags.append(f"-B{choices[BINUTILS] or '/usr/bin'}")
        return [*flags, "-lstdc++", "-lm"]

    def _from_rc(self, name: str) -> list[str]:
        """The values of one of Bazel's flags, in order. Those that the wizard worded itself are all trusted."""
        plan = self._plan
        own_lines = {text for text, option in plan.lines if not option or option.form.shape is not Shape.FLAGS}

        def is_own(flag: Flag) -> bool:
            return flag.line.file == plan.rc_path and flag.line.text in own_lines

        values: list[str] = []
        for trusted, group in itertools.groupby((flag for flag in self.effect.flags if flag.name == name), is_own):
            words = [flag.value for flag in group]
            values += words if trusted else only_harmless(words, self.checkout)
        return values

    def _environment(self) -> Pairs:
        """Only what the wizard pins is taken from the rc: a checkout's own line could lead into the checkout.

        The shell's LD_LIBRARY_PATH is left out, because some of Bazel's actions never get it.
        """
        host, pinned = self.choices.host, self._plan.variables
        strict = self.effect.last("incompatible_strict_action_env")
        folders = host.system_path if strict and strict.value == "true" else host.search_path
        environment = [("PATH", pinned.get("PATH", ":".join(folders)))]
        if "LD_LIBRARY_PATH" in pinned:
            environment.append(("LD_LIBRARY_PATH", pinned["LD_LIBRARY_PATH"]))
        return tuple(environment)


def _is_cross_build(effect: Effect) -> bool:
    toolchain = effect.last("crosstool_top")
    if toolchain and not toolchain.value.startswith(("@local_config_cuda//", "@local_config_rocm//")):
        return True
    return bool(effect.last("cpu") or effect.last("platforms"))
