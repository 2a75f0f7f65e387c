"""What is chosen is what Bazel gets."""

import os
import shutil

import pytest

from tests.support.runs import Project


@pytest.mark.parametrize("again", [(), ("cuda",), ("cuda_clang",)])
def test_capabilities_and_tensorrt_beat_the_checkouts_configs(gpu_world, tf, again):
    project = tf("2.15")
    assert project.run().problems == set()
    effect = project.effect(*again)
    assert effect.value("TF_CUDA_COMPUTE_CAPABILITIES") == "compute_86"
    assert (effect.value("TF_NEED_TENSORRT"), effect.value("TF_PYTHON_VERSION")) == ("0", "3.11")


@pytest.mark.parametrize("again", [(), ("cuda",), ("cuda_clang",)])
def test_hermetic_versions_beat_the_checkouts_configs(tf, again):
    project = tf("2.21")
    project.run("--cuda-version=12.8", "--cudnn-version=9.8", "--cuda-capabilities=8.6;9.0")
    values = [
        project.effect(*again).value(f"HERMETIC_{name}")
        for name in ("CUDA_VERSION", "CUDNN_VERSION", "CUDA_COMPUTE_CAPABILITIES")
    ]
    assert values == ["12.8.1", "9.8.0", "sm_86,compute_90"]


