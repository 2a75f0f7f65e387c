"""The sets of answers that `compare` gives to both sides."""

import sys
from typing import NamedTuple

from tests.support.world import TOOLKITS
from wizard.model.traits import Trait

GPUS = "6.0,7.0"


class Case(NamedTuple):
    command: list  # the stock script and its arguments
    variables: dict  # for both
    flags: list  # for the wizard, where the stock script takes arguments


def cases(world, target):
    version = target.bazel or "7.4.1"
    world.program("usr/bin/bazel", f"echo 'bazel {version}'; echo 'Build label: {version}'")
    world.link("usr/bin/python", sys.executable)
    world.link("usr/bin/python3", sys.executable)
    return {"tensorflow": _tensorflow, "xla": _xla, "jax": _jax}[target.project](world, target)


def _tensorflow(world, target):
    tested = str(target.tested.cuda or "12.2")
    cuda = next(
        version
        for version in reversed(TOOLKITS)
        if [*map(float, version.split("."))] <= [*map(float, tested.split(".")), 0]
    )
    toolkit = world.cuda(cuda)
    cudnn = {"7": "7.6.5", "8": "8.9.7" if cuda >= "12" else "8.6.0", "9": "9.3.0"}[str(target.tested.cudnn or 8)[0]]
    world.library("cudnn", cudnn, toolkit)
    world.library("nccl", "2.18.3", toolkit)
    world.file(toolkit / "include/cublas.h")
    gcc, clang = world.gcc(f"{min(TOOLKITS[cuda][0], 12)}.3.0"), world.clang("16.0.6")
    sdk = world.android()
    cpu = {
        "PYTHON_BIN_PATH": sys.executable,
        "PYTHON_LIB_PATH": str(world.home),
        "CC_OPT_FLAGS": "-mavx2 -Wno-sign-compare",
        "TF_NEED_CUDA": "0",
        "TF_NEED_ROCM": "0",
        "TF_NEED_CLANG": "0",
    }
    gpu = cpu | {"TF_NEED_CUDA": "1", "TF_NEED_TENSORRT": "0", "LD_LIBRARY_PATH": f"{toolkit}/lib64"}
    if target.has(Trait.CUDA_DOWNLOAD):
        gpu |= {
            "HERMETIC_CUDA_VERSION": "12.4.1",
            "HERMETIC_CUDNN_VERSION": "9.2.1",
            "HERMETIC_CUDA_COMPUTE_CAPABILITIES": GPUS,
        }
    else:
        gpu |= {"TF_CUDA_VERSION": cuda, "TF_CUDNN_VERSION": cudnn[0], "TF_CUDA_COMPUTE_CAPABILITIES": GPUS}
        gpu |= (
            {"TF_CUDA_PATHS": str(toolkit)}
            if target.has(Trait.CUDA_ROOTS)
            else {"CUDA_TOOLKIT_PATH": str(toolkit), "CUDNN_INSTALL_PATH": str(toolkit)}
        )
        gpu |= {"TF_NCCL_VERSION": "1.3"} if target.has(Trait.NCCL_1) else {}
    rocm = world.rocm()
    for library in ("hip_hcc", "rocfft", *(entry.rpartition("/")[2] for entry in target.rocm_libraries)):
        world.file(rocm / f"lib/lib{library}.so")
    for folder in {entry.rpartition("/")[0] for entry in target.rocm_libraries} - {""}:
        world.link(rocm / folder / "lib", "../lib")
    found = {
        "cpu-gcc": cpu,
        "cuda-nvcc": gpu | {"TF_CUDA_CLANG": "0", "GCC_HOST_COMPILER_PATH": str(gcc)},
        "cuda-clang": gpu | {"TF_CUDA_CLANG": "1", "CLANG_CUDA_COMPILER_PATH": str(clang)},
        "rocm": cpu | {"TF_NEED_ROCM": "1", "ROCM_PATH": str(rocm)},
        "system-libs": cpu | {"TF_SYSTEM_LIBS": "curl,boringssl", "PREFIX": "/opt/x", "TF_ENABLE_XLA": "0"},
        "android": cpu
        | {
            "TF_SET_ANDROID_WORKSPACE": "1",
            "ANDROID_SDK_HOME": str(sdk),
            "ANDROID_NDK_HOME": f"{sdk}/ndk-bundle",
            "ANDROID_API_LEVEL": "30",
            "ANDROID_BUILD_TOOLS_VERSION": "30.0.3",
        },
    }
    if target.has(Trait.PREFERS_CLANG):
        found["cpu-clang"] = cpu | {"TF_NEED_CLANG": "1", "CLANG_COMPILER_PATH": str(clang)}
    elif target.rc.defines("download_clang"):  # later scripts still ask, and then select a config that is gone
        found["download-clang"] = cpu | {"TF_DOWNLOAD_CLANG": "1"}
    if target.has(Trait.IGNITE):
        found["no-ignite"] = cpu | {"TF_NEED_IGNITE": "0"}
    if target.has(Trait.SYCL):
        found["sycl"] = cpu | {
            "TF_NEED_OPENCL_SYCL": "1",
            "TF_NEED_COMPUTECPP": "0",
            "HOST_C_COMPILER": str(gcc),
            "HOST_CXX_COMPILER": str(world.link("usr/bin/g++", gcc)),
            "TRISYCL_INCLUDE_DIR": str(world.file("opt/trisycl/CL/sycl.hpp").parents[1]),
        }
    if target.has(Trait.MPI_CODE):
        found["mpi"] = cpu | {"TF_NEED_MPI": "1", "MPI_HOME": str(world.mpi())}
    if target.has(Trait.CUDA_ROOTS):
        tensorrt = world.library("tensorrt", "8.6.1", "opt/tensorrt")
        world.file(tensorrt / "include/NvInfer.h", (tensorrt / "include/NvInferVersion.h").read_text())
        found["tensorrt-nccl"] = found["cuda-nvcc"] | {
            "TF_NEED_TENSORRT": "1",
            "TENSORRT_INSTALL_PATH": str(tensorrt),
            "TF_NCCL_VERSION": "2",
        }
    return {name: Case(["configure.py"], variables, []) for name, variables in found.items()}


