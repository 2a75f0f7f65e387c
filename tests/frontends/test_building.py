"""`verify` and `build`, with a stand-in for Bazel."""

import shlex
import shutil
import sys

import pytest

from tests.support.screens import drive
from wizard.build.progress import Progress
from wizard.ui.screen.review import Sequel

FAILS = "echo 'ERROR: /x/BUILD:1:1: Compiling a.cc failed: (Exit 1): cc failed'; echo {words}; exit 1"
KERNEL_FAILS = FAILS.format(words="'a.cc:1:1: error: use of undeclared identifier'")


@pytest.fixture
def project(tf):
    project = tf("2.21")
    project.run("--quick")
    return project


def bazel(world, cases="", otherwise=":"):
    """Returns a function that gives the calls so far."""
    log = world.file("calls")
    world.program(
        "usr/bin/bazel", f'# BAZELISK_HOME\necho "$*" >> {log}\ncase "$*" in\n{cases}\n*) {otherwise};;\nesac'
    )
    return lambda: log.read_text().splitlines()


def test_a_pass_is_remembered_until_the_configuration_changes(world, project):
    calls = bazel(world)
    assert project.call("verify").status == 0
    assert project.call("build", "--json").document["checks"] == []
    world.file("home/user/.bazelrc", "build --copt=-O1")
    assert project.call("build", "--json").document["checks"] != []
    assert all("--repo_env=WHEEL_NAME=tensorflow_cpu" in call for call in calls())
    assert not (project.root / ".configure-wizard/canaries").exists()


def test_a_canary_that_cannot_be_had_is_not_run(world, project):
    bazel(world, """*@upb*) echo "ERROR: no such package '@upb//'"; exit 1;;""")
    checks = project.call("verify", "--json").document["checks"]
    assert [check["verdict"] for check in checks] == ["passed", "not run", "passed", "passed"]


def test_fix_replaces_a_compiler_that_nobody_chose_and_no_other(world, tf):
    project = tf("2.15")
    bazel(world, f"*tool:ran*) if {shutil.which('grep')} -q clang {project.rc}; then {KERNEL_FAILS}; fi;;")
    project.run("--compiler=clang")
    assert project.call("verify", "--fix").status == 1
    project.run()
    assert "verify --fix" in project.call("verify", "--json").said("build-failed")
    assert project.call("verify", "--fix").status == 0
    assert project.apply()["compiler"] == str(world.path("usr/bin/gcc"))


@pytest.mark.parametrize(("flags", "status", "last"), [([], 0, "--jobs=2 "), (["--jobs=8"], 1, "=1 -- ")])
def test_a_kill_for_lack_of_memory_lowers_only_jobs_that_nobody_chose(world, project, flags, status, last):
    calls = bazel(
        world, "*--jobs=2*) ;;", FAILS.format(words="'gcc: fatal error: Killed signal terminated program cc1plus'")
    )
    assert project.call("build", "--no-verify", *flags).status == status
    assert calls()[-1].replace(" --repo_env=WHEEL_NAME=tensorflow_cpu", "").count(last) == 1


def test_targets_and_flags_go_to_bazel_and_no_secret_into_the_log(world, project):
    calls = bazel(world, otherwise='echo "$*"')
    assert project.call("build", "--no-verify", "--offline", "//a", "--", "-k", "--bes_header=k=SEC").status == 0
    assert calls()[0].endswith("-k --bes_header=k=SEC -- //a")
    assert "--nofetch" in calls()[0]
    assert "SEC" not in (project.root / ".configure-wizard/build.log").read_text()


def test_what_stands_in_the_way_gets_one_message(world, tf):
    project = tf("2.21")
    assert "not configured yet" in project.call("build").err
    project.run("--quick")
    bazel(world, otherwise="exit 9")
    assert "Bazel is busy" in project.call("verify").err
    world.path("usr/bin/bazel").unlink()
    assert "is not installed" in project.call("build").err


def test_the_install_command_has_the_real_path_and_the_extra(gpu_world, project):
    bazel(gpu_world)
    wheel = gpu_world.file(project.root / "bazel-bin/tensorflow/tools/pip_package/wheel_house/tensorflow-1.whl")
    steps = project.call("build", "--json", "--accelerator=cuda").document["next_steps"]
    assert steps[0]["command"] == f"{gpu_world.path('usr/bin/python3')} -m pip install '{wheel}[and-cuda]'"


