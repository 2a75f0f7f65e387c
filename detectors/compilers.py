"""gcc and clang, seen through compiler caches."""

import os
import re
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.host import Host, below, capture, first, is_program, macros, names, parent
from detectors.scan import Scan, Unusable, survey

_CACHES = ("ccache", "sccache", "distcc", "icecc", "buildcache")


class Compiler(NamedTuple):
    path: str
    family: str  # "gcc" or "clang"
    version: Version
    how: str
    wrapper: str = ""  # the cache that stood in front of it
    runtime: str = ""  # the folder of its own libstdc++, if the loader would not look there
    apple: bool = False  # Apple numbers its clang differently
    libstdcxx: int | None = None  # the major version of the GNU C++ library that it compiles with
    own_sysroot: bool = False  # it brings its own C library headers, as conda's compilers do

    def __str__(self) -> str:
        return f"{'Apple ' * self.apple}{self.family} {self.version}"


def find(host: Host) -> Scan[Compiler]:
    named = host.env.get("CC", "").split()[-1:]
    candidates = [(path, "CC") for name in named if (path := name if name[0] == "/" else host.which(name))]
    pattern = rf"(?:{re.escape(host.arch)}-[\w-]+-)?gcc(?:-[\d.]+)?|clang(?:-[\d.]+)?"
    candidates += [(path, "system" if host.is_system(path) else "PATH") for path in host.programs(pattern)]
    candidates += places.known(
        host, "system", "/usr/lib/llvm-*/bin/clang", "/usr/lib/llvm/*/bin/clang", "/opt/rh/*/root/usr/bin/gcc"
    )
    direct = [(_behind_cache(host, path) or path, how) for path, how in candidates]
    return survey(direct, lambda path, how: inspect(host, path, how), searched=host.search_path)


def inspect(host: Host, path: str, how: str = "given") -> Compiler | Unusable:
    if not is_program(path):
        return Unusable(path, "is not a program" if os.path.exists(path) else "does not exist")
    behind = _behind_cache(host, path)
    if not behind and _is_cache(path):
        return Unusable(path, "is a compiler cache with no compiler behind it")
    recorded = _recorded_path(behind or path)
    compiler = _clang_from_files(recorded, how) or _from_running(host, recorded, how)
    if isinstance(compiler, Unusable):
        return compiler
    library = first([parent(recorded, 2)], "lib64/libstdc++.so.6", "lib/libstdc++.so.6")
    runtime = parent(library) if library and not host.on_loader_path(library) else ""
    return compiler._replace(
        wrapper=path if behind else "",
        runtime=runtime,
        libstdcxx=_libstdcxx(host, compiler),
        own_sysroot=bool(below(parent(recorded, 2), "*-linux-gnu/sysroot")),
    )


def _libstdcxx(host: Host, compiler: Compiler) -> int | None:
    """clang has no C++ library of its own on Linux. It uses the newest gcc's, from its own prefix or the system."""
    if compiler.family == "gcc":
        return compiler.version.major
    pattern = f"lib/gcc/{host.arch}-*/*"
    folders = below(parent(compiler.path, 2), pattern) or host.places(
        f"/usr/{pattern}", f"/opt/rh/*/root/usr/{pattern}"
    )
    majors = [capture(r"/(\d+)[\d.]*$", folder) for folder in folders]
    return max((int(major) for major in majors if major), default=None)


def _is_cache(path: str) -> bool:
    return os.path.basename(os.path.realpath(path)) in _CACHES or any(f"/{name}/" in path for name in _CACHES)


def _behind_cache(host: Host, path: str) -> str:
    name = os.path.basename(path)
    if not _is_cache(path) or name in _CACHES:
        return ""
    return next((other for other in host.programs(re.escape(name)) if not _is_cache(other)), "")


def _recorded_path(path: str) -> str:
    """Links resolved, since Bazel compares include paths; but the C driver, under its plain name.

    Bazel compiles C with the same program, and some rules tell clang by the end of its path.
    """
    real = os.path.realpath(path)
    folder, name = os.path.split(real)
    if not re.search(r"clang|gcc|g\+\+", name):  # a wrapper that goes by the name it is called with
        return f"{os.path.realpath(parent(path))}/{os.path.basename(path)}"
    driver = f"{folder}/{name.replace('clang++', 'clang').replace('g++', 'gcc')}"
    driver = driver if is_program(driver) else real
    plain = f"{folder}/clang"
    return plain if is_program(plain) and os.path.samefile(plain, driver) else driver


def _clang_from_files(path: str, how: str) -> Compiler | None:
    """Starting clang costs more than all other detection, and its resource folder names its version."""
    resources = below(parent(path, 2), "lib/clang/*/include/stddef.h")
    versions = {os.path.basename(parent(header, 2)) for header in resources}
    if not path.endswith("/clang") or len({version.split(".")[0] for version in versions}) != 1:
        return None
    version = max(versions, key=len)
    exact = [name for name in names(f"{parent(path, 3)}/clang") if name.startswith(f"{version}.")]
    number = capture(r"^(\d+(?:\.\d+)*)", exact[0] if exact else version)
    return Compiler(path, "clang", Version(number), how) if number and "Xcode" not in path else None


def _from_running(host: Host, path: str, how: str) -> Compiler | Unusable:
    run = host.run(path, "-dM", "-E", "-x", "c", os.devnull)
    if clang := macros(run.output, "__clang_major__", "__clang_minor__", "__clang_patchlevel__"):
        return Compiler(path, "clang", Version(clang), how, apple="__apple_build_version__" in run.output)
    if gcc := macros(run.output, "__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"):
        return Compiler(path, "gcc", Version(gcc), how)
    return Unusable(path, f"is not a working gcc or clang: it {run.problem or 'gave another answer'}", broken=True)
