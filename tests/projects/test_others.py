"""OpenXLA, JAX and PyTorch/XLA."""

import pytest

from tests.support import checkouts
from tests.support.runs import Project
from wizard.ui import panels


@pytest.fixture
def xla(world):
    return Project(world, checkouts.xla(world.home / "xla"))


@pytest.fixture
def jax(world):
    return Project(world, checkouts.jax(world.home / "jax"))


def test_xla_keeps_the_capabilities_under_clang(xla):
    assert xla.run("--cuda-capabilities=8.0", "--cuda-compiler=clang").problems == set()
    assert (xla.root / "xla_configure.bazelrc").exists()
    assert xla.effect("cuda_clang").value("HERMETIC_CUDA_COMPUTE_CAPABILITIES") == "compute_80"


def test_xla_with_a_local_compiler(xla):
    xla.run("--accelerator=cuda", "--compiler=gcc")
    assert xla.effect().configs == ["cuda_nvcc_clang_local", "cuda_nvcc", "cuda", "clang_local"]


@pytest.mark.parametrize("name", ["xla", "jax"])
def test_rocm_gets_its_path_and_targets(request, world, name):
    project = request.getfixturevalue(name)
    rocm = world.rocm()
    assert project.run("--rocm-targets=gfx90a").problems == set()
    effect = project.effect()
    assert (effect.value("ROCM_PATH"), effect.value("TF_ROCM_AMDGPU_TARGETS"), effect.undefined) == (
        str(rocm),
        "gfx90a",
        [],
    )


@pytest.mark.parametrize(("major", "cudnn"), [("12", "9.8.0"), ("13", "9.12.0")])
def test_jax_choices_outlive_its_build_script_and_keep_the_users_lines(jax, major, cudnn):
    own = "# mine\nbuild --jobs=HOST_CPUS*.5\nbuild --disk_cache=/cache\n"
    (jax.root / ".bazelrc.user").write_text(own)
    result = jax.run("--cuda-version", major, "--cuda-capabilities=9.0")
    assert result.problems == set()
    assert f"jax_cuda{major}_plugin_wheel" in result.document["build_command"]
    (jax.root / ".jax_configure.bazelrc").write_text("build --repo_env=HERMETIC_PYTHON_VERSION=3.14\n")
    effect = jax.effect(f"cuda{major}")
    assert [
        effect.value(f"HERMETIC_{name}") for name in ("PYTHON_VERSION", "CUDNN_VERSION", "CUDA_COMPUTE_CAPABILITIES")
    ] == ["3.11", cudnn, "compute_90"]
    jax.apply()
    assert (jax.root / ".bazelrc.user").read_text().endswith(f"\n{own}")


def test_jax_takes_clang_only_and_a_local_toolkit_with_cccl(gpu_world, jax):
    assert "compiler-unsuitable" in jax.run("--compiler=gcc").ids("error")
    assert jax.run("--cuda-source=local", "--python-version=3.13t").ids("error") == set()
    assert gpu_world.path(jax.effect().value("LOCAL_CCCL_PATH") + "/cub/cub/cub.cuh").exists()
    assert "py_freethreaded=yes" in (jax.root / ".bazelrc.user").read_text()


def test_a_preset_works_across_projects_with_notes(world, tf, jax):
    tf("2.15").call("preset", "save", "mine", "--jobs=2", "--system-libs=zlib")
    result = jax.run("--preset=mine")
    assert (result.status, result["jobs"]) == (0, "2")
    assert "JAX 0.11.0 has no use for it" in result.said("not-applicable")


def torch_xla(world, version):
    world.wheel("usr/lib/python3.11/site-packages", "torch", f"{version}.0", abi=1)
    return Project(world, checkouts.torch_xla(world.home / "pytorch/xla", version))


def test_torch_xla_gets_what_its_setup_script_reads(gpu_world):
    project = torch_xla(gpu_world, "2.8")
    assert project.run().ids("error") == {"pytorch-tree"}
    gpu_world.file(gpu_world.home / "pytorch/build/lib/libtorch_cpu.so")
    result = project.run()
    assert result.problems == set()
    for line in ("XLA_CUDA='1'", "BAZEL_JOBS='8'", "CXX_ABI='1'", "TF_CUDA_COMPUTE_CAPABILITIES='8.6'"):
        assert f"export {line}\n" in project.env.read_text()
    assert project.effect("cuda").configs == ["cuda"]
    assert project.effect("cuda").variable("action_env", "CC").value == result["compiler"]
    assert result.document["build_command"].startswith(". ./.tf_configure.env && ")
    gpu_world.env["CXX_ABI"] = "0"
    assert project.run().ids("error") == {"abi-mismatch"}


def test_torch_xla_2_9_has_no_cuda(gpu_world):
    project = torch_xla(gpu_world, "2.9")
    assert project.run()["accelerator"] == "cpu"
    session = project.session()
    assert "has no use" in panels.purpose(session.evaluate().choices, panels.TOPICS[1])
    gpu_world.env["XLA_CUDA"] = "1"
    assert "accelerator-unsupported" in project.run().ids("error")


def test_a_cuda_config_left_by_the_build_script_is_named_in_a_cpu_build(jax):
    (jax.root / ".jax_configure.bazelrc").write_text("build --config=cuda13\n")
    result = jax.run()
    assert result.status == 1
    assert ".jax_configure.bazelrc:1 overrides" in result.said("choice-overridden")
