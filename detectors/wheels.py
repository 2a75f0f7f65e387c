"""An installed TensorFlow or torch, read from its files and never imported."""

import mmap
import os
from enum import Enum
from typing import NamedTuple

from packaging.version import Version

from detectors.host import Host, below, capture, first, read

_WINDOW = 1 << 22


class Abi(Enum):
    """Of C++ strings. The values are those of _GLIBCXX_USE_CXX11_ABI."""

    OLD = "0"
    NEW = "1"

    def __str__(self) -> str:
        return self.value


class Framework(NamedTuple):
    name: str
    distributions: str  # matches the names that it is published under
    library: str
    # One symbol, as each ABI spells it. The word cxx11 alone occurs in libraries of both.
    new_symbol: bytes
    old_symbol: bytes


TENSORFLOW = Framework(
    "tensorflow",
    r"(?:tensorflow|tf_nightly)(?:_[cg]pu|_rocm|_aarch64|_cpu_aws)?",
    "libtensorflow_framework.so*",
    b"TensorShapeRep11DebugStringB5cxx11Ev",
    b"TensorShapeRep11DebugStringEv",
)
TORCH = Framework(
    "torch", "torch", "lib/libc10.so", b"torchCheckFailEPKcS2_jRKNSt7__cxx11", b"torchCheckFailEPKcS2_jRKSs"
)


class Wheel(NamedTuple):
    name: str
    path: str
    version: Version
    abi: Abi | None
    protobuf: Version | None  # of the C++ library, which differs from the Python requirement
    cuda: Version | None
    cc_library: str  # libtensorflow_cc, if the wheel ships it


def inspect(host: Host, site_packages: str, framework: Framework) -> Wheel | None:
    # 1.15 to 2.1 keep their files in tensorflow_core.
    package = first([site_packages], f"{framework.name}_core", framework.name)
    records = "\n".join(below(site_packages, "*.dist-info", "*.egg-info"))
    version = capture(rf"/{framework.distributions}-(\d+(?:\.\d+)+)[^/]*$", records)
    if not package or not version:
        return None
    return Wheel(
        framework.name,
        package,
        Version(version),
        _abi(first([package], framework.library), framework),
        _protobuf(package),
        _cuda(package),
        first([package], "libtensorflow_cc.so*"),
    )


def _protobuf(package: str) -> Version | None:
    header = read(f"{package}/include/google/protobuf/stubs/common.h")
    digits = capture(r"define GOOGLE_PROTOBUF_VERSION (\d+)", header)
    if not digits:
        return None
    number = int(digits)
    return Version(f"{number // 10**6}.{number // 1000 % 1000}.{number % 1000}")


def _cuda(package: str) -> Version | None:
    facts = read(first([package], "python/platform/build_info.py", "version.py"))
    version = capture(r"""(?:cuda_version(?:_number)?['"]?|^cuda\b[^=\n]*)\s*[,:=]\s*['"](\d+(?:\.\d+)*)""", facts)
    return Version(version) if version else None


def _abi(library: str, framework: Framework) -> Abi | None:
    """Searches a window at a time: symbol names come early, and the library can be huge."""
    if not os.access(library, os.R_OK):
        return None
    size = os.path.getsize(library)
    with open(library, "rb") as file:
        for start in range(0, size, _WINDOW):
            length = min(_WINDOW + mmap.ALLOCATIONGRANULARITY, size - start)
            with mmap.mmap(file.fileno(), length, offset=start, access=mmap.ACCESS_READ) as window:
                if window.find(framework.new_symbol) >= 0:
                    return Abi.NEW
                if window.find(framework.old_symbol) >= 0:
                    return Abi.OLD
    return None
