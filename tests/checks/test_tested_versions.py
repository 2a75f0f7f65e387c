"""One rule for each row of a release's tested configuration."""

import pytest

from tests.support.runs import Project


def test_an_older_cuda_names_the_tested_one(world, tf):
    world.gcc("9.4.0")
    world.cuda("11.1")
    world.library("cudnn", "8.0.5")
    result = tf("2.11").run("--quick", "--accelerator=cuda")
    assert result.status == 0
    assert "tested with CUDA 11.2" in result.said("cuda-older-than-tested")
    assert "tested with cuDNN 8.1" in result.said("cudnn-too-old")


def test_an_older_cuda_that_is_known_to_fail_is_an_error(world, tf):
    world.gcc("9.4.0")
    world.cuda("11.2")
    world.library("cudnn", "8.6.0")
    result = tf("2.12").run("--quick", "--accelerator=cuda")
    assert result.ids("error") == {"cuda-too-old"}
    assert "Use CUDA 11.8" in result.said("cuda-too-old")


def test_the_tested_cuda_is_preferred_to_an_older_one_that_the_shell_names(gpu_world, tf):
    gpu_world.env["CUDA_HOME"] = str(gpu_world.cuda("12.1"))
    assert tf("2.15").run("--quick")["cuda-version"] == "12.2"


@pytest.mark.parametrize(
    ("version", "family", "compiler", "id", "words"),
    [
        ("2.16", "clang", "16.0.6", "compiler-too-old", "clang 17.0.6"),
        ("2.16", "clang", "17.0.1", None, ""),
        ("2.16", "clang", "19.1.7", "compiler-too-new", "warnings into errors"),
        ("2.12", "gcc", "12.2.0", "compiler-too-new", "gcc 9.3.1"),
        ("2.10", "gcc", "12.2.0", None, ""),  # this release lets warnings pass
        ("2.10", "gcc", "8.5.0", "compiler-too-old", "gcc 9.3.1"),
    ],
)
def test_the_compiler(world, tf, version, family, compiler, id, words):
    path = getattr(world, family)(compiler)
    result = tf(version).run("--quick", "--compiler", path, "--python", world.python("3.10.2", "opt/python"))
    assert result.problems == {id} - {None}
    assert words in result.said(id)


@pytest.mark.parametrize(("gcc", "family"), [("12.2.0", "gcc"), ("15.1.0", "clang")])
def test_a_gcc_of_the_releases_time_comes_before_a_far_newer_clang(bare, gcc, family):
    bare.sound(gcc=gcc, clang="19.1.7")
    assert Project.of(bare, "2.15").run("--quick")["compiler"].endswith(family)


@pytest.mark.parametrize(
    ("version", "bazel", "warns"),
    [("1.15", "0.24.1", True), ("1.15", "0.26.1", False), ("2.15", "6.0.0", True), ("2.15", "6.5.0", False)],
)
def test_bazel(world, tf, version, bazel, warns):
    world.program("usr/bin/bazel", f"echo bazel {bazel}")
    result = tf(version).run("--quick")
    assert ("bazel-version" in result.problems) is warns


def test_a_python_with_a_lock_file_that_is_older_than_tested(world, tf):
    assert "tested with Python 3.10-3.13" in tf("2.21").run("--python-version=3.9").said("python-untested")
