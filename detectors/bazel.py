"""Bazel and Bazelisk. Bazelisk is never run, since it would download."""

import mmap
import os
import re
from typing import NamedTuple

from packaging.version import Version

from detectors.host import Host, below, capture, is_program, parent, read
from detectors.scan import Scan, Unusable, survey


class Bazel(NamedTuple):
    path: str
    version: Version | None  # None for a launcher, which starts the version that a checkout pins
    how: str
    insists: bool = False  # a wrapper that refuses a checkout which pins another version
    output_root: str = ""  # the --output_user_root that a wrapper passes, which wins over any rc file
    forced: Version | None = None  # the version that USE_BAZEL_VERSION makes a launcher start


def find(host: Host) -> Scan[Bazel]:
    paths = host.programs("bazel") + host.programs(r"bazelisk|bazel-\d[\d.]*")
    return survey([(path, "PATH") for path in paths], lambda path, how: inspect(host, path, how), searched=host.path)


def inspect(host: Host, path: str, how: str = "given") -> Bazel | Unusable:
    if not is_program(path):
        return Unusable(path, "is not a program" if os.path.exists(path) else "does not exist")
    real = os.path.realpath(path)
    if "bazelisk" in os.path.basename(real):
        return _launcher(host, path, how)
    script = read(real, 1 << 14)
    # conda and Bazel's own packages install a script, with the program beside it.
    if script.startswith("#!") and "bazel-real" in script and is_program(f"{parent(real)}/bazel-real"):
        prefix = parent(real, 2)
        packaged = below(prefix, "conda-meta/bazel-*.json")
        if version := capture(r"/bazel-(\d+(?:\.\d+)+)-[^/]*$", "\n".join(packaged)):
            output_root = f"{prefix}/share/bazel" if "--output_user_root" in script else ""
            return Bazel(path, Version(version), how, output_root=output_root)
        real = f"{parent(real)}/bazel-real"
    elif _is_bazelisk(real):
        return _launcher(host, path, how)
    version = _label(real)
    if not version:
        run = host.run(real, "--version")
        if not (version := capture(r"^bazel (\d+(?:\.\d+)+)", run.output)):
            return Unusable(path, f"is not a working Bazel: it {run.problem or 'gave no version'}", broken=True)
    return Bazel(path, Version(version), how, script.startswith("#!") and ".bazelversion" in script)


def _launcher(host: Host, path: str, how: str) -> Bazel:
    forced = capture(r"^(\d+(?:\.\d+)+)$", host.env.get("USE_BAZEL_VERSION", ""))
    return Bazel(path, None, how, forced=Version(forced) if forced else None)


def _is_bazelisk(path: str) -> bool:
    """It is usually installed under the name `bazel`, and is a tenth of Bazel's size."""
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
