import os

import pytest


@pytest.mark.parametrize("version", ["2.15", "2.21"])
def test_rocm_follows_the_gpu_and_is_written_by_its_real_path(world, tf, version):
    real = world.rocm()
    world.clang("18.1.8")
    world.env["ROCM_PATH"] = str(world.link("opt/rocm", real))
    world.amd_gpu()
    project = tf(version)
    assert project.run().problems == set()
    assert [project.effect().value(name) for name in ("ROCM_PATH", "TF_ROCM_AMDGPU_TARGETS", "TF_NEED_ROCM")] == [
        str(real),
        "gfx90a",
        "1",
    ]
    assert project.run("--rocm-targets=gfx908").problems == {"gpu-not-covered"}


def test_an_amd_gpu_without_rocm_is_a_cpu_build_with_a_note(world, tf):
    world.amd_gpu()
    result = tf("2.15").run()
    assert (result["accelerator"], result.problems) == ("cpu", set())
    assert "gfx90a" in result.said("gpu-unused")


@pytest.mark.parametrize(
    ("version", "install", "id", "words"),
    [
        ("2.15", {"without": ["hipcub", "miopen"]}, "rocm-components", "apt install miopen-hip-dev hipcub-dev"),
        ("2.15", {"place": "usr"}, "rocm-layout", "tree of its own"),
        ("2.15", {"clang": "19"}, "rocm-clang-unknown", "clang 19"),
        ("2.3", {}, "rocm-too-new", "libhip_hcc"),
    ],
)
def test_a_rocm_that_cannot_work(world, tf, version, install, id, words):
    world.rocm(**install)
    assert words in tf(version).run("--accelerator=rocm").said(id)


def test_a_failing_hip_kernel(world, tf):
    world.program(world.rocm() / "bin/hipcc", "echo error: invalid target ID; exit 1")
    assert "invalid target" in tf("2.15").run("--rocm-targets=gfx1201").said("hip-kernel")


def test_cuda_with_rocm(world, tf):
    project = tf("2.21")
    assert "choices-conflict" in project.run("--cuda-version=12", "--rocm-targets=gfx90a").ids("error")
    world.env |= {"TF_NEED_CUDA": "1", "TF_NEED_ROCM": "1"}
    assert "choices-conflict" in project.run().ids("error")
    assert project.run("--accelerator=cpu").status == 0


def test_mpich_and_back_to_off(world, tf):
    project = tf("1.15")
    folder = project.root / "third_party/mpi"
    shipped = (folder / "mpi.bzl").read_text()
    project.run("--mpi-home", world.mpi())
    assert "-DOMPI_SKIP_MPICXX=1" in project.flags("copt")
    project.run("--mpi-home", world.mpi("opt/mpich", open_mpi=False))
    assert sorted(os.listdir(folder)) == ["libmpi.so", "mpi.bzl", "mpi.h", "mpicxx.h", "mpio.h"]
    assert "OPENMPI = False" in (folder / "mpi.bzl").read_text()
    project.apply("--no-mpi")
    assert (os.listdir(folder), (folder / "mpi.bzl").read_text()) == (["mpi.bzl"], shipped)
    assert "mpi" not in project.rc.read_text().replace("compil", "").replace(str(world.root), "").lower()


def test_later_releases_pass_mpi_on_with_no_rpath(world, tf):
    home = world.mpi()
    project = tf("2.15")
    assert "mpi-unused" in project.run("--preset=mpi").ids("note")
    assert (project.effect().value("MPI_HOME"), project.flags("linkopt")) == (str(home), [])
    assert f"MPI_HOME='{home}'" in project.env.read_text()


def test_an_mpi_that_cannot_be_linked(world, tf):
    world.mpi()
    world.gcc("12.2.0", fails={"*libmpi.so*": "error: undefined reference to hwloc"})
    assert "hwloc" in tf("1.15").run("--mpi").said("mpi-link")
