"""A value is what it looks like, or is refused with the reason."""

import pytest


@pytest.mark.parametrize(
    ("given", "saved"),
    [
        ("--verbose_failures --keep_going", "--verbose_failures --keep_going"),
        ("--copt=-O2 --copt=-g", "--copt=-O2 --copt=-g"),
        ("--action_env=A=1 --action_env=B=2", "--action_env=A=1 --action_env=B=2"),
        ("--action_env=FLAGS=-a --b", "'--action_env=FLAGS=-a --b'"),
        ("--copt=-O2\xa0--jobs 3", "--copt=-O2 --jobs=3"),
    ],
)
def test_several_flags_in_one_bazel_flag(tf, given, saved):
    assert tf("2.15").run("--bazel-flag", given)["bazel-flag"] == saved


@pytest.mark.parametrize(
    ("flag", "reason"),
    [
        ("--opt-flags=-O2 \u2013march=native", "long dash"),
        ("--bazel-flag=\u2014config=monolithic", "long dash"),
        ("--opt-flags=-DA=\u201cb\u201d", "curly quote"),
        ("\u2013jobs=3", "long dash"),
        ("--cache=cache.example.invalid:9092", "no scheme"),
        ("--cache=unix:/run/cache.sock", "no scheme"),
        ("--compiler=gcc -m64", "has arguments"),
    ],
)
def test_what_cannot_be_meant_is_refused(tf, flag, reason):
    result = tf("2.15").run(flag)
    assert result.status == 2
    assert reason in result.err


def test_a_pasted_space_separates_flags(tf):
    assert tf("2.15").run("--opt-flags=\u200b-O2\xa0-mavx")["opt-flags"] == "-O2 -mavx"


@pytest.mark.parametrize(
    ("given", "written"),
    [("sm_86+PTX", "compute_86"), ("7.0+PTX;8.0;8.6", "compute_70,sm_80,compute_86"), ("sm_70,sm_86", "sm_70,sm_86")],
)
def test_ptx_is_kept(gpu_world, tf, given, written):
    project = tf("2.15")
    project.run(f"--cuda-capabilities={given}")
    assert project.effect().value("TF_CUDA_COMPUTE_CAPABILITIES") == written


def test_cc_with_arguments_names_its_compiler_and_the_arguments_are_reported(world, tf):
    world.env["CC"] = "ccache gcc -m64"
    result = tf("2.15").run()
    assert result["compiler"] == str(world.path("usr/bin/gcc"))
    assert "--opt-flags=-m64" in result.said("variable-ignored")


def test_a_preset_expands_variables_in_paths(world, tf):
    preset = world.file("p.toml", 'output-root = "$SCRATCH/bazel"\ncache = "${HOME}/a$$b"\nopt-flags = "-DA=$B"')
    project = tf("2.15")
    assert "SCRATCH, which is not set" in project.run("--preset", preset).err
    world.env["SCRATCH"] = str(world.path("scratch"))
    result = project.run("--preset", preset)
    assert (result["output-root"], result["cache"]) == (str(world.path("scratch/bazel")), f"{world.home}/a$b")
    assert result["opt-flags"] == "'-DA=$B'"
    project.call("preset", "save", world.path("again.toml"))
    assert project.run("--preset", world.path("again.toml"))["cache"] == result["cache"]


def test_the_same_command_twice_gives_the_same_files(tf):
    project = tf("2.15")
    project.run()
    words = ("--preset=low-memory", "--bazel-flag=--config=monolithic")
    project.apply(*words)
    first = project.files()
    project.apply(*words)
    assert project.files() == first