def _xla(world, target):
    gcc, clang, rocm = world.gcc("12.3.0"), world.clang("18.1.8"), world.rocm(clang="18")
    world.on_path(clang.parent)
    world.link("usr/bin/clang", clang)
    python = world.python("3.11.7", "opt/python")
    cuda = [
        "--backend=CUDA",
        f"--cuda_compute_capabilities={GPUS}",
        "--cuda_version=12.8.0",
        "--cudnn_version=9.8.0",
        "--nccl",
    ]
    ours = [f"--cuda-capabilities={GPUS}", "--cuda-version=12.8.0", "--cudnn-version=9.8.0"]
    local, local_ours = [f"--clang_path={clang}"], [f"--compiler={clang}"]
    pairs = {
        "cpu": (["--backend=CPU"], ["--accelerator=cpu"]),
        "cpu-clang": (["--backend=CPU", *local], ["--accelerator=cpu", *local_ours]),
        "cpu-gcc": (["--backend=CPU", "--host_compiler=GCC"], ["--accelerator=cpu", f"--compiler={gcc}"]),
        "cuda-nvcc": (cuda, ours),
        "cuda-nvcc-clang": (cuda + local, ours + local_ours),
        "cuda-clang": ([*cuda, "--cuda_compiler=CLANG", *local], [*ours, "--cuda-compiler=clang", *local_ours]),
        "rocm": (["--backend=ROCM", *local], [f"--rocm-path={rocm}", *local_ours]),
    }
    script = ["configure.py", f"--python_bin_path={python}"]
    return {name: Case(script + stock, {}, [f"--python={python}", *flags]) for name, (stock, flags) in pairs.items()}


def _jax(world, target):
    clang, rocm = world.clang("18.1.8"), world.rocm()
    world.link("usr/bin/clang", clang)
    cuda = [
        "--wheels=jaxlib,jax-cuda-plugin",
        f"--cuda_compute_capabilities={GPUS}",
        "--cuda_version=12.8.0",
        "--cudnn_version=9.8.0",
    ]
    ours = [f"--cuda-capabilities={GPUS}", "--cuda-version=12.8.0", "--cudnn-version=9.8.0"]
    local, local_ours = [f"--clang_path={clang}"], [f"--compiler={clang}"]
    pairs = {
        "cpu": (["--wheels=jaxlib"], ["--accelerator=cpu"]),
        "cpu-clang": (["--wheels=jaxlib", *local], ["--accelerator=cpu", *local_ours]),
        "cuda-nvcc": (cuda, ours),
        "cuda-clang": ([*cuda, "--build_cuda_with_clang", *local], [*ours, "--cuda-compiler=clang", *local_ours]),
        "rocm": (
            ["--wheels=jax-rocm-plugin", f"--rocm_path={rocm}", "--rocm_amdgpu_targets=gfx90a", *local],
            [f"--rocm-path={rocm}", "--rocm-targets=gfx90a", *local_ours],
        ),
    }
    if target.rc.defines("cuda13"):
        pairs["cuda13"] = (
            [cuda[0], "--cuda_major_version=13", "--cuda_compute_capabilities=9.0"],
            ["--cuda-version=13", "--cuda-capabilities=9.0"],
        )
    script = [
        "build/build.py",
        "build",
        "--configure_only",
        f"--bazel_path={world.path('usr/bin/bazel')}",
        "--python_version=3.12",
    ]
    return {name: Case(script + stock, {}, ["--python-version=3.12", *flags]) for name, (stock, flags) in pairs.items()}
