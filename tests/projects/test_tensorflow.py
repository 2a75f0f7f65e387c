"""Every release, and what stock configure does in it."""

import os

import pytest

from tests.support.runs import Project
from wizard.targets import builtin, locate

VERSIONS = [name.partition("-")[2] for name in builtin.names()]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_built_in_release_has_the_traits_of_its_checkout(tf, version):
    release = builtin.release(f"tensorflow-{version}")
    assert release.traits == locate.at(str(tf(version).root)).traits
    assert release.tested.cuda


@pytest.mark.parametrize("version", VERSIONS)
def test_each_built_in_release_configures_and_shows_what_was_tested(world, version):
    result = Project(world, world.home).call("--quick", f"--target=tensorflow-{version}")
    assert result.status == 0
    assert "Tested upstream with python" in result.out


def test_an_older_checkout_is_refused(world, tf):
    project = tf("1.11")
    assert "older than 1.12" in project.call().err


def test_the_checkout_is_found_from_inside_a_vendored_tree(world, tf):
    outer = tf("2.21")
    inner = tf("2.15", "tensorflow/third_party/vendored")
    assert inner.run().document["target"]["version"] == "2.21.0"
    assert outer.rc.exists()


def test_1_12_gets_its_import_line_once_and_python_2(world, tf):
    project = tf("1.12")
    (project.root / ".bazelrc").write_text("build --mine\nimport /old/place/.tf_configure.bazelrc\n")
    python = world.python("2.7.18", "opt/python2")
    project.run("--python", python)
    assert "tools/bazel.rc" not in (project.root / ".bazelrc").read_text()  # Bazel 0.15 reads it by itself
    world.program("usr/bin/bazel", "echo bazel 0.19.2")
    for _ in range(2):
        assert project.run("--python", python).problems == set()
    assert (project.root / ".bazelrc").read_text().splitlines() == [
        f"import {project.root}/tools/bazel.rc",
        "build --mine",
        f"import {project.rc}",
    ]
    assert str(python) in (project.root / "tools/python_bin_path.sh").read_text()
    later = tf("1.15", "later")
    later.run("--python", python)
    assert later.flags("host_force_python") == ["PY2"]


@pytest.mark.parametrize(
    ("version", "variables", "line"),
    [
        ("1.12", {"TF_NEED_IGNITE": "y"}, "with_ignite_support=true"),
        ("1.15", {"TF_ENABLE_XLA": "False"}, "with_xla_support=false"),
        ("2.4", {"TF_ENABLE_XLA": "1"}, "--config=xla"),
        ("2.15", {"TF_SYSTEM_LIBS": "zlib\ncurl", "PREFIX": "/a b"}, 'TF_SYSTEM_LIBS="curl,zlib"'),
        ("2.15", {"TF_SYSTEM_LIBS": "zlib", "PREFIX": "/a b"}, '--define="PREFIX=/a b"'),
        ("2.15", {"TF_SET_ANDROID_WORKSPACE": "1"}, 'ANDROID_SDK_API_LEVEL="30"'),
        ("2.15", {"TF_SET_ANDROID_WORKSPACE": "1"}, 'ANDROID_NDK_VERSION="21"'),
        ("2.15", {"TF_NEED_CLANG": "0"}, 'usr/bin/gcc"'),
        ("2.15", {"CC_OPT_FLAGS": "--copt=-mavx --config=cuda"}, "build --copt=-mavx"),
        ("2.15", {"TF_NEED_CUDA": "", "TF_NEED_GCP": "0"}, 'TF_NEED_CUDA="0"'),
        ("2.19", {"TF_NEED_CUDA": "1", "CUDA_NVCC": "1"}, "--config=cuda_nvcc"),
        ("2.3", {"TF_NEED_OPENCL_SYCL": "1", "TF_NEED_COMPUTECPP": "0", "TRISYCL_INCLUDE_DIR": "/"}, "--config=sycl"),
    ],
)
def test_stock_variables(world, tf, version, variables, line):
    world.android()
    world.env |= variables
    project = tf(version)
    assert project.run().ids("error") == set()
    assert line in project.rc.read_text()


def test_one_space_means_no_opt_flags_and_a_stray_prefix_means_nothing(world, tf):
    world.env |= {"CC_OPT_FLAGS": " ", "PREFIX": "/stray", "MPI_HOME": "/stray"}
    project = tf("2.15")
    project.run()
    project.apply()
    assert "sign-compare" not in project.rc.read_text()
    assert "/stray" not in project.rc.read_text()


