"""The failures that the wizard exists to prevent, from machine to finding to fixed files."""

import os
import shlex
import shutil
import subprocess

import pytest

from tests.support import checkouts
from tests.support.runs import Project


def test_mpi_library(world, tf):
    home = world.mpi()
    world.on_path("home/user/openmpi/bin")
    world.env |= {"TF_NEED_MPI": "1", "LD_LIBRARY_PATH": f"{home}/lib"}
    world.program("usr/bin/bazel", "echo bazel 0.21.0")
    project = tf("1.12")
    assert project.run().finding("mpi-library")["severity"] == "note"
    for kind in ("linkopt", "host_linkopt"):
        assert project.flags(kind) == [f"-Wl,-rpath,{home}/lib"]
    assert project.effect().variable("action_env", "LD_LIBRARY_PATH").value == f"{home}/lib"
    assert project.effect().variable("define", "with_mpi_support").value == "true"
    assert os.readlink(project.root / "third_party/mpi/libmpi.so") == f"{home}/lib/libmpi.so"


def test_three_toolkits(world, tf):
    world.hardware(features="sse4_1 sse4_2")
    world.clang("17.0.6")
    world.link("usr/local/cuda", world.cuda("11.2"))
    world.cuda("12.1", without=["nvml.h", "cusparse"])
    toolkit = world.cuda("12.2", without=["nvml.h"])
    world.library("cudnn", "8.9.7")
    world.gpu("NVIDIA GeForce RTX 4090", 89)
    world.env |= {"TF_NEED_ROCM": "1", "TF_CUDA_VERSION": "11.2", "CUDA_HOME": str(world.path("usr/local/cuda"))}
    project = tf("2.15")

    refused = project.run()
    assert refused.finding("rocm-missing")["severity"] == "error"
    assert sorted(one["version"] for one in refused.document["detected"]["cuda"]) == ["11.2", "12.1", "12.2"]

    del world.env["TF_NEED_ROCM"]
    stale = project.run()
    assert stale.finding("capability-unsupported")["flags"] == "--cuda-version=12.2"
    assert "TF_CUDA_VERSION" in stale.said("capability-unsupported")

    assert "apt install cuda-nvml-dev-12-2" in project.run("--cuda-version=12.2").said("nvml-header")
    assert not project.rc.exists()

    world.file(toolkit / "include/nvml.h", "#define NVML_API_VERSION 12\n")
    assert project.run("--cuda-version=12.2").problems == set()
    assert project.effect().value("CUDA_TOOLKIT_PATH") == str(toolkit)
    assert not [flag for flag in project.flags("copt") if flag.startswith("-m")]


@pytest.mark.parametrize("version", ["1.12", "1.15", "2.8", "2.15", "2.21"])
def test_cuda_not_enabled(world, tf, version):
    cuda = {"1.12": "9.0", "1.15": "10.0", "2.8": "11.2"}.get(version, "12.2")
    world.cuda(cuda)
    world.library("cudnn", "7.6.5" if version < "2" else "8.9.7")
    world.gcc("6.3.0" if version < "2" else "9.3.0")
    world.env["SUDO_USER"] = "user"
    project = tf(version)
    assert project.run("--accelerator=cuda").finding("sudo")["severity"] == "warning"
    assert 'TF_NEED_CUDA="1"' in project.rc.read_text()
    assert project.effect().last("crosstool_top")
    assert "export TF_NEED_CUDA='1'" in project.env.read_text()


def test_abi_mismatch(world, tf):
    python = world.python("3.6.8", "apps/python")
    world.wheel("apps/python/lib/python3.6/site-packages", "tensorflow", "1.12.0", abi=0)
    project = tf("1.12")
    flags = ["--preset=libtensorflow-cc", f"--python={python}"]
    assert project.run(*flags, "--cxx11-abi=1").finding("abi-mismatch")["flags"] == "--cxx11-abi=0"
    result = project.run(*flags)
    assert result.problems == set()
    assert "protobuf 3.6.0" in result.said("wheel-matched")
    assert "-DOP_CXX_ABI=0" in result.said("wheel-matched")
    assert project.flags("cxxopt") == ["-D_GLIBCXX_USE_CXX11_ABI=0"]


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_missing_patches(world):
    world.link("usr/bin/patch", shutil.which("patch"))
    world.wheel("usr/lib/python3.11/site-packages", "torch", "1.13.0", abi=0)
    project = Project(world, checkouts.torch_xla(world.home / "pytorch/xla", "1.13"))
    assert project.run().ids("error") == {"submodule-missing", "pytorch-tree"}

    world.file(world.home / "pytorch/torch/csrc/README")
    inner = checkouts.tensorflow(project.root / "third_party/tensorflow", "2.11")
    checkouts.make(inner, {"WORKSPACE": "", "profiler.txt": "first\nhidden\n"})
    result = project.run()
    assert result.ids("error") == {"missing-patches"}
    assert "scripts/apply_patches.sh" in result.said("missing-patches")
    assert (inner / "profiler.txt").read_text() == "first\nhidden\n"

    subprocess.run(shlex.split("patch -s -p1 -i ../../tf_patches/export.diff"), cwd=inner, check=True)
    assert project.run().problems == set()
    assert "CXX11_ABI=0" in (inner / ".tf_configure.bazelrc").read_text()

    (inner / "profiler.txt").write_text("of another revision\n")
    assert "another revision" in project.run().said("missing-patches")
