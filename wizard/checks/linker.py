"""Which linker the build will use. The rc seldom names it: Bazel or the release's GPU toolchain picks it."""

import os
import re

from detectors.host import Host, capture
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices, Cuda
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, ACTION_PATH, BAZEL_FLAGS

_FIRST_BAZEL_WITH_LLD = 5


def picked_by_bazel(choices: Choices) -> str:
    """For a CPU build Bazel takes lld if the compiler can link with it, else gold. Empty means the plain ld."""
    if _bazel_picks(choices, "lld"):
        return "lld"
    return "gold" if _bazel_picks(choices, "gold") else ""


def lld_in_use(choices: Choices) -> str:
    """The path of lld, if that links the build. The user's own -fuse-ld wins over what Bazel picks."""
    named = re.findall(r"-fuse-ld=(\w+)", " ".join(choices[BAZEL_FLAGS]))
    is_used = named[-1] == "lld" if named else _bazel_picks(choices, "lld")
    return _find(choices, "lld") if is_used else ""


def lld_major(choices: Choices, lld: str) -> int | None:
    if choices.compiler and _comes_with_clang(choices, lld):
        return choices.compiler.version.major
    major = choices.machine.ask(_ask_major, lld)
    return int(major) if major else None


def release_asks_for_lld(target: Target, cuda: Cuda | None) -> bool:
    if not cuda or not cuda.by_clang:
        return False
    return any(flag.value == "-fuse-ld=lld" for flag in target.rc.own_flags("cuda_clang"))


def lld_for(choices: Choices, clang: str) -> str:
    return choices.host.which("ld.lld", [os.path.dirname(clang), *choices.host.search_path])


def folder_is_fixed(choices: Choices) -> bool:
    """These GPU toolchains tell the compiler to take ld from one folder, though it may have come with a newer one."""
    if choices[ACCELERATOR] is Accelerator.CUDA:
        return choices.target.has(Trait.CUDA_SEARCH)
    return choices[ACCELERATOR] is Accelerator.ROCM


def binutils_matter(choices: Choices) -> bool:
    return choices.compiler is not None and choices.compiler.is_gcc and folder_is_fixed(choices)


def _bazel_picks(choices: Choices, name: str) -> bool:
    compiler = choices.local_compiler
    if not compiler or choices[ACCELERATOR] is not Accelerator.CPU or not choices.host.is_linux:
        return False
    if name == "lld" and not choices.target.bazel_from(_FIRST_BAZEL_WITH_LLD):
        return False
    if not (path := _find(choices, name)):
        return False
    if _comes_with_clang(choices, path):
        return True
    return bool(choices.machine.ask(_links_with, compiler.path, name, ":".join(_search_path(choices))))


def _comes_with_clang(choices: Choices, linker: str) -> bool:
    """Then it works with that clang and has its version, and neither has to be started to know."""
    compiler = choices.compiler
    if not compiler or not compiler.is_clang or choices.host.is_system(compiler.path):
        return False
    return linker == f"{os.path.dirname(compiler.path)}/ld.lld"


def _search_path(choices: Choices) -> list[str]:
    return [*(choices[ACTION_PATH] or choices.host.path), *choices.host.system_path]


def _find(choices: Choices, name: str) -> str:
    folders = _search_path(choices)
    if choices.compiler and choices.compiler.is_clang:
        folders.insert(0, os.path.dirname(choices.compiler.path))
    return choices.host.which(f"ld.{name}", folders)


def _links_with(host: Host, compiler: str, name: str, path: str) -> bool:
    """Bazel's own test. It can fail although the linker is there: conda's gcc passes a flag that gold lacks."""
    source = f"{host.runner.folder()}/empty.c"
    with open(source, "w") as file:
        file.write("int main(void) { return 0; }\n")
    flags = ("-Wl,--start-lib", "-Wl,--end-lib", f"-fuse-ld={name}")
    return host.run(compiler, source, "-o", os.devnull, *flags, env={"PATH": path}).ok


def _ask_major(host: Host, lld: str) -> str:
    return capture(r"LLD (\d+)", host.run(lld, "--version").output)
