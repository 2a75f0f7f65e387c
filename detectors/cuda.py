"""CUDA toolkits."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.compilers import Family
from detectors.cuda_components import NVML_H, NVPRUNE, TOOLKIT_COMPONENTS, Component, is_in
from detectors.cuda_layout import Layout, read_layout
from detectors.host import Host, below, capture, first, parent, read
from detectors.places import Packaging
from detectors.scan import GIVEN, FoundVia, How, Place, Scan, SomeCandidate, Unusable, survey

_STANDARD = ("/usr/local/cuda*", "/opt/cuda*")
_HPC_SDK = "/opt/nvidia/hpc_sdk/*/*/cuda/*.*"
_SIGNS_OF_A_TOOLKIT = (
    "include/cuda.h",
    "targets/*/include/cuda.h",
    "cuda_runtime/include/cuda.h",
    "bin/nvcc",
    "lib64/libcudart.so*",
)


class Toolkit(NamedTuple):
    path: str
    version: Version  # major and minor
    how: How
    layout: Layout
    missing: tuple[Component, ...]
    newest_host: Mapping[Family, int]  # the newest major version of each compiler that nvcc accepts
    architectures: frozenset[int]  # empty if nvcc is too old to list them
    problem: str = ""

    @property
    def missing_essentials(self) -> list[Component]:
        """nvml.h can come from elsewhere, and only NCCL needs nvprune."""
        return [component for component in self.missing if component not in (NVML_H, NVPRUNE)]

    @property
    def label(self) -> str:
        if self.layout.packaging is Packaging.VENDOR:
            return str(self.version)
        return f"{self.version}, {self.layout.packaging.value}"


def toolkit_places(host: Host) -> list[Place]:
    found = places.variables(host, "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT", "EBROOTCUDA")
    found += places.of_programs(host, "nvcc", _root_of_nvcc)
    for sdk in host.folders("NVHPC_ROOT"):
        found += places.at(FoundVia.LOADED_HPC_SDK, below(sdk, "cuda/*.*"))
    found += places.known(host, FoundVia.STANDARD_PLACE, *_STANDARD)
    found += places.known(host, FoundVia.HPC_SDK, _HPC_SDK)
    found += places.conda(host)
    found += places.modules(host, "cuda*", "CUDA*", "nvidia/cuda*")
    found += places.known(host, FoundVia.DISTRIBUTION, "/usr")
    found += places.wheels(host, "nvidia/cu1*", "nvidia")
    return found


def find(host: Host) -> Scan[Toolkit]:
    return search(host, partial(inspect, host))


def search(host: Host, look: Callable[[str, How], SomeCandidate | Unusable], *more: Place) -> Scan[SomeCandidate]:
    """Looks wherever a toolkit may be."""
    scan = survey([*toolkit_places(host), *more], look)
    patterns = [host.root + pattern for pattern in (*_STANDARD, _HPC_SDK)]
    return Scan(scan.found, [*scan.searched, *patterns], scan.problems)


def inspect(host: Host, path: str, how: How = GIVEN, extra_roots: Sequence[str] = ()) -> Toolkit | Unusable:
    if not os.path.exists(path):
        return Unusable(path, "does not exist")
    root = _root(host, path)
    if not first([root], *_SIGNS_OF_A_TOOLKIT):
        return Unusable(path, "holds no CUDA toolkit: neither cuda.h nor nvcc is there")
    layout = read_layout(host, root, [_root(host, extra) for extra in extra_roots])
    version = _version(host, layout)
    if not version:
        return Unusable(path, "holds no CUDA toolkit whose version can be read")

    architectures: frozenset[int] = frozenset()
    problem = ""
    if nvcc := layout.programs.get("nvcc"):
        run = host.run(nvcc, "--list-gpu-code" if version.major >= 12 else "--version")
        architectures = frozenset(int(number) for number in re.findall(r"^sm_(\d{2,3})$", run.output, re.M))
        if not run.ok:
            problem = f"{nvcc} {run.problem}"
    missing = tuple(component for component in TOOLKIT_COMPONENTS if not is_in(layout, version, component))
    return Toolkit(root, version, how, layout, missing, _newest_host(layout), architectures, problem)


def _root(host: Host, path: str) -> str:
    """People name a toolkit by its nvcc, its bin folder or its target folder too."""
    root = _root_of_nvcc(path) if os.path.isfile(path) else os.path.realpath(path)
    root = re.sub(r"/(bin|targets/\w+-linux)$", "", root)
    if os.path.isfile(f"{root}/bin/nvcc") and not first([root], "include/cuda.h", "targets"):
        root = _root_of_nvcc(f"{root}/bin/nvcc")  # it only holds a link or a wrapper
    if re.search(r"/usr/lib/(cuda|nvidia-cuda-toolkit)$", root):  # Debian spreads the rest over /usr
        return f"{host.root}/usr"
    return root


def _root_of_nvcc(path: str) -> str:
    nvcc = os.path.realpath(path)
    start = read(nvcc, 4096)
    if start.startswith("#!") and (behind := capture(r"""(?:^|[\s"'])(/[^\s"']+/nvcc)\b""", start)):
        nvcc = os.path.realpath(behind)
    return parent(nvcc, 2)


def _version(host: Host, layout: Layout) -> Version | None:
    """From cuda.h, else from the name of the runtime library, else from nvcc."""
    header = read(layout.headers.get("cuda.h", ""), 1 << 16)
    if number := capture(r"define\s+CUDA_VERSION\s+(\d+)", header):
        return Version(f"{int(number) // 1000}.{int(number) % 1000 // 10}")
    text = capture(r"^libcudart\.so\.(\d+\.\d+)\.", "\n".join(layout.libraries))
    if not text and "nvcc" in layout.programs:
        text = capture(r"release (\d+\.\d+)", host.run(layout.programs["nvcc"], "--version").output)
    return Version(text) if text else None


def _newest_host(layout: Layout) -> dict[Family, int]:
    """Reads the guard above each error, since the error's own text can be wrong."""
    text = read(first(layout.include_folders, "crt/host_config.h"))
    limits = {}
    if gcc := capture(r"__GNUC__ > (\d+).*\s+#error -- unsupported GNU", text):
        limits[Family.GCC] = int(gcc)
    if clang := capture(r"__clang_major__ >= (\d+).*\s+#error -- unsupported clang", text):
        limits[Family.CLANG] = int(clang) - 1
    return limits
