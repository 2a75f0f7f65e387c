"""The parts of a CUDA toolkit that a build needs, and the packages that hold them.

The files are those that TensorFlow's find_cuda_config.py and cuda_configure.bzl look for.
The package names are from NVIDIA's repositories, conda-forge and NVIDIA's wheels.
"""

import os
from typing import NamedTuple

from packaging.version import Version

from detectors.cuda_layout import Layout
from detectors.host import below


class Component(NamedTuple):
    name: str
    package: str  # in NVIDIA's apt repository and on conda-forge
    wheel: str = ""
    rpm: str = ""  # where that is not the same name with -devel for -dev
    programs: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.name


def _maths(name: str, header: str) -> Component:
    short = name.lower()
    return Component(name, f"lib{short}-dev", f"nvidia-{short}", headers=(header,), libraries=(f"lib{short}.so",))


NVCC = Component("nvcc", "cuda-nvcc", programs=("nvcc", "ptxas", "fatbinary", "nvlink", "bin2c"))
LIBDEVICE = Component("libdevice", "cuda-nvcc")
DRIVER_STUB = Component("driver stub", "cuda-driver-dev")
CCCL = Component("CCCL", "cuda-cccl", "nvidia-cuda-cccl")
NVML_H = Component("nvml.h", "cuda-nvml-dev", "nvidia-nvml-dev", headers=("nvml.h",))
NVPRUNE = Component("nvprune", "cuda-nvprune", programs=("nvprune",))

TOOLKIT_COMPONENTS = (
    NVCC,
    LIBDEVICE,
    Component(
        "runtime",
        "cuda-cudart-dev",
        "nvidia-cuda-runtime",
        headers=("cuda.h", "cuda_runtime.h"),
        libraries=("libcudart.so", "libcudart_static.a"),
    ),
    DRIVER_STUB,
    CCCL,
    Component(
        "CUPTI", "cuda-cupti-dev", "nvidia-cuda-cupti", "cuda-cupti", headers=("cupti.h",), libraries=("libcupti.so",)
    ),
    _maths("cuBLAS", "cublas_api.h"),
    _maths("cuSOLVER", "cusolver_common.h"),
    _maths("cuRAND", "curand.h"),
    _maths("cuFFT", "cufft.h"),
    _maths("cuSPARSE", "cusparse.h"),
    NVML_H,
    NVPRUNE,
)


def is_in(layout: Layout, version: Version, component: Component) -> bool:
    if component is LIBDEVICE:
        return bool(layout.nvvm and below(layout.nvvm, "libdevice/libdevice*.bc"))
    if component is DRIVER_STUB:
        return bool(layout.stubs)
    if component is CCCL:
        return version.major < 11 or layout.has_cub  # older releases download their own CUB
    return (
        all(program in layout.programs for program in component.programs)
        and all(os.path.exists(layout.headers.get(header, "")) for header in component.headers)
        and all(_has_library(layout, library) for library in component.libraries)
    )


def _has_library(layout: Layout, start_of_name: str) -> bool:
    return any(name.startswith(start_of_name) and os.path.exists(path) for name, path in layout.libraries.items())
