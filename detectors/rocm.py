"""ROCm installs and AMD GPUs."""

import os
from functools import partial
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.host import Host, below, capture, first, macros, parent, read
from detectors.places import Packaging
from detectors.scan import GIVEN, FoundVia, How, Scan, Unusable, not_a, survey


class RocmPart(NamedTuple):
    name: str
    package: str  # in AMD's apt repository
    header: str = ""
    library: str = ""
    program: str = ""
    always_needed: bool = False  # also by the releases from before ROCm 3.5

    def __str__(self) -> str:
        return self.name


HIPCC = RocmPart("hipcc", "hipcc", program="bin/hipcc", always_needed=True)

# From TensorFlow's find_rocm_config.py and rocm_configure.bzl.
ROCM_PARTS = (
    RocmPart("rocm-core", "rocm-core", "rocm_version.h"),
    RocmPart("hip", "hip-dev", "hip_version.h", "amdhip64"),
    RocmPart("miopen", "miopen-hip-dev", "version.h", "MIOpen", always_needed=True),
    RocmPart("rocblas", "rocblas-dev", "rocblas-version.h", "rocblas", always_needed=True),
    RocmPart("hipblas", "hipblas-dev", library="hipblas"),
    RocmPart("rocrand", "rocrand-dev", "rocrand_version.h"),
    RocmPart("hiprand", "hiprand-dev", library="hiprand", always_needed=True),
    RocmPart("rocfft", "rocfft-dev", "rocfft-version.h", always_needed=True),
    RocmPart("hipfft", "hipfft-dev", "hipfft-version.h"),
    RocmPart("roctracer", "roctracer-dev", "roctracer.h", "roctracer64"),
    RocmPart("hipsparse", "hipsparse-dev", "hipsparse-version.h", "hipsparse"),
    RocmPart("hipsolver", "hipsolver-dev", "hipsolver-version.h", "hipsolver"),
    RocmPart("rocsolver", "rocsolver-dev", "rocsolver-version.h", "rocsolver"),
    RocmPart("rccl", "rccl-dev", library="rccl", always_needed=True),
    RocmPart("hipcub", "hipcub-dev", "hipcub_version.hpp"),
    RocmPart("rocprim", "rocprim-dev", "rocprim_version.hpp"),
    HIPCC,
    RocmPart("llvm", "rocm-llvm", program="llvm/bin/clang"),
)


class Rocm(NamedTuple):
    path: str  # resolved: Bazel rejects headers that it reaches through the /opt/rocm link
    version: Version
    how: How
    packaging: Packaging
    missing: tuple[RocmPart, ...]
    clang: str  # the name of its clang's resource folder

    @property
    def label(self) -> str:
        if self.packaging is Packaging.VENDOR:
            return str(self.version)
        return f"{self.version}, {self.packaging.value}"


def find(host: Host) -> Scan[Rocm]:
    candidates = places.variables(host, "ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "HIP_PATH")
    candidates += places.of_programs(host, "hipcc", lambda hipcc: parent(os.path.realpath(hipcc), 2))
    candidates += places.known(host, FoundVia.STANDARD_PLACE, "/opt/rocm*")
    candidates += places.modules(host, "rocm*", "ROCm*")
    candidates += places.conda(host)
    candidates += places.known(host, FoundVia.DISTRIBUTION, "/usr")
    scan = survey(candidates, partial(inspect, host))
    return Scan(scan.found, [f"{host.root}/opt/rocm*", *scan.searched], scan.problems)


def inspect(host: Host, path: str, how: How = GIVEN) -> Rocm | Unusable:
    if not os.path.isdir(path):
        return not_a("folder", path)
    root = os.path.realpath(path)
    version = _version(root)
    if not version:
        return Unusable(path, "holds no ROCm: none of its version files is there")
    missing = tuple(part for part in ROCM_PARTS if not _has(host, root, part))
    clang = os.path.basename(first([root], "llvm/lib/clang/*"))
    return Rocm(root, Version(version), how, places.packaging(host, root), missing, clang)


def _has(host: Host, root: str, part: RocmPart) -> bool:
    if part.program:
        return bool(below(root, part.program))
    # Up to ROCm 5.1 each part had a prefix of its own, and rocm_version.h had no folder.
    name = part.name
    includes = [f"include/{name}", f"include/{name}/internal", f"{name}/include", f"{name}/include/*"]
    if part.header == "rocm_version.h":
        includes.append("include")
    if part.header and not first(below(root, *includes), part.header):
        return False
    return not part.library or has_library(host, root, part.library)


def has_library(host: Host, root: str, library: str) -> bool:
    return bool(first(below(root, "lib", "lib64", f"lib/{host.triplet}", "*/lib"), f"lib{library}.so"))


def has_library_in(host: Host, folder: str, library: str) -> bool:
    """Looks where TensorFlow's rule looks, given the folder that it names."""
    return bool(first([*below(folder, "lib64", f"lib/{host.triplet}", "lib"), folder], f"lib{library}.so"))


def gpus(host: Host) -> Scan[str]:
    """The gfx target of each AMD GPU, as the kernel driver lists them."""
    topology = "/sys/class/kfd/kfd/topology/nodes"
    targets = []
    for node in sorted(host.places(f"{topology}/*"), key=lambda path: (len(path), path)):
        if number := int(capture(r"^gfx_target_version (\d+)", read(f"{node}/properties")) or 0):
            targets.append(f"gfx{number // 10000}{number // 100 % 100:x}{number % 100:x}")
    return Scan(targets, [host.root + topology])


def _version(root: str) -> str:
    core = read(first([root], "include/rocm-core/rocm_version.h", "include/rocm_version.h"))
    hip = read(first([root], "include/hip/hip_version.h", "hip/include/hip/hip_version.h"))
    return (
        capture(r"^(\d+(?:\.\d+)+)", read(first([root], ".info/version", ".info/version-dev")))
        or macros(core, "ROCM_VERSION_MAJOR", "ROCM_VERSION_MINOR", "ROCM_VERSION_PATCH")
        or macros(hip, "HIP_VERSION_MAJOR", "HIP_VERSION_MINOR")  # HIP's patch level is a build number
        or capture(r"amd-(\d+(?:\.\d+)+)-[^/]*$", first([root], "conda-meta/hip-runtime-amd-*"))
    )
