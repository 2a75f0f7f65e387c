"""gcc and clang, seen through compiler caches."""

import os
import re
from enum import Enum
from functools import partial
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.host import Host, below, capture, first, is_program, macros, names, parent
from detectors.scan import GIVEN, FoundVia, How, Place, Scan, Unusable, not_a, survey

_CACHES = ("ccache", "sccache", "distcc", "icecc", "buildcache")
_OFF_PATH = ("/usr/lib/llvm-*/bin/clang", "/usr/lib/llvm/*/bin/clang", "/opt/rh/*/root/usr/bin/gcc")


class Family(Enum):
    GCC = "gcc"
    CLANG = "clang"

    def __str__(self) -> str:
        return self.value


class Compiler(NamedTuple):
    path: str
    family: Family
    version: Version
    how: How
    wrapper: str = ""  # the cache that stood in front of it
    runtime: str = ""  # the folder of its own libstdc++, if the loader would not look there
    apple: bool = False  # Apple numbers its clang differently
    libstdcxx: int | None = None  # the major version of the GNU C++ library that it compiles with
    own_sysroot: bool = False  # it brings its own C library headers, as conda's compilers do

    @property
    def is_clang(self) -> bool:
        return self.family is Family.CLANG

    @property
    def is_gcc(self) -> bool:
        return self.family is Family.GCC

    @property
    def is_local(self) -> bool:
        return self.how.via is not FoundVia.DOWNLOADED

    @property
    def label(self) -> str:
        name = f"Apple {self.family}" if self.apple else self.family
        return f"{name} {self.version}"

    def __str__(self) -> str:
        return self.label


def find(host: Host) -> Scan[Compiler]:
    pattern = rf"(?:{re.escape(host.arch)}-[\w-]+-)?gcc(?:-[\d.]+)?|clang(?:-[\d.]+)?"
    candidates = _named_by_cc(host)
    candidates += [places.on_path(host, path) for path in host.programs(pattern)]
    candidates += places.known(host, FoundVia.SYSTEM, *_OFF_PATH)
    direct = [Place(_behind_cache(host, path) or path, how) for path, how in candidates]
    return survey(direct, partial(inspect, host), searched=host.search_path, side_by_side=True)


def inspect(host: Host, path: str, how: How = GIVEN) -> Compiler | Unusable:
    if not is_program(path):
        return not_a("program", path)
    behind = _behind_cache(host, path)
    if not behind and _is_cache(path):
        return Unusable(path, "is a compiler cache with no compiler behind it")
    recorded = _recorded_path(behind or path)
    compiler = _clang_from_files(recorded, how) or _from_running(host, recorded, how)
    if isinstance(compiler, Unusable):
        return compiler
    prefix = parent(recorded, 2)
    return compiler._replace(
        wrapper=path if behind else "",
        runtime=_private_runtime(host, prefix),
        libstdcxx=_libstdcxx(host, compiler),
        own_sysroot=bool(below(prefix, "*-linux-gnu/sysroot")),
    )


def cxx_driver(path: str) -> str:
    """Where the C++ driver of a compiler would be."""
    folder, name = os.path.split(path)
    return f"{folder}/{name.replace('clang', 'clang++').replace('gcc', 'g++')}"


def words_of_cc(host: Host) -> list[str]:
    """The compiler that CC names, and then its arguments. A cache in front of it is left out."""
    text = host.env.get("CC", "")
    if is_program(text):  # its path may hold a space
        return [text]
    return [word for word in text.split() if os.path.basename(word) not in _CACHES]


def _named_by_cc(host: Host) -> list[Place]:
    words = words_of_cc(host)
    if not words:
        return []
    name = words[0]
    path = name if name.startswith("/") else host.which(name)
    return [Place(path, How(FoundVia.VARIABLE, "CC"))] if path else []


def _private_runtime(host: Host, prefix: str) -> str:
    library = first([prefix], "lib64/libstdc++.so.6", "lib/libstdc++.so.6")
    if library and not host.on_loader_path(library):
        return parent(library)
    return ""


def _libstdcxx(host: Host, compiler: Compiler) -> int | None:
    """clang has no C++ library of its own on Linux. It uses the newest gcc's, from its own prefix or the system."""
    if compiler.is_gcc:
        return compiler.version.major
    pattern = f"lib/gcc/{host.arch}-*/*"
    folders = below(parent(compiler.path, 2), pattern)
    if not folders:
        folders = host.places(f"/usr/{pattern}", f"/opt/rh/*/root/usr/{pattern}")
    majors = [capture(r"/(\d+)[\d.]*$", folder) for folder in folders]
    return max((int(major) for major in majors if major), default=None)


def _is_cache(path: str) -> bool:
    if os.path.basename(os.path.realpath(path)) in _CACHES:
        return True
    return any(f"/{name}/" in path for name in _CACHES)


def _behind_cache(host: Host, path: str) -> str:
    """A cache that goes by a compiler's name starts the next program of that name on PATH."""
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
    if not is_program(driver):
        driver = real
    plain = f"{folder}/clang"
    if is_program(plain) and os.path.samefile(plain, driver):
        return plain
    return driver


def _clang_from_files(path: str, how: How) -> Compiler | None:
    """Starting clang costs more than all other detection, and its resource folder names its version."""
    if not path.endswith("/clang") or "Xcode" in path:
        return None
    headers = below(parent(path, 2), "lib/clang/*/include/stddef.h")
    versions = {os.path.basename(parent(header, 2)) for header in headers}
    majors = {version.split(".")[0] for version in versions}
    if len(majors) != 1:
        return None
    version = max(versions, key=len)
    # From clang 16 that folder has the major version only. Debian keeps the whole one in /usr/lib/clang.
    exact = [name for name in names(f"{parent(path, 3)}/clang") if name.startswith(f"{version}.")]
    number = capture(r"^(\d+(?:\.\d+)*)", exact[0] if exact else version)
    return Compiler(path, Family.CLANG, Version(number), how) if number else None


def _from_running(host: Host, path: str, how: How) -> Compiler | Unusable:
    run = host.run(path, "-dM", "-E", "-x", "c", os.devnull)
    if clang := macros(run.output, "__clang_major__", "__clang_minor__", "__clang_patchlevel__"):
        return Compiler(path, Family.CLANG, Version(clang), how, apple="__apple_build_version__" in run.output)
    if gcc := macros(run.output, "__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"):
        return Compiler(path, Family.GCC, Version(gcc), how)
    return run.unusable(path, "gcc or clang", "gave another answer")
