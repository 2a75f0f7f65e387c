import time

import pytest

from detectors import bazel, compilers, cuda, cuda_libraries, gpus, mpi, nvml_header, python, rocm, system, wheels
from detectors.compilers import Family
from detectors.cuda_components import NVCC, NVML_H
from detectors.cuda_libraries import CUDNN_LIBRARY, TENSORRT_LIBRARY
from detectors.wheels import TENSORFLOW, TORCH
from tests.support.world import GIB


def found(scan):
    return [(str(one.version), str(one.how)) for one in scan.found]


def test_pythons_come_from_every_manager_with_the_active_one_first(bare):
    base = bare.python("3.11.7")
    bare.venv("home/user/env", base)
    bare.python("3.9.18", "home/user/.pyenv/versions/3.9.18")
    bare.python("3.12.1", "home/user/.local/share/uv/python/cpython-3.12.1-linux", headers=False)
    bare.python("3.10.4", "home/user/miniconda3/envs/tf")
    bare.file("home/user/miniconda3/envs/tf/conda-meta/history")
    scan = python.find(bare.host())
    assert found(scan) == [
        ("3.11.7", "active venv"),
        ("3.11.7", "system"),
        ("3.9.18", "pyenv"),
        ("3.12", "uv"),
        ("3.10.4", "conda"),
    ]
    assert scan.found[0].site_packages == str(bare.path("home/user/env/lib/python3.11/site-packages"))
    assert [bool(one.headers) for one in scan.found] == [True, True, True, False, True]


def test_the_wizards_own_python_is_the_last_resort(bare):
    assert [str(one.how) for one in python.find(bare.host()).found] == ["the wizard's own"]


def test_a_pyenv_shim_stands_for_its_selection_and_is_not_run(bare):
    bare.program("home/user/.pyenv/shims/python3", f"echo > {bare.root}/ran")
    bare.on_path("home/user/.pyenv/shims")
    for version in ("3.9.18", "3.10.4"):
        bare.python(version, f"home/user/.pyenv/versions/{version}")
    bare.file("home/user/.pyenv/version", "3.9.18\n")
    assert found(python.find(bare.host()))[0] == ("3.9.18", "pyenv, selected")
    assert not bare.path("ran").exists()


@pytest.mark.parametrize(
    ("place", "layout", "kind", "how"),
    [
        ("usr/local/cuda-12.2", "nvidia", "vendor", "standard place"),
        ("opt/cuda", "nvidia", "vendor", "standard place"),
        ("usr", "distribution", "distribution", "nvcc on PATH"),
        ("home/user/miniforge3/envs/gpu", "conda", "conda", "conda"),
    ],
)
def test_toolkit_layouts(bare, place, layout, kind, how):
    bare.cuda("12.2", place, layout=layout)
    (toolkit,) = cuda.find(bare.host()).found
    assert (toolkit.path, toolkit.layout.packaging.value, str(toolkit.how), toolkit.missing) == (
        str(bare.path(place)),
        kind,
        how,
        (),
    )
    assert toolkit.newest_host == {Family.GCC: 12, Family.CLANG: 16}
    assert 86 in toolkit.architectures


def test_an_arm_layout(bare):
    bare.arch = "aarch64"
    bare.cuda("12.2", layout="arm")
    assert cuda.find(bare.host()).found[0].missing == ()


def test_toolkits_behind_a_wrapper_a_module_a_variable_and_the_hpc_sdk(bare):
    bare.program("usr/bin/nvcc", f'exec {bare.cuda("12.1", "a")}/bin/nvcc "$@"')
    bare.file("modules/cuda/11.8", f"#%Module\nprepend-path PATH {bare.cuda('11.8', 'b')}/bin\n")
    bare.cuda("12.4", "opt/nvidia/hpc_sdk/Linux_x86_64/24.5/cuda/12.4")
    bare.env |= {"MODULEPATH": str(bare.path("modules")), "CUDA_HOME": str(bare.cuda("10.0", "c"))}
    assert found(cuda.find(bare.host())) == [
        ("10.0", "CUDA_HOME"),
        ("12.1", "nvcc on PATH"),
        ("12.4", "HPC SDK"),
        ("11.8", "module cuda/11.8"),
    ]


def test_nvidias_wheels_are_an_incomplete_toolkit(bare):
    bare.venv("env", bare.python("3.11.7"))
    bare.file("env/lib/python3.11/site-packages/nvidia/cuda_runtime/include/cuda.h", "#define CUDA_VERSION 12040\n")
    (toolkit,) = cuda.find(bare.host()).found
    assert (toolkit.layout.packaging.value, str(toolkit.version)) == ("wheels", "12.4")
    assert {NVCC, NVML_H} <= set(toolkit.missing)


def test_libraries_and_copies_of_nvml_h(bare):
    bare.cuda("12.2", without=["nvml.h"])
    bare.cuda("11.8")
    bare.library("cudnn", "8.9.7")
    bare.library("tensorrt", "8.6.1", "opt/TensorRT-8.6")
    host = bare.host()
    assert found(cuda_libraries.find(host, CUDNN_LIBRARY)) == [("8.9.7", "system")]
    assert found(cuda_libraries.find(host, TENSORRT_LIBRARY)) == [("8.6.1", "standard place")]
    assert [header.version for header in nvml_header.find(host).found] == [11]
    assert str(bare.path("usr/local/cuda-12.2")) in nvml_header.find(host).searched


