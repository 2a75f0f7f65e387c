"""What makes one candidate the default, and what the chosen tools are asked."""

import pytest


@pytest.mark.parametrize("variable", ["CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"])
def test_a_variable_ranks_its_toolkit_first(gpu_world, tf, variable):
    gpu_world.cuda("12.2", "opt/nvidia/hpc_sdk/Linux_x86_64/23.9/cuda/12.2")
    gpu_world.on_path("usr/local/cuda-12.2/bin")
    mine = gpu_world.cuda("12.2", "home/user/zz-toolkit")
    project = tf("2.15")
    assert project.run()["cuda-path"] != str(mine)
    gpu_world.env[variable] = str(mine)
    assert project.run("--fresh")["cuda-path"] == str(mine)


def test_cc_ranks_its_compiler_first(world, tf):
    project = tf("2.15")
    assert "clang" in project.run()["compiler"]
    world.env["CC"] = str(world.gcc("12.3.0", "opt/mine/bin/gcc"))
    assert project.run()["compiler"] == world.env["CC"]


def test_nvcc_is_asked_which_gpus_it_compiles_for(gpu_world, tf):
    project = tf("2.15")
    assert project.run("--cuda-capabilities=8.9").status == 0
    nvcc = gpu_world.path("usr/local/cuda-12.2/bin/nvcc")
    nvcc.write_text(nvcc.read_text().replace("sm_89\n", ""))
    assert "capability-unsupported" in project.run("--cuda-capabilities=8.9").ids("error")


def test_tf_cuda_clang_off_means_gcc(gpu_world, tf):
    project = tf("2.16")
    assert "clang" in project.run()["compiler"]
    gpu_world.env |= {"TF_NEED_CUDA": "1", "TF_CUDA_CLANG": "0"}
    result = project.run()
    assert (result["compiler"], result["cuda-compiler"]) == (str(gpu_world.path("usr/bin/gcc")), "nvcc")


@pytest.mark.parametrize(("clang", "warns"), [("17.0.6", False), ("19.1.7", True)])
def test_a_clang_one_past_nvccs_limit_gets_no_warning(gpu_world, tf, clang, warns):
    path = gpu_world.clang(clang)
    result = tf("2.19").run(f"--compiler={path}", "--cuda-compiler=nvcc", "--cuda-source=local")
    assert ("clang-newer-than-nvcc" in result.problems) is warns


@pytest.mark.parametrize(("compiler", "value"), [("clang", "1"), ("gcc", "0")])
def test_tf_rocm_clang_says_which_compiler_is_used(world, tf, compiler, value):
    world.rocm()
    project = tf("2.19")
    project.run("--accelerator=rocm", f"--compiler={compiler}", "--force")
    assert project.effect().value("TF_ROCM_CLANG") == value


@pytest.mark.parametrize(("bazel", "has_repo_env"), [("7.4.1", False), ("8.1.0", True)])
def test_from_bazel_8_the_rules_get_their_variables_by_repo_env(tf, bazel, has_repo_env):
    project = tf("2.21")
    (project.root / ".bazelversion").write_text(bazel)
    assert project.run("--compiler=clang-16").status == 0
    assert bool(project.effect().variable("repo_env", "CLANG_COMPILER_PATH")) is has_repo_env


@pytest.mark.parametrize(
    ("version", "flags"),
    [
        ("2.15", ["--cuda-version=11.2"]),
        ("2.15", ["--python-version=3.13"]),
        ("2.21", ["--cuda-capabilities=12.0", "--cuda-version=12.5"]),
        ("2.15", ["--compiler=clang-16", "--cuda-compiler=clang", "--cuda-capabilities=3.5"]),
    ],
)
def test_an_offered_fix_removes_its_finding(gpu_world, tf, version, flags):
    project = tf(version)
    offers = [one for one in project.run(*flags).document["findings"] if one["flags"] and one["severity"] == "error"]
    assert offers
    for offer in offers:
        assert offer["id"] not in project.run(*flags, *offer["flags"].split()).ids()


def test_a_tuning_flag_is_no_instruction_set(tf):
    assert "cpu-flags" not in tf("2.15").run("--opt-flags=-mavx256-split-unaligned-load").ids()
    assert "cpu-flags" in tf("2.15").run("--opt-flags=-mavx512f").ids()


def test_opt_flags_take_auto(tf):
    project = tf("2.15")
    default = project.run()["opt-flags"]
    project.run("--opt-flags=-O1")
    assert project.apply("--opt-flags=auto")["opt-flags"] == default
