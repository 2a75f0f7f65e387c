"""Where each way of installing CUDA puts its files."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from detectors import places
from detectors.host import Host, below, first, names, parent
from detectors.places import Packaging

# Which entries are CUDA's, in a folder that other software shares.
_HEADERS = (
    r"(cu(da|blas|fft|file|pti|rand|solver|sparse|Complex)|nv(ml|rtc|blas|Jit|PTX|Tools|tx|perf|functional|vm)"
    r"|npp|sm_\d|cooperative_groups|generated_(cuda|nvtx)|device_|driver_(func|types)|host_(config|defines)"
    r"|surface_|texture_|vector_(func|types)|math_(constants|functions)|fatbinary|fatBinary).*"
    r"|(builtin_types|channel_descriptor|common_functions|library_types|mma)\.h|crt|cub|cccl|nv|thrust"
)
_LIBRARIES = r"lib(cu(dart|dadevrt|blas|fft|pti|rand|solver|sparse|libos)|nv(JitLink|rtc|Tools|perf|ptx|blas)).*"
_PROGRAMS = (
    r"nvcc(\.profile)?|ptxas|fatbinary|nvlink|bin2c|nvprune|nvdisasm|cuobjdump|cudafe\+\+|cicc|crt"
    r"|__nvcc_device_query"
)
_NOT_THE_DRIVER = r"lib(?!cuda\.so|nvidia-).*"
_LIBDEVICE = ("nvvm/libdevice", "lib/nvidia-cuda-toolkit/libdevice", "lib/cuda/nvvm/libdevice", "*/nvvm/libdevice")


class Layout(NamedTuple):
    """Each mapping leads from a name to its path, wherever that is."""

    packaging: Packaging
    programs: Mapping[str, str]
    headers: Mapping[str, str]
    libraries: Mapping[str, str]
    stubs: str
    nvvm: str  # holds libdevice/
    include_folders: tuple[str, ...]

    @property
    def has_cub(self) -> bool:
        return "cub" in self.headers or "cccl" in self.headers  # CUDA 13 keeps it in the second


def read_layout(host: Host, root: str, extra_roots: Iterable[str] = ()) -> Layout:
    """`extra_roots` may supply what the toolkit itself lacks."""
    packaging = _packaging(host, root)
    own, shared = _prefixes(host, root, packaging, extra_roots)

    # Each folder comes with the pattern of the entries that are CUDA's. An empty one takes all.
    includes: dict[str, str] = {}
    libraries: dict[str, str] = {}
    for prefix in own:
        includes |= dict.fromkeys(below(prefix, "include"), "")
        libraries |= dict.fromkeys(below(prefix, "lib64", "lib"), _NOT_THE_DRIVER)
    for prefix in shared:
        includes |= dict.fromkeys(below(prefix, "include"), _HEADERS)
        libraries |= dict.fromkeys(below(prefix, f"lib/{host.triplet}", "lib64", "lib"), _LIBRARIES)
    programs = dict.fromkeys(below(root, "lib/nvidia-cuda-toolkit/bin", "bin", "cuda_nvcc/bin"), _PROGRAMS)

    return Layout(
        packaging,
        _entries(programs),
        _entries(includes),
        _entries(libraries),
        stubs=parent(first(libraries, "stubs/libcuda.so")),
        nvvm=parent(first([root], *_LIBDEVICE)),
        include_folders=tuple(includes),
    )


def _packaging(host: Host, root: str) -> Packaging:
    if root.endswith("-packages/nvidia"):
        return Packaging.WHEELS
    packaging = places.packaging(host, root)
    if packaging is Packaging.VENDOR and os.path.isdir(f"{parent(root, 2)}/math_libs"):
        return Packaging.HPC_SDK
    return packaging


def _prefixes(host: Host, root: str, packaging: Packaging, extra_roots: Iterable[str]) -> tuple[list[str], list[str]]:
    """Those that hold only CUDA, and those that it shares with other software."""
    own, shared = [root], []
    if packaging is Packaging.CONDA:
        own, shared = [], [root]
    elif packaging is Packaging.DISTRIBUTION:
        own, shared = below(root, "lib/cuda"), [root]
    elif packaging is Packaging.WHEELS:
        own = [wheel for wheel in below(root, "*") if not re.search(r"/(cudnn|nccl|cu\d+)$", wheel)]
    elif packaging is Packaging.HPC_SDK:
        own += below(parent(root, 2), f"math_libs/{os.path.basename(root)}")
    shared += [extra for extra in extra_roots if extra != root]
    if re.search(r"-10\.[12]$", os.path.realpath(root)):  # these two put cuBLAS in the system's folders
        shared += host.places("/usr")

    targets = ("sbsa", "aarch64") if host.arch == "aarch64" else (host.arch,)
    inner = [*(f"targets/{target}-linux" for target in targets), "extras/CUPTI"]
    own += [folder for prefix in own + shared for folder in below(prefix, *inner)]
    return own, shared


def _entries(folders: dict[str, str]) -> dict[str, str]:
    """The entries of each folder that match its pattern. The first of a name wins."""
    found: dict[str, str] = {}
    for folder, pattern in reversed(folders.items()):
        wanted: Iterable[str] = names(folder)
        if pattern:
            wanted = filter(re.compile(pattern).fullmatch, wanted)
        found |= {name: f"{folder}/{name}" for name in wanted}
    return found