def test_a_gpu_with_no_driver_is_a_problem_and_no_gpu_is_none(bare):
    assert gpus.find(bare.host()).problems == ()
    bare.file("sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n")
    bare.file("sys/bus/pci/devices/0000:01:00.0/class", "0x030000\n")
    assert "no driver" in gpus.find(bare.host()).problems[0]


@pytest.mark.parametrize(("number", "name"), [(90010, "gfx90a"), (90402, "gfx942"), (110501, "gfx1151")])
def test_amd_targets(bare, number, name):
    bare.amd_gpu(number)
    assert rocm.gpus(bare.host()).found == (name,)


def test_rocm_is_known_by_its_real_path(bare):
    real = bare.rocm(without=["miopen"])
    bare.link("opt/rocm", real)
    (install,) = rocm.find(bare.host()).found
    assert (install.path, str(install.version), *map(str, install.missing)) == (str(real), "6.0.2", "miopen")


def test_mpi_in_the_home_folder_and_in_debians_split_layout(bare):
    bare.mpi()
    bare.file("usr/include/x86_64-linux-gnu/mpich/mpi.h", '#define MPICH_VERSION "4.0.2"\n')
    bare.link("usr/lib/x86_64-linux-gnu/mpich/include", bare.path("usr/include/x86_64-linux-gnu/mpich"))
    bare.file("usr/lib/x86_64-linux-gnu/libmpich.so")
    bare.file(
        "opt/intel/oneapi/mpi/2021.9/include/mpi.h", '#define MPICH_VERSION "3.4"\n#define I_MPI_VERSION "2021.9"'
    )
    bare.file("opt/intel/oneapi/mpi/2021.9/lib/release/libmpi.so")
    seen = {str(one): one.on_loader_path for one in mpi.find(bare.host()).found}
    assert seen == {"MPICH 4.0.2": True, "Open MPI 4.1.4": False, "Intel MPI 2021.9": False}


def test_compilers_are_seen_through_ccache_and_links(bare):
    real, clang = bare.gcc("12.2.0"), bare.clang("17.0.6")
    bare.link("usr/lib/ccache/gcc", bare.program("usr/bin/ccache", "exit 1"))
    bare.on_path("usr/lib/ccache")
    assert {one.path: str(one) for one in compilers.find(bare.host()).found} == {
        str(real): "gcc 12.2.0",
        str(clang): "clang 17.0.6",
    }


def test_bazelisk_is_never_run(bare):
    bare.program("usr/bin/bazel", f"# BAZELISK_HOME\necho > {bare.root}/ran")
    bare.program("usr/bin/bazel-6.5.0", "echo bazel 6.5.0")
    assert [str(one.version) for one in bazel.find(bare.host()).found] == ["None", "6.5.0"]
    assert not bare.path("ran").exists()


def test_container_limits_beat_the_hardware(bare):
    bare.file("proc/self/cgroup", "0::/job/step\n")
    bare.file("sys/fs/cgroup/job/memory.max", str(6 * GIB))
    bare.file("sys/fs/cgroup/job/step/cpu.max", "250000 100000")
    assert system.find(bare.host())[:2] == (3, 6 * GIB)


@pytest.mark.parametrize("framework", [TENSORFLOW, TORCH], ids=["tensorflow", "torch"])
@pytest.mark.parametrize("abi", [0, 1])
def test_the_abi_of_a_wheel(bare, framework, abi):
    bare.wheel("site", framework.name, "2.8.4", abi)
    wheel = wheels.inspect(bare.host(), str(bare.path("site")), framework)
    assert (str(wheel.version), str(wheel.abi)) == ("2.8.4", str(abi))


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("while :; do :; done", "gave no answer"),
        ("kill -SEGV $$", "crashed"),
        (f"while :; do echo {'x' * 4000}; done", "flooded"),
        (r"printf '\377\376\000'; exit 3", "exited with 3"),
    ],
)
def test_a_misbehaving_tool_is_reported_and_the_rest_goes_on(bare, script, problem):
    bare.limit = 0.5 if problem == "gave no answer" else 20
    bare.program("usr/bin/gcc-9", script)
    bare.file("usr/lib/llvm-16/lib/clang/16/include/stddef.h")
    bare.clang("16.0.6")
    scan = compilers.find(bare.host())
    assert [one.family for one in scan.found] == [Family.CLANG]
    assert problem in scan.problems[0]


def test_the_children_of_a_hanging_tool_are_killed(bare):
    bare.limit = 0.5
    bare.program("usr/bin/gcc", f"(while :; do echo . >> {bare.root}/alive; done) & wait")
    compilers.find(bare.host())
    time.sleep(0.1)
    size = bare.path("alive").stat().st_size
    time.sleep(0.1)
    assert bare.path("alive").stat().st_size == size
