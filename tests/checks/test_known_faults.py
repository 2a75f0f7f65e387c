"""Toolchains that look sound, and that cannot build a real release as they are."""

import pytest

UNDEFINED_VERSION = "-Wl,--undefined-version"


@pytest.mark.parametrize(("version", "compiler"), [("2.15", "usr/bin/gcc"), ("2.16", "usr/lib/llvm-16/bin/clang")])
def test_clang_16_does_not_compile_gpu_code_with_libstdcxx_12(gpu_world, tf, version, compiler):
    gpu_world.libstdcxx(12)
    project = tf(version)
    result = project.run("--quick")
    assert (result["cuda-compiler"], result["compiler"]) == ("nvcc", str(gpu_world.path(compiler)))
    refused = project.run("--quick", "--compiler=clang-16", "--cuda-compiler=clang")
    assert refused.status == 1
    assert "libstdc++ 12" in refused.said("cuda-compiler")


def test_clang_16_compiles_gpu_code_with_libstdcxx_11(gpu_world, tf):
    gpu_world.libstdcxx(11)
    assert tf("2.15").run("--quick")["cuda-compiler"] == "clang"


@pytest.mark.parametrize(
    ("version", "clang", "flags", "count"),
    [
        ("2.15", "17.0.6", [], 1),
        ("2.16", "19.1.7", ["--cuda-compiler=nvcc"], 1),
        ("2.15", "16.0.6", [], 0),
        ("2.15", "17.0.6", ["--accelerator=cpu"], 0),
        ("2.19", "18.1.8", ["--cuda-compiler=clang"], 1),  # from the release's own rc
        ("2.19", "18.1.8", ["--cuda-compiler=nvcc"], 1),
    ],
)
def test_newer_clangs_may_ignore_the_cuda_path(gpu_world, tf, version, clang, flags, count):
    project = tf(version)
    assert project.run("--quick", "--compiler", gpu_world.clang(clang), *flags).status == 0
    assert project.flags("copt").count("-Qunused-arguments") == count


@pytest.mark.parametrize(
    ("version", "clang", "lld", "needed"),
    [
        ("2.15", "17.0.6", True, True),
        ("2.12", "19.1.7", True, True),
        ("2.15", "17.0.6", False, False),
        ("2.15", "16.0.6", True, False),
        ("2.16", "19.1.7", True, False),
    ],
)
def test_python_2_names_are_allowed_only_where_a_newer_lld_links(world, tf, version, clang, lld, needed):
    project = tf(version)
    project.run("--quick", "--compiler", world.clang(clang, lld=lld))
    assert (UNDEFINED_VERSION in project.flags("linkopt")) is needed
    assert (UNDEFINED_VERSION in project.flags("host_linkopt")) is needed


def test_bazel_gives_gcc_the_systems_lld_too(world, tf):
    world.program("usr/bin/ld.lld", "echo Debian LLD 19.1.7")
    project = tf("2.15")
    project.run("--quick", "--compiler=gcc")
    assert UNDEFINED_VERSION in project.flags("linkopt")


def test_the_flag_for_lld_follows_the_linker(gpu_world, tf):
    project = tf("2.15")
    project.run("--quick", "--accelerator=cpu", "--compiler", gpu_world.clang("17.0.6"))
    project.apply("--quick", "--accelerator=cuda")
    assert UNDEFINED_VERSION not in project.flags("linkopt")
    project.apply("--quick", "--bazel-flag=--linkopt=-fuse-ld=lld")
    assert UNDEFINED_VERSION in project.flags("linkopt")