def test_the_next_steps_name_what_to_install_and_the_modules_to_load(world, tf):
    world.path("usr/bin/patchelf").unlink()
    world.path("usr/bin/bazel").unlink()
    world.program("opt/bazelisk/bin/bazel", "# BAZELISK_HOME")
    world.file("modules/bazel/1", f"prepend-path PATH {world.root}/opt/bazelisk/bin")
    world.program("opt/patchelf/bin/patchelf")
    world.file("modules/patchelf/0.18", f"prepend-path PATH {world.root}/opt/patchelf/bin")
    world.env["MODULEPATH"] = str(world.path("modules"))
    steps = tf("2.21").run("--quick").document["next_steps"]
    assert "module load patchelf/0.18" in steps[0]["text"]
    assert [step["command"] for step in steps[1:3]] == ["module load bazel/1", "configure-wizard build"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (None, "not installed in this Python"),
        ("raise ImportError('libcudnn.so.9: cannot open shared object file')", "library that it needs"),
        ("import os, signal; os.kill(os.getpid(), signal.SIGILL)", "instructions that this CPU lacks"),
    ],
)
def test_a_broken_install_is_diagnosed(world, project, source, words):
    world.program("usr/bin/python3.11", f'exec {sys.executable} -S "$@"')
    world.env["PYTHONPATH"] = str(world.path("site"))
    if source:
        world.file("site/tensorflow/__init__.py", source)
    assert words in project.call("verify", "--installed", "--json").said("install-broken")


def test_time_left_is_given_only_once_the_total_is_steady():
    progress = Progress("build", 0)
    for second in range(0, 300, 10):
        progress.read(f"[{second} / {1000 + second}] Compiling\n", second)
    assert progress.status(290).seconds_left is None
    for second in range(300, 510, 10):
        progress.read(f"[{second} / 1,500] Compiling\n", second)
    assert progress.status(500).seconds_left == pytest.approx(1000)


def test_a_flag_of_the_users_that_the_tool_names_is_the_likely_cause(world, tf):
    project = tf("2.15")
    project.run("--quick")
    bazel(world, "*--nobuild*) ;;", FAILS.format(words="'ld.lld: error: unable to find library -lnothere'"))
    said = project.call("verify", "--json", "--bazel-flag=--linkopt=-lnothere").said("build-failed")
    assert "your flag --linkopt=-lnothere" in said
    assert "--fix" not in said


def test_a_python_is_found_in_a_module(world, tf):
    python = world.python("3.10.4", "apps/python/3.10")
    world.file("modules/Python/3.10.lua", f'prepend_path("PATH", "{python.parent}")')
    world.env["MODULEPATH"] = str(world.path("modules"))
    result = tf("2.21").run("--quick", "--python-version=3.10")
    assert result["python"] == str(python)
    assert result.document["next_steps"][0]["command"] == "module load Python/3.10"


def test_the_write_dialog_offers_to_build_next(project):
    app = drive(project.session("--quick"), "w b")
    assert (app.return_value is not None, app.main.sequel) == (True, Sequel.BUILD)


def test_a_registry_that_cannot_be_reached_is_a_failed_download(world, project):
    bazel(world, otherwise="echo 'ERROR: Error computing the mapping: Error accessing registry: Unknown host'; exit 48")
    assert "Check the network" in project.call("verify", "--json").said("build-failed")


@pytest.mark.parametrize(
    ("flag", "words", "is_blamed"),
    [
        ("--copt=-march=nonsense", "error: unknown target CPU 'nonsense'", True),
        ("--host_linkopt=-Wl,-lmine", "tool: error while loading shared libraries: libmine.so: cannot open", True),
        ("--no_such_flag", "error: Unrecognized option: --no_such_flag", True),
        ("--action_env=MY_CC=clang", "clang: error: no input files", False),
    ],
)
def test_only_a_flag_that_the_tool_really_names_is_blamed(world, project, flag, words, is_blamed):
    bazel(world, otherwise=FAILS.format(words=shlex.quote(words)))
    said = project.call("build", "--json", "--no-verify", "--", flag).said("build-failed")
    assert ("your flag" in said) is is_blamed