@pytest.mark.parametrize("version", ["1.12", "1.15", "2.4", "2.15", "2.17", "2.19", "2.21"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_each_config_is_defined_and_expands_once(world, tf, version, compiler):
    old = version < "2.10" or version == "2.4"
    world.cuda("10.0" if old else "12.2")
    world.library("cudnn", "7.6.5" if old else "8.9.7")
    world.gcc("7.3.0")
    project = tf(version)
    assert project.run("--cuda-capabilities=7.0", f"--compiler={compiler}").ids("error") == set()
    effect = project.effect("opt")
    assert not effect.undefined
    assert len(effect.configs) == len(set(effect.configs))
    assert effect.value("TF_NEED_CUDA") == "1"


def test_an_old_bazel_gets_no_flag_that_it_lacks(world, tf):
    project = tf("1.15")
    project.run(f"--mpi-home={world.mpi()}", "--library-path=/opt/lib")
    assert "LD_LIBRARY_PATH" in project.rc.read_text()
    assert "repo_env" not in project.rc.read_text()
    assert "host_action_env" not in project.rc.read_text()


def test_a_local_compiler_turns_the_downloaded_one_off(world, tf):
    project = tf("2.21")
    assert project.run()["compiler"] == "hermetic"
    project.run("--compiler=gcc")
    effect = project.effect()
    assert (effect.value("USE_HERMETIC_CC_TOOLCHAIN"), effect.value("CC")) == ("0", str(world.path("usr/bin/gcc")))
    assert effect.last("@rules_ml_toolchain//common:enable_hermetic_cc").value == "False"


def test_nvcc_with_gcc_under_the_downloading_rules(world, tf):
    project = tf("2.19")
    project.run("--accelerator=cuda", "--compiler=gcc")
    assert project.effect().value("CLANG_CUDA_COMPILER_PATH") == str(world.path("usr/bin/gcc"))
    assert project.effect().value("TF_NVCC_CLANG") == "1"
    assert "-fno-canonical-system-headers" in project.flags("copt")


@pytest.mark.parametrize("place", ["src/tensorflow/.bazelrc.user", ".bazelrc"])
def test_a_users_line_that_overrides_a_choice_is_named(world, tf, place):
    project = tf("2.19")
    path = world.file(
        world.home / place, "# mine\nbuild:cuda_clang --repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_70\n"
    )
    result = project.run("--cuda-capabilities=8.6")
    assert result.status == 1
    assert f"{path}:2" in result.said("choice-overridden")


def test_a_config_in_the_kept_part_is_blamed_for_what_it_brings_in(tf):
    project = tf("2.19")
    project.run("--accelerator=cpu")
    number = project.rc.read_text().count("\n") + 1
    project.rc.write_text(project.rc.read_text() + "build --config=cuda\n")
    assert f"{project.rc}:{number} " in project.apply().said("choice-overridden")


def test_an_undefined_config_is_an_error(tf):
    assert "Did you mean monolithic" in tf("2.15").run("--bazel-flag", "--config=monolitic").said("config-undefined")


def test_what_is_off_is_pinned(tf):
    project = tf("2.19")
    project.run("--accelerator=cuda")
    pinned = {
        name: project.effect().seen_by_rules(name).value
        for name in ("TF_NEED_ROCM", "LOCAL_CUDA_PATH", "TF_SYSTEM_LIBS")
    }
    assert pinned == {"TF_NEED_ROCM": "0", "LOCAL_CUDA_PATH": "", "TF_SYSTEM_LIBS": ""}


def test_opt_flags_that_this_cpu_lacks_stay_out_of_the_builds_tools(tf):
    project = tf("2.15")
    result = project.run("--opt-flags", "-mavx2 -mavx512f -march=skylake-avx512")
    assert result.problems == {"cpu-flags"}
    assert [flag for flag in project.flags("copt") if flag.startswith("-m")] == [
        "-mavx2",
        "-mavx512f",
        "-march=skylake-avx512",
    ]
    assert [flag for flag in project.flags("host_copt") if flag.startswith("-m")] == ["-mavx2"]


@pytest.mark.parametrize(
    ("version", "flag", "ending"),
    [
        ("2.15", "--accelerator=cpu", "pip_package/build_pip_package dist"),
        ("2.17", "--accelerator=cpu", ":wheel --repo_env=WHEEL_NAME=tensorflow_cpu"),
        ("2.19", "--accelerator=cuda", ":wheel --repo_env=WHEEL_NAME=tensorflow --config=cuda_wheel"),
        ("2.15", "--goal=libtensorflow-cc", "//tensorflow:libtensorflow_cc.so //tensorflow:install_headers"),
    ],
)
def test_the_build_command(tf, version, flag, ending):
    assert tf(version).run(flag).document["build_command"].endswith(ending)


def test_nvidias_own_layout_needs_no_links_under_the_searching_rules(gpu_world, tf):
    project = tf("2.15")
    project.run()
    assert project.effect().value("CUDA_TOOLKIT_PATH") == str(gpu_world.path("usr/local/cuda-12.2"))


@pytest.mark.parametrize(("version", "variable"), [("2.15", "CUDA_TOOLKIT_PATH"), ("2.21", "LOCAL_CUDA_PATH")])
@pytest.mark.parametrize(("place", "layout"), [("env", "conda"), ("usr", "distribution")])
def test_other_layouts_get_a_folder_of_links(world, tf, version, variable, place, layout):
    toolkit = world.cuda("12.2", place, layout=layout)
    world.library("cudnn", "8.9.7" if version == "2.15" else "9.3.0", "opt/cudnn")
    world.file("usr/include/stdio.h")
    world.file("usr/lib/x86_64-linux-gnu/libcuda.so.535.1")
    project = tf(version)
    assert project.run(f"--cuda-path={toolkit}").problems <= {"cuda-older-than-tested"}
    folder = project.effect().value(variable)
    assert folder.startswith(f"{project.root}/.configure-wizard/")
    for needed in (
        "bin/nvcc",
        "include/cuda.h",
        "include/cudnn_version.h",
        "lib/libcudart.so.12",
        "lib64/stubs/libcuda.so",
        "nvvm/libdevice",
    ):
        assert os.path.exists(f"{folder}/{needed}")
    for unwanted in ("include/stdio.h", "lib/libcuda.so.535.1"):
        assert not os.path.lexists(f"{folder}/{unwanted}")
    assert not os.path.islink(f"{folder}/bin")
    assert f"='{toolkit}'" in project.env.read_text()


def test_the_folder_follows_its_content_and_a_moved_checkout(gpu_world, tf):
    project = tf("2.19")
    project.run("--cuda-source=local")
    first = project.effect().value("LOCAL_CUDA_PATH")
    gpu_world.file("usr/local/cuda-12.2/include/new.h")
    project.apply()
    assert project.effect().value("LOCAL_CUDA_PATH") != first
    for jobs in range(1, 12):  # it is kept for as long as `undo` can go back to it
        assert os.path.exists(first) or jobs > 9
        project.apply(f"--jobs={jobs}", "--quick")
    assert not os.path.exists(first)
    copy = Project(gpu_world, shutil.copytree(project.root, project.root.with_name("copy")))
    copy.apply()
    assert os.path.islink(copy.effect().value("LOCAL_CUDA_PATH").replace(str(project.root), "/nowhere") + "/bin/nvcc")


def test_the_nvcc_wrapper_gets_a_python(gpu_world, tf):
    gpu_world.path("usr/bin/python").unlink()
    project = tf("2.15")
    assert project.run("--compiler=gcc").problems == set()
    for kind in ("action_env", "host_action_env"):
        first = project.effect().variable(kind, "PATH").value.split(":")[0]
        assert os.readlink(f"{first}/python") == str(gpu_world.path("usr/bin/python3"))


def test_a_bazel_flag_that_overrides_a_choice(tf):
    project = tf("2.21")
    assert "The Bazel flag --config=cuda" in project.run("--accelerator=cpu", "--bazel-flag=--config=cuda").said(
        "choice-overridden"
    )
    assert project.run("--accelerator=cuda", "--bazel-flag=--config=cuda").problems == set()
    assert project.effect().configs.count("cuda") == 1


def test_a_missing_toolkit_is_the_only_finding(gpu_world, tf):
    assert tf("2.21").run("--cuda-source=local", "--cuda-version=11").problems == {"cuda-missing"}