@pytest.mark.parametrize(
    ("version", "variables", "id", "severity"),
    [
        ("2.15", {"TF_NEED_CUDA": "maybe"}, "bad-value", "error"),
        ("2.15", {"TF_NEED_MPI": "1"}, "variable-unread", "note"),
        ("2.19", {"TF_CUDA_VERSION": "11.2"}, "variable-unread", "note"),
        ("2.15", {"TF_CUDA_COMPUTE_CAPABILITY": "8.6"}, "variable-misspelt", "warning"),
        ("2.15", {"PYTHON_LIB_PATH": "/not/yet"}, "python-lib", "warning"),
        ("2.15", {"TF_SYSTEM_LIBS": "zlibb"}, "system-libs", "error"),
        ("2.15", {"TF_CONFIGURE_IOS": "1"}, "mobile", "error"),
        ("2.15", {"TF_SET_ANDROID_WORKSPACE": "1"}, "mobile", "error"),
        ("2.3", {"TF_NEED_OPENCL_SYCL": "1"}, "unsupported", "error"),
        ("2.10", {"TF_DOWNLOAD_CLANG": "1"}, "config-undefined", "error"),
    ],
)
def test_variables_that_get_a_finding(world, tf, version, variables, id, severity):
    world.env |= variables
    assert tf(version).run().finding(id)["severity"] == severity


def test_power_and_s390x(world, tf):
    world.arch = "ppc64le"
    world.program("usr/bin/ld", "echo 'GNU ld (GNU Binutils) 2.40'")
    new, old = tf("2.15"), tf("1.15", "old")
    new.run("--compiler=gcc")
    old.run()
    assert new.flags("linkopt") == ["-fuse-ld=gold"]
    assert "MMA_DYNAMIC_DISPATCH" in new.rc.read_text()
    assert old.effect().value("OMP_NUM_THREADS") == "1"
    world.arch = "s390x"
    assert new.run()["system-libs"] == "boringssl"


def test_macos_with_ios(world, tf):
    world.system, world.arch = "Darwin", "arm64"
    world.clang("16.0.0", apple=True)
    project = tf("2.21")
    assert project.run("--ios").problems == {"xcode-missing"}
    assert os.readlink(project.root / "lite/BUILD") == "BUILD.apple"
    assert os.readlink(project.root / "a.podspec") == "lite/a.podspec"
    assert "-nomac" in project.rc.read_text()
    world.program("usr/bin/xcodebuild")
    assert project.run().problems == set()
    assert "accelerator-unsupported" in project.run("--accelerator=cuda").ids("error")


@pytest.mark.parametrize(("version", "clang"), [("2.12", "14.0.0"), ("2.17", "17.0.0")])
def test_xcodes_that_are_known_to_fail(world, tf, version, clang):
    world.system = "Darwin"
    assert "macos-sdk" in tf(version).run("--compiler", world.clang(clang, apple=True)).problems


def test_wsl2_has_its_driver_off_the_loader_path(world, tf):
    world.gpu()
    world.path("usr/lib/x86_64-linux-gnu/libnvidia-ml.so.1").rename(world.file("usr/lib/wsl/lib/libnvidia-ml.so.1"))
    assert tf("2.21").run()["accelerator"] == "cuda"


def test_the_library_goal_against_the_installed_wheel(world, tf):
    world.wheel("usr/lib/python3.11/site-packages", "tensorflow", "2.18.0", abi=1, cc_library=True)
    world.gcc("9.3.0", fails={"*ABI=1*-fsyntax-only*": "error: the ABI macro is ignored"})
    result = tf("2.15").run("--goal=libtensorflow-cc", "--compiler=gcc")
    assert result.document["findings"][0]["id"] == "wheel-has-library"
    assert result.ids("error") == {"wheel-version", "abi-mismatch"}


def test_a_tree_that_lacks_a_file_is_not_called_old(tf):
    project = tf("2.15")
    (project.root / "configure.py").write_text("")
    result = project.run()
    assert result.status == 2
    assert "configure.py" in result.err
    assert "older" not in result.err


def test_the_last_1_12_has_its_configs_in_a_tracked_bazelrc(world, tf):
    world.cuda("9.0")
    world.library("cudnn", "7.6.5")
    world.gcc("6.3.0")
    project = tf("1.12")
    (project.root / "tools/bazel.rc").rename(project.root / ".bazelrc")
    for _ in range(2):
        assert project.run("--accelerator=cuda").status == 0
        assert project.effect().configs == ["cuda"]
        assert "tools/bazel.rc" not in (project.root / ".bazelrc").read_text()
