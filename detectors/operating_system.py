"""The C library of Linux, and the version of macOS."""

import os
from typing import NamedTuple

from packaging.version import Version

from detectors.host import Host, capture, read


class CLibrary(NamedTuple):
    is_musl: bool
    version: Version | None  # of glibc
    has_standard_loader: bool  # programs that were built elsewhere name one fixed path for it


def c_library(host: Host) -> CLibrary | None:
    """`ldd` comes with the C library. It is a script that names it, or a link to musl's loader."""
    if not host.is_linux or not (ldd := host.which("ldd", host.search_path)):
        return None
    script = read(ldd, 1 << 12)
    if "musl" in script or "musl" in os.path.basename(os.path.realpath(ldd)):
        return CLibrary(is_musl=True, version=None, has_standard_loader=False)
    version = capture(r"ldd \(.*\) (\d+\.\d+)", script)
    loader = host.places("/lib64/ld-linux*", "/lib64/ld64.so*", "/lib/ld-linux*", "/lib/ld64.so*")
    # NixOS has a program in that place which only prints an error.
    works = any("stub-ld" not in os.path.realpath(path) for path in loader)
    return CLibrary(is_musl=False, version=Version(version) if version else None, has_standard_loader=works)


def macos_version(host: Host) -> Version | None:
    if not host.is_macos:
        return None
    facts = read(f"{host.root}/System/Library/CoreServices/SystemVersion.plist")
    version = capture(r"<key>ProductVersion</key>\s*<string>(\d+(?:\.\d+)*)", facts)
    return Version(version) if version else None
