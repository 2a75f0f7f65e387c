"""Trials use the build's own flags, and a default that fails them gives way to the next best."""

import pytest

NO_KERNEL = {"*a.cu*": "a.cu:1: error: __float128 is not supported"}


def commands(project, *flags):
    """By trial, all the words of its commands."""
    outcomes = project.session(*map(str, flags)).evaluate().outcomes
    return {str(one.trial.id): [word for command in one.trial.commands for word in command] for one in outcomes}


def test_flags_come_from_the_checkout_the_user_and_the_wizard(gpu_world, tf):
    project = tf("2.15")
    with open(project.root / ".bazelrc", "a") as file:
        file.write("build --cxxopt=-std=c++20 --copt=-Werror=switch --conlyopt=-DONLY_C --host_copt=-DTOOLS\n")
    gpu_world.file(gpu_world.home / ".bazelrc", "build --linkopt=-Wl,--no-undefined\n")
    words = commands(project, "--compiler", gpu_world.clang("17.0.6"), "--bazel-flag=--copt=-DMINE")
    assert [word for word in words["cuda-kernel"] if word.startswith("-std=")][-1] == "-std=c++20"
    assert {"-Werror=switch", "-DMINE", "-Qunused-arguments"} <= set(words["cuda-kernel"])
    assert {"-DONLY_C", "-Werror", f"--cuda-path={toolkit_of(words)}"} <= set(words["strict-c"])
    assert "-Wl,--no-undefined" in words["shared-object"]
    assert "-DTOOLS" in words["cxx-toolchain"]
    assert "-DMINE" not in words["cxx-toolchain"]


def toolkit_of(words):
    kernel = words["cuda-kernel"]
    return kernel[kernel.index("-isystem") + 1].removesuffix("/include")


@pytest.mark.parametrize(
    "line",
    [
        "--copt=-fplugin=evil.so",
        "--linkopt=-fuse-ld=%s/evil",
        "--linkopt=-Wl,-rpath,%s/evil",
        "--copt=-B%s/evil",
        "--copt=--gcc-toolchain=%s/evil",
        "--copt=-Xclang --copt=-fevil",
        "--action_env=PATH=%s/evil",
    ],
)
def test_a_checkout_cannot_make_a_trial_run_its_files(tf, line):
    project = tf("2.15")
    with open(project.root / ".bazelrc", "a") as file:
        file.write(f"build {line.replace('%s', str(project.root))}\n")
    outcomes = project.session().evaluate().outcomes
    assert len(outcomes) > 2
    assert "evil" not in repr([(one.trial.commands, one.trial.environment) for one in outcomes])


def test_the_flags_of_a_cross_build_are_not_given_to_this_machines_compiler(world, tf):
    world.gcc("12.2.0", fails={"*armv8*": "error: bad value"})
    flags = ["--compiler=gcc", "--bazel-flag=--copt=-march=armv8-a"]
    assert tf("2.15").run(*flags).status == 1
    assert tf("2.15").run(*flags, "--bazel-flag=--cpu=aarch64").status == 0


def test_a_trial_finds_the_flag_for_a_linker_whose_version_says_nothing(world, tf):
    world.clang("16.0.6", {"*--undefined-version*": "", "*--version-script*": "error: version script assignment"})
    project = tf("2.15")
    assert project.run("--compiler=clang-16").problems == set()
    assert "-Wl,--undefined-version" in project.flags("linkopt")
    assert project.run("--compiler=clang-16", "--ignore=version-script").ids("error") == {"shared-object"}


def test_a_default_that_fails_gives_way_to_the_next_best(gpu_world, tf):
    gpu_world.clang("16.0.6", NO_KERNEL)
    project = tf("2.15")
    result = project.run()
    assert (result.status, result["cuda-compiler"]) == (0, "nvcc")
    assert result["compiler"] == str(gpu_world.path("usr/bin/gcc"))
    assert "__float128" in result.said("toolchain-skipped")
    before = project.files()
    project.apply("--quick")
    assert project.files() == before


def test_a_chosen_compiler_stays_and_only_the_cuda_compiler_changes(gpu_world, tf):
    clang = gpu_world.clang("16.0.6", NO_KERNEL)
    result = tf("2.16").run("--compiler", clang)
    assert (result.status, result["compiler"], result["cuda-compiler"]) == (0, str(clang), "nvcc")


def test_a_remembered_compiler_that_has_broken_is_replaced(world, tf):
    project = tf("2.15")
    project.run()
    world.clang("16.0.6", {"*a.cc*": "fatal error: 'atomic' file not found"})
    assert project.apply()["compiler"] == str(world.path("usr/bin/gcc"))


def test_when_all_fail_the_best_one_is_reported_and_none_is_offered(world, tf):
    world.clang("16.0.6", {"*a.cc*": "error: from clang"})
    world.gcc("12.2.0", fails={"*a.cc*": "error: from gcc"})
    for flags in ([], ["--compiler=clang-16"]):
        found = tf("2.15").run(*flags).finding("cxx-toolchain")
        assert "from clang" in found["message"]
        assert found["flags"] == ""


@pytest.mark.parametrize(("cached", "needs_rpath"), [("libother.so.1", True), ("libmpi.so", False)])
def test_an_mpi_that_the_loaders_cache_lacks_gets_an_rpath(world, tf, cached, needs_rpath):
    folder = world.mpi("usr/local") / "lib"
    world.file("etc/ld.so.cache", f"\0{cached}\0{folder}/{cached}\0")
    project = tf("1.15")
    project.run("--mpi")
    rpath = f"-Wl,-rpath,{folder}"
    assert (rpath in project.flags("host_linkopt")) is needs_rpath
    assert (rpath in commands(project)["mpi-link"]) is needs_rpath
