"""A write changes the effect of the rc only where a choice has changed."""

import re
import shutil

import pytest

from tests.support.runs import Project
from wizard.cli import commands
from wizard.model.option import Origin
from wizard.options.table import JOBS
from wizard.ui import editing, text

DAMAGE = {
    "reversed": lambda rc: rc.replace("# >>>", "# @@@").replace("# <<<", "# >>>").replace("# @@@", "# <<<"),
    "no end": lambda rc: re.sub("# <<<.*", "", rc),
    "no start": lambda rc: re.sub("# >>>.*", "", rc),
    "twice": lambda rc: rc * 2,
    "conflict": lambda rc: rc.replace("build --jobs=8", "<<<<<<< HEAD\nbuild --jobs=8\n=======\n>>>>>>> theirs"),
    "wrapped": lambda rc: rc.replace(": checksum ", ": checksum\n# "),
}


@pytest.fixture
def project(tf):
    project = tf("2.15")
    project.run("--quick", "--opt-flags=-O3")
    return project


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_markers_are_refused_with_their_line_by_every_command(project, damage):
    project.rc.write_text(DAMAGE[damage](project.rc.read_text()))
    before = project.snapshot()
    for words in (["--headless"], ["--headless", "--fresh"], ["apply"], ["doctor"], ["preset", "save", "x"]):
        result = project.call(*words)
        assert result.status == 2
        assert re.search(r"bazelrc:\d+: ", result.err)
    assert project.snapshot() == before


def test_stripped_comments_turn_no_generated_line_into_the_users(project):
    whole = project.files()
    project.rc.write_text(re.sub("(?m)^#.*\n", "", project.rc.read_text()))
    project.apply("--quick")
    assert project.files() == whole


def test_lines_stay_on_their_side_of_the_block(project):
    project.rc.write_text(f"build --copt=-O0\n{project.rc.read_text()}build --keep_going\n")
    before = project.rc.read_text()
    project.apply("--quick")
    assert project.rc.read_text() == before


def test_a_line_added_inside_the_block_keeps_its_config_and_its_effect(project):
    mine = (
        "build:asan --copt=-fsanitize=address --linkopt=-fsanitize=address\nbuild --copt=-O0\nbuild --host_copt=-DA\n"
    )
    edit(project.rc, "build --python_path", f"{mine}build --python_path")
    assert project.apply("--quick")["opt-flags"] == "-O3"
    assert project.rc.read_text().startswith(mine)


def test_the_import_line_of_1_12_keeps_its_place(tf):
    project = tf("1.12")
    project.run("--quick")
    path = project.root / ".bazelrc"
    path.write_text(before := path.read_text() + "build --copt=-O1\n")
    project.apply("--quick")
    assert path.read_text() == before


def test_choices_are_read_in_the_order_in_which_bazel_applies_them(gpu_world, tf):
    project = tf("2.11")
    gpu_world.cuda("11.2")
    project.rc.write_text(
        "build:cuda --action_env TF_CUDA_COMPUTE_CAPABILITIES=7.5\n"
        "build --action_env TF_CUDA_COMPUTE_CAPABILITIES=6.0\nbuild --config=cuda\n"
    )
    assert project.apply("--quick", "--force")["cuda-capabilities"] == "7.5"


@pytest.mark.parametrize(
    ("version", "line"),
    [
        ("2.15", "build --config=nonccl"),
        ("2.15", "build --remote_cache=cache.example.invalid:9092"),
        ("2.15", "build --remote_cache=unix:/run/cache.sock"),
        ("2.15", "build --disk_cache=%workspace%/cache"),
        ("2.15", "build:rocm --repo_env TF_NEED_ROCM=1"),
        ("2.15", "build --copt=-Wno-gnu-offsetof-extensions"),
        ("1.12", "build:xla --define with_xla_support=true"),
    ],
)
def test_a_line_that_the_block_does_not_replace_is_kept(world, tf, version, line):
    project = tf(version)
    project.rc.write_text(f"build --action_env PYTHON_BIN_PATH={world.path('usr/bin/python3')}\n{line}\n")
    for _ in range(2):
        assert project.apply("--quick")["accelerator"] == "cpu"
        assert project.rc.read_text().splitlines().count(line) == 1


def test_android_lines_turn_android_on(world, tf):
    project = tf("2.15")
    sdk = world.android()
    project.rc.write_text(f"build --action_env ANDROID_SDK_HOME={sdk}\nbuild --action_env ANDROID_SDK_API_LEVEL=9\n")
    project.apply("--quick")
    assert project.effect().value("ANDROID_SDK_API_LEVEL") == "9"


