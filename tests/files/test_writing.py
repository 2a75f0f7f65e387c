"""Whatever goes wrong while writing, each file is whole and nothing outside the output changes."""

import builtins
import errno
import itertools
import os
import threading

import pytest

from wizard.cli import commands
from wizard.output import files


@pytest.fixture
def project(tf):
    project = tf("2.15")
    project.run("--quick", "--jobs=1")
    return project


@pytest.mark.parametrize(
    "fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")], ids=["ctrl-c", "full disk"]
)
def test_a_fault_at_any_step(project, monkeypatch, fault):
    old = project.files()
    project.run("--quick", "--jobs=2")
    new = project.files()
    for step in itertools.count():
        project.run("--quick", "--jobs=1")
        calls = itertools.count()

        def failing(real, calls=calls, step=step):
            def call(*arguments, **more):
                if next(calls) == step:
                    raise fault
                return real(*arguments, **more)

            return call

        with monkeypatch.context() as patch:
            patch.setattr(files, "open", failing(builtins.open), raising=False)
            for name in ("replace", "makedirs", "fchmod"):
                patch.setattr(os, name, failing(getattr(os, name)))
            status = project.run("--quick", "--jobs=2").status
        assert all(now in pair for now, *pair in zip(project.files(), old, new, strict=True))
        assert not list(project.root.glob(".configure-wizard-new*"))
        if not status:
            break
        assert status == (2 if isinstance(fault, OSError) else 130)
    assert step > 10


def test_what_a_killed_run_left_behind_does_no_harm(project):
    (project.root / ".configure-wizard-new-.tf_configure.bazelrc").write_text("half")
    assert project.run("--jobs=2").status == 0
    assert not list(project.root.glob(".configure-wizard-new*"))


def test_runs_at_once_lose_no_choice(project, world):
    flags = ["--jobs=7", f"--cache={world.root}/c", f"--output-root={world.root}/o", "--opt-flags=-O1"]
    sessions = [project.session("--quick", flag) for flag in flags]
    reports = [session.evaluate() for session in sessions]
    threads = [threading.Thread(target=commands._write, args=pair) for pair in zip(sessions, reports, strict=True)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    result = project.apply("--quick")
    assert [f"--{name}={result[name]}" for name in ("jobs", "cache", "output-root", "opt-flags")] == flags
    assert not any(file["written"] for file in result.document["files"])


def test_modes_are_kept(project):
    project.rc.chmod(0o600)
    project.run("--jobs=2")
    assert project.rc.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "name",
    [
        ".tf_configure.bazelrc",
        ".tf_configure.env",
        "tools",
        ".configure-wizard",
        ".configure-wizard/backups",
        ".configure-wizard/links",
        ".configure-wizard/last-run.log",
    ],
)
def test_a_shipped_link_leads_no_write_outside(world, tf, name):
    project = tf("2.15")
    outside = world.file("outside/file", "precious")
    world.link(project.root / name, outside if "." in name[1:] else outside.parent)
    result = project.run()
    assert result.status == 2
    assert "precious" not in result.out + result.err
    assert (os.listdir(outside.parent), outside.read_text()) == (["file"], "precious")


def test_backups_rotate_but_never_a_foreign_file(tf):
    project = tf("2.15")
    project.rc.write_text("build --mine\n")
    for jobs in range(1, 15):
        project.run("--quick", f"--jobs={jobs}")
    assert sorted(map(int, os.listdir(project.root / ".configure-wizard/backups"))) == [1, *range(5, 15)]
    assert (project.root / ".configure-wizard/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize("words", [["--dry-run"], ["doctor"], ["--cuda-capabilities=3.5"]], ids=str)
def test_runs_that_write_nothing(gpu_world, tf, words):
    project = tf("2.19")
    before = project.snapshot()
    project.call(*words, "--cuda-source=local")
    assert project.snapshot(with_log=words[0] in ("--dry-run", "doctor")) == before


def test_output_elsewhere_changes_nothing_in_the_checkout(world, tf):
    project = tf("1.15")
    before = project.snapshot()
    command = project.run("--output", world.path("out")).document["build_command"]
    assert f" bazel --bazelrc={world.path('out/.tf_configure.bazelrc')} build" in command
    assert "output-elsewhere" in project.run("--output", world.path("out"), "--mpi-home", world.mpi()).ids("error")
    assert project.snapshot() == before


def test_an_output_that_is_no_folder_fails_a_dry_run_too(world, tf):
    assert tf("2.15").run("--dry-run", "--output", world.file("a-file")).status == 2


def test_the_log_has_each_probe_and_neither_it_nor_doctor_has_other_variables(world, tf):
    world.env |= {"API_TOKEN": "hunter2", "TF_TOKEN_example": "hunter2"}
    world.gcc("12.2.0", before='echo "$API_TOKEN"')
    project = tf("2.15")
    project.run("--compiler=gcc")
    log = (project.root / ".configure-wizard/last-run.log").read_text()
    assert "usr/bin/gcc -dM -E" in log
    assert "__GNUC__ 12" in log
    assert "hunter2" not in log + project.call("doctor").out + project.env.read_text()


def test_no_home_an_unreadable_tree_and_a_link_loop(world, tf):
    project = tf("2.15")
    del world.env["HOME"]
    world.link("usr/local/cuda", world.path("usr/local/cuda"))
    world.file("opt/rocm", "a file")
    result = project.call("doctor")
    assert (result.status, result.err) == (0, "")


def test_a_dry_run_neither_saves_nor_deletes_a_preset(project):
    assert "jobs = 3" in project.call("preset", "save", "mine", "--jobs=3", "--dry-run").out
    assert "mine" not in project.call("preset", "list").out.split()
    project.call("preset", "save", "mine", "--jobs=3")
    project.call("preset", "delete", "mine", "--dry-run")
    assert "mine" in project.call("preset", "list").out.split()
    project.call("preset", "delete", "mine")
    assert "mine" not in project.call("preset", "list").out.split()
