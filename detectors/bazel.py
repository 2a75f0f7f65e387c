"""Bazel and Bazelisk. Bazelisk is never run, since it would download."""

import os
import re
from functools import partial
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.host import Host, below, capture, is_program, parent, read
from detectors.scan import GIVEN, FoundVia, How, Place, Scan, Unusable, not_a, survey

_VERSION = r"\d+(?:\.\d+)+"


class Bazel(NamedTuple):
    path: str
    version: Version | None  # None for Bazelisk, which starts the version that a checkout pins
    how: How
    requires_pin: bool = False  # a wrapper that refuses a checkout which pins another version
    output_root: str = ""  # the --output_user_root that a wrapper passes, which wins over any rc file
    forced: Version | None = None  # the version that USE_BAZEL_VERSION makes Bazelisk start

    @property
    def label(self) -> str:
        return str(self.version or "Bazelisk")


def find(host: Host) -> Scan[Bazel]:
    paths = host.programs("bazel") + host.programs(r"bazelisk|bazel-\d[\d.]*")
    in_modules = [Place(f"{prefix}/bin/bazel", how) for prefix, how in places.modules(host, "[Bb]azel*")]
    return survey(places.at(FoundVia.PATH, paths) + in_modules, partial(inspect, host), searched=host.path)


def inspect(host: Host, path: str, how: How = GIVEN) -> Bazel | Unusable:
    if not is_program(path):
        return not_a("program", path)
    real = os.path.realpath(path)
    if "bazelisk" in os.path.basename(real):
        return _bazelisk(host, path, how)

    start = read(real, 1 << 14)
    script = start if start.startswith("#!") else ""
    # conda and Bazel's own packages install a script, with the program beside it.
    if "bazel-real" in script and is_program(f"{parent(real)}/bazel-real"):
        prefix = parent(real, 2)
        if version := _version_in_conda(prefix):
            output_root = f"{prefix}/share/bazel" if "--output_user_root" in script else ""
            return Bazel(path, Version(version), how, output_root=output_root)
        real = f"{parent(real)}/bazel-real"
    elif _is_bazelisk(real):
        return _bazelisk(host, path, how)

    version = _label(real)
    if not version:
        run = host.run(real, "--version")
        version = capture(rf"^bazel ({_VERSION})", run.output)
        if not version:
            return run.unusable(path, "Bazel", "gave no version")
    return Bazel(path, Version(version), how, requires_pin=".bazelversion" in script)


def _bazelisk(host: Host, path: str, how: How) -> Bazel:
    forced = capture(rf"^({_VERSION})$", host.env.get("USE_BAZEL_VERSION", ""))
    return Bazel(path, None, how, forced=Version(forced) if forced else None)


def _version_in_conda(prefix: str) -> str:
    records = below(prefix, "conda-meta/bazel-*.json")
    return capture(rf"/bazel-({_VERSION})-[^/]*$", "\n".join(records))


def _is_bazelisk(path: str) -> bool:
    """It is usually installed under the name `bazel`, and is a tenth of Bazel's size."""
    import mmap

    size = os.path.getsize(path)
    if not 0 < size < 1 << 24 or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(b"BAZELISK_") >= 0


def _label(path: str) -> str:
    """Bazel is a zip file that names its version, also where `--version` is too new a flag."""
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            match = re.match(rb"\d+(?:\.\d+)+", archive.read("build-label.txt"))
    except (OSError, KeyError, zipfile.BadZipFile):
        return ""
    return match[0].decode() if match else ""