@pytest.mark.parametrize("way", ["screen", "env file", "rc"])
def test_a_headless_run_keeps_what_a_person_has_set(project, way):
    if way == "screen":
        session = project.session("--quick")
        session.write(session.evaluate([editing.edit({JOBS: JOBS.value(5, Origin.EDIT)})]))
    elif way == "env file":
        edit(project.env, "JOBS='8'", "JOBS='5'")
    else:
        edit(project.rc, "jobs=8", "jobs=5")
    for _ in range(2):
        result = project.run("--quick")
        assert (result["jobs"], result["opt-flags"]) == ("5", "-Wno-sign-compare")
    assert project.run("--quick", "--jobs=2")["jobs"] == "2"
    assert project.run("--quick")["jobs"] == "8"


def test_fresh_drops_what_a_person_has_set(project):
    edit(project.env, "JOBS='8'", "JOBS='5'")
    assert project.run("--quick", "--fresh")["jobs"] == "8"


def test_an_env_file_that_cannot_be_read_is_left_alone(project):
    project.env.write_text(before := project.env.read_text() + "export MINE=1\nunset FOO\n")
    assert (project.run("--quick").status, project.env.read_text()) == (2, before)


def test_json_alone_keeps_the_saved_choices(project):
    assert project.call("--json", "--quick")["opt-flags"] == "-O3"
    project.world.env["CC_OPT_FLAGS"] = "-O1"
    assert project.call("--json", "--quick")["opt-flags"] == "-O1"


def test_a_choice_that_does_not_apply_is_kept_for_when_it_does(gpu_world, tf):
    project = tf("2.15")
    project.run("--quick", "--cuda-capabilities=7.5", "--no-nccl")
    before = project.files()
    for _ in range(2):
        project.apply("--quick", "--accelerator=cpu")
    assert "TF_CUDA_COMPUTE_CAPABILITIES" not in project.env.read_text() + project.rc.read_text()
    project.apply("--quick", "--accelerator=cuda")
    assert project.files() == before


def test_what_nobody_chose_follows_the_machine(project, world):
    world.hardware(cpus=32, memory=128)
    world.cuda("12.2")
    world.library("cudnn", "8.9.7")
    world.gpu()
    result = project.apply("--quick")
    assert (result["jobs"], result["accelerator"], result["cuda-capabilities"]) == ("32", "cuda", "8.6")
    world.nvml["gpus"].clear()
    assert project.apply("--quick")["cuda-capabilities"] == "8.6"


def test_the_same_again_command_gives_the_same_rc_with_no_gpu(gpu_world, tf):
    project = tf("2.15")
    session = project.session("--quick")
    report = session.evaluate()
    gpu_world.nvml["gpus"].clear()
    project.call(*text.headless_command(session, report).split()[1:], "--quick")
    assert project.rc.read_text() == report.plan.files[str(project.rc)]


def test_an_edit_during_a_run_is_merged(project):
    session = project.session("--quick", "--jobs=2")
    report = session.evaluate()
    project.rc.write_text(project.rc.read_text() + "build --define=mine=1\n")
    commands._write(session, report)
    assert (project.flags("jobs"), project.flags("define")[-1]) == (["2"], "mine=1")


def test_a_moved_checkout_is_seen_by_doctor_and_repaired_by_apply(gpu_world, tf):
    project = tf("2.15")
    project.run("--quick", "--cache=./cache")
    assert "rc-out-of-date" not in project.call("doctor", "--json", "--quick").ids()
    moved = Project(gpu_world, shutil.move(project.root, project.root.with_name("new")))
    assert "rc-out-of-date" in moved.call("doctor", "--json", "--quick").problems
    assert moved.apply("--quick")["cache"] == f"{moved.root}/cache"
    assert f"{project.root}/" not in moved.rc.read_text()


def test_an_answer_that_the_rules_never_read_is_a_note(gpu_world, tf):
    gpu_world.env["NCCL_INSTALL_PATH"] = str(gpu_world.path("usr"))
    result = tf("2.15").run("--quick")
    assert (result.status, result.finding("variable-unread")["severity"]) == (0, "note")

    gpu_world.rocm("5.7.1")
    gpu_world.env |= {"TF_NEED_ROCM": "1", "TF_NEED_CLANG": "1", "CLANG_COMPILER_PATH": "clang-16"}
    result = tf("2.15").run("--quick")
    assert (result.status, result["compiler"]) == (0, str(gpu_world.path("usr/bin/gcc")))
    assert "clang has no effect" in result.said("variable-unread")


def test_a_dry_run_of_apply_shows_a_diff(project):
    shown = project.call("apply", "--quick", "--dry-run", "--jobs=2").out
    assert "-build --jobs=8\n+build --jobs=2\n" in shown
    assert "PYTHON_BIN_PATH" not in shown


def test_a_saved_file_may_ignore_an_id_that_is_retired(project):
    project.env.write_text(project.env.read_text() + "CONFIGURE_WIZARD_IGNORE='piped-answers sudo'\n")
    assert project.apply("--quick")["ignore"] == "sudo"
