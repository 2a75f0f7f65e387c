"""The operating system, and Bazel itself."""

import pytest

from tests.support import checkouts
from tests.support.runs import Project


def test_downloads_cannot_start_on_musl(world, tf):
    world.link("usr/bin/ldd", world.program("lib/ld-musl-x86_64.so.1"))
    assert "musl in place of glibc, so the Python that" in tf("2.15").run("--quick").said("c-library")
    assert "c-library" not in tf("2.12", "old").run("--quick").ids()


def test_downloads_need_a_loader_and_a_recent_glibc(world, tf):
    project = tf("2.21")
    world.glibc("2.17")
    assert "so the clang that" in project.run().said("c-library")
    assert "c-library" not in project.run("--quick", "--compiler=clang-16").ids()
    loader = world.glibc("2.39")
    assert "c-library" not in project.run().ids()
    loader.unlink()
    assert "nix-ld" in project.run().said("c-library")


@pytest.mark.parametrize(
    ("version", "glibc", "fails"), [("1.15", "2.30", True), ("1.15", "2.27", False), ("2.2", "2.36", False)]
)
def test_grpc_defines_gettid(world, tf, version, glibc, fails):
    world.glibc(glibc)
    assert ("gettid" in tf(version).run("--quick").said("c-library")) is fails


def test_a_checkout_that_patches_grpc_is_left_alone(world, tf):
    world.glibc("2.36")
    project = tf("1.15")
    checkouts.make(project.root, {"tensorflow/workspace.bzl": 'name = "grpc", patch_file = "x", "grpc-4566c2a"'})
    assert "c-library" not in project.run("--quick").ids()


@pytest.mark.parametrize(("macos", "fails"), [("26.0.1", True), ("15.6", False)])
def test_jax_0_7_on_macos_26(world, macos, fails):
    world.system = "Darwin"
    world.file(
        "System/Library/CoreServices/SystemVersion.plist", f"<key>ProductVersion</key>\n<string>{macos}</string>"
    )
    root = checkouts.make(checkouts.jax(world.home / "jax"), {"jax/version.py": '_version = "0.7.0"\n'})
    assert ("LC_UUID" in Project(world, root).run("--quick").said("macos-sdk")) is fails


def test_headers_of_another_install(world, tf):
    project = tf("2.15")
    world.file("usr/local/include/google/protobuf/message.h")
    assert "/usr/local/include holds headers from another install: google" in project.run("--quick").said(
        "stale-headers"
    )
    assert project.run("--quick", "--system-libs=com_google_protobuf").problems == set()
    world.env["CPLUS_INCLUDE_PATH"] = str(world.file("site/absl/base/config.h").parents[2])
    assert "site holds headers" in project.run("--quick").said("stale-headers")


@pytest.mark.parametrize(
    ("flags", "warns"),
    [(["--compilation_mode=dbg"], True), (["--copt=-g"], True), (["--config=dbg"], False), (["--copt=-g1"], False)],
)
def test_a_debug_build_of_the_whole_tree(tf, flags, warns):
    result = tf("2.15").run("--quick", *(f"--bazel-flag={flag}" for flag in flags))
    assert ("--config=dbg" in result.said("debug-build")) is warns


def test_bazelisk_is_told_the_version_where_the_tree_has_no_pin(world, tf):
    assert tf("1.15").run("--quick").document["build_command"].startswith("USE_BAZEL_VERSION=0.26.1 bazel build")
    assert tf("2.15", "new").run("--quick").document["build_command"].startswith("bazel build")
    world.program("usr/bin/bazel", "echo bazel 0.26.1")
    assert tf("1.15").run("--quick").document["build_command"].startswith("bazel build")


def test_a_variable_that_makes_bazelisk_start_another_version(world, tf):
    world.env["USE_BAZEL_VERSION"] = "8.0.0"
    assert "Unset USE_BAZEL_VERSION" in tf("2.15").run("--quick").said("bazel-version")


def test_a_script_that_only_mentions_bazel_real(world, tf):
    world.program("usr/bin/bazel", "# starts /elsewhere/bazel-real\necho bazel 6.1.0")
    assert tf("2.15").run("--quick").ids() & {"probe-failed", "bazel-missing"} == set()


def test_the_disk_that_condas_bazel_builds_on(world, tf):
    world.program("conda/bin/bazel", "bazel-real --output_user_root $PREFIX/share/bazel")
    world.program("conda/bin/bazel-real")
    world.file("conda/conda-meta/bazel-6.1.0-h1_0.json")
    world.file("proc/mounts", f"a / ext4 rw\nserver:/conda {world.path('conda')} nfs4 rw\n")
    world.on_path("conda/bin")
    project = tf("2.15")
    assert "conda/share/bazel is on nfs4" in project.run("--quick").said("network-disk")
    assert project.run("--quick", "--output-root", world.path("scratch")).problems == set()
    assert project.effect(command="startup").last("output_base").value.startswith(f"{world.root}/scratch/")


def test_the_users_own_rc_decides_where_bazel_builds(world, tf):
    world.file("proc/mounts", f"a / ext4 rw\nserver:/big {world.path('big')} nfs4 rw\n")
    world.file("big/README")
    world.file(world.home / ".bazelrc", f"startup --output_base={world.path('big/base')}\n")
    project = tf("2.15")
    assert project.run("--quick").problems == {"network-disk"}
    assert ".bazelrc:1 overrides" in project.run("--quick", "--output-root=/tmp/elsewhere").said("choice-overridden")
