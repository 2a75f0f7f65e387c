"""cuDNN, NCCL and TensorRT, which are installed apart from a toolkit."""

import os
import re
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from packaging.version import Version

from detectors import cuda, places
from detectors.host import Host, below, capture, first, macros, names, parent, read
from detectors.scan import GIVEN, FoundVia, How, Scan, Unusable, not_a, survey


class LibraryKind(NamedTuple):
    title: str
    version_headers: tuple[str, ...]
    version_macros: tuple[str, ...]
    library: str
    files: str  # matches the names of its headers and libraries

    @property
    def key(self) -> str:
        return self.title.lower()


CUDNN_LIBRARY = LibraryKind(
    "cuDNN",
    ("cudnn_version.h", "cudnn.h"),
    ("CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"),
    "libcudnn.so",
    r"(lib)?cudnn",
)
NCCL_LIBRARY = LibraryKind("NCCL", ("nccl.h",), ("NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH"), "libnccl.so", r"(lib)?nccl")
TENSORRT_LIBRARY = LibraryKind(
    "TensorRT",
    ("NvInferVersion.h", "NvInfer.h"),
    ("NV_TENSORRT_MAJOR", "NV_TENSORRT_MINOR", "NV_TENSORRT_PATCH"),
    "libnvinfer.so",
    r"Nv(Infer|Utils)|libnvinfer",
)


class Library(NamedTuple):
    kind: LibraryKind
    path: str
    version: Version
    how: How
    headers: Mapping[str, str]  # from each name to its path
    libraries: Mapping[str, str]
    cuda_major: int | None  # what it was built for, where its packaging says so

    @property
    def files(self) -> dict[str, str]:
        """From each file's place in the usual layout to its path."""
        headers = {f"include/{name}": path for name, path in self.headers.items()}
        return headers | {f"lib/{name}": path for name, path in self.libraries.items()}

    @property
    def label(self) -> str:
        return f"{self.kind.title} {self.version}"


def find(host: Host, kind: LibraryKind) -> Scan[Library]:
    upper = kind.key.upper()
    spellings = (f"{kind.key}*", f"{kind.title}*")
    unpacked = [f"{base}/{spelling}" for base in ("/usr/local", "/opt", "~") for spelling in spellings]

    candidates = places.variables(host, f"{upper}_HOME", f"{upper}_PATH", f"{upper}_ROOT", f"EBROOT{upper}")
    candidates += places.known(host, FoundVia.SYSTEM, "/usr", "/usr/local")
    candidates += [place for place in cuda.toolkit_places(host) if place.how.via is not FoundVia.WHEELS]
    candidates += places.known(host, FoundVia.STANDARD_PLACE, *unpacked)
    candidates += places.modules(host, *spellings)
    candidates += places.at(FoundVia.LIBRARY_PATH, map(parent, host.folders("LD_LIBRARY_PATH")))
    candidates += places.wheels(host, f"nvidia/{kind.key}")
    return survey(candidates, partial(inspect, host, kind))


def inspect(host: Host, kind: LibraryKind, path: str, how: How = GIVEN) -> Library | Unusable:
    if not os.path.isdir(path):
        return not_a("folder", path)
    # Stock configure records the folder of the library, and not its prefix.
    root = re.sub(r"(/targets/\w+-linux)?/(include|lib|lib64|lib/\w+-linux-gnu)$", "", os.path.realpath(path))
    header = first(below(root, "include", f"include/{host.triplet}", "targets/*/include"), *kind.version_headers)
    version = _version(header, kind) if header else None
    if not version:
        return Unusable(path, f"holds no {kind.title}: {kind.version_headers[0]} is not there")
    soname = f"{kind.library}.{version.major}"
    library = first(below(root, "lib64", f"lib/{host.triplet}", "lib", "targets/*/lib"), soname)
    if not library:
        return Unusable(path, f"has the headers of {kind.title} {version} and no {soname}", broken=True)
    headers, libraries = _files(parent(header), kind), _files(parent(library), kind)
    return Library(kind, root, version, how, headers, libraries, _cuda_major(root, kind))


def _files(folder: str, kind: LibraryKind) -> dict[str, str]:
    return {name: f"{folder}/{name}" for name in filter(re.compile(kind.files).match, names(folder))}


def _version(header: str, kind: LibraryKind) -> Version | None:
    text = read(header, 1 << 14)
    # From 10.12, TensorRT defines its version by way of other macros.
    version = macros(text, *kind.version_macros) or macros(text, "TRT_MAJOR_ENTERPRISE", "TRT_MINOR_ENTERPRISE")
    return Version(version) if version else None


def _cuda_major(root: str, kind: LibraryKind) -> int | None:
    """It stands in the name of a wheel's record, of conda's cuda-version package, or of the unpacked archive."""
    if root.endswith(f"/nvidia/{kind.key}"):
        records = below(parent(root, 2), f"nvidia_{kind.key}_cu*.dist-info")
    else:
        records = below(root, "conda-meta/cuda-version-*")
    name = os.path.basename(records[0] if records else root)
    major = capture(r"(?i)(?:cuda-version-|cuda-?|_cu)(9|1\d)(?!\d)", name)
    return int(major) if major else None
