"""ROCm installs and AMD GPUs."""

import os
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.host import Host, below, capture, first, macros, parent, read
from detectors.scan import Scan, Unusable, survey


class Component(NamedTuple):
    package: str  # in AMD's apt repository
    header: str = ""
    library: str = ""


# From TensorFlow's find_rocm_config.py and rocm_configure.bzl.
COMPONENTS = {
    "rocm-core": Component("rocm-core", "rocm_version.h"),
    "hip": Component("hip-dev", "hip_version.h", "amdhip64"),
    "miopen": Component("miopen-hip-dev", "version.h", "MIOpen"),
    "rocblas": Component("rocblas-dev", "rocblas-version.h", "rocblas"),
    "hipblas": Component("hipblas-dev", "", "hipblas"),
    "rocrand": Component("rocrand-dev", "rocrand_version.h"),
    "hiprand": Component("hiprand-dev", "", "hiprand"),
    "rocfft": Component("rocfft-dev", "rocfft-version.h"),
    "hipfft": Component("hipfft-dev", "hipfft-version.h"),
    "roctracer": Component("roctracer-dev", "roctracer.h", "roctracer64"),
    "hipsparse": Component("hipsparse-dev", "hipsparse-version.h", "hipsparse"),
    "hipsolver": Component("hipsolver-dev", "hipsolver-version.h", "hipsolver"),
    "rocsolver": Component("rocsolver-dev", "rocsolver-version.h", "rocsolver"),
    "rccl": Component("rccl-dev", "", "rccl"),
    "hipcub": Component("hipcub-dev", "hipcub_version.hpp"),
    "rocprim": Component("rocprim-dev", "rocprim_version.hpp"),
    "hipcc": Component("hipcc"),
    "llvm": Component("rocm-llvm"),
}


class Rocm(NamedTuple):
    path: str  # resolved: Bazel rejects headers that it reaches through the /opt/rocm link
    version: Version
    how: str
    kind: str  # "amd", "conda" or "distribution"
    missing: tuple[str, ...]
    clang: str  # the name of its clang's resource folder


def find(host: Host) -> Scan[Rocm]:
    candidates = places.variables(host, "ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "HIP_PATH")
    candidates += [(parent(os.path.realpath(path), 2), "hipcc on PATH") for path in host.programs("hipcc")]
    candidates += places.known(host, "standard place", "/opt/rocm*") + places.modules(host, "rocm*", "ROCm*")
    candidates += places.conda(host) + places.known(host, "distribution", "/usr")
    scan = survey(candidates, lambda path, how: inspect(host, path, how))
    return Scan(scan.found, [f"{host.root}/opt/rocm*", *scan.searched], scan.problems)


def inspect(host: Host, path: str, how: str = "given") -> Rocm | Unusable:
    if not os.path.isdir(path):
        return Unusable(path, "is not a folder" if os.path.exists(path) else "does not exist")
    root = os.path.realpath(path)
    version = _version(root)
    if not version:
        return Unusable(path, "holds no ROCm: none of its version files is there")
    kind = "conda" if places.is_conda(root) else "distribution" if root == f"{host.root}/usr" else "amd"
    missing = tuple(name for name in COMPONENTS if not has(host, root, name))
    clang = os.path.basename(first([root], "llvm/lib/clang/*"))
    return Rocm(root, Version(version), how, kind, missing, clang)


def has(host: Host, root: str, name: str) -> bool:
    if name in ("hipcc", "llvm"):
        return bool(below(root, "bin/hipcc" if name == "hipcc" else "llvm/bin/clang"))
    _, header, library = COMPONENTS[name]
    # Up to ROCm 5.1 each component had a prefix of its own.
    includes = (f"include/{name}", f"include/{name}/internal", f"{name}/include", f"{name}/include/*")
    if header and not first(below(root, *includes, *["include"] * (name == "rocm-core")), header):
        return False
    return not library or has_library(host, root, library)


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
