"""A probe that is slow or fails is unknown, and never taken for absent."""

import os
import shutil

import pytest

from detectors.process import Runner

HANGS = f"{shutil.which('sleep')} 60"


@pytest.fixture
def impatient(world):
    world.limit = 1
    return world


def test_a_saved_compiler_that_is_slow_once_is_not_replaced(impatient, tf):
    project = tf("2.13")
    gcc = project.run("--quick")["compiler"]
    before = project.files()
    impatient.gcc("12.2.0", before=HANGS)
    assert project.apply("--quick").ids("error") == {"no-answer"}
    assert project.files() == before
    impatient.gcc("12.2.0")
    assert project.apply("--quick")["compiler"] == gcc


def test_slow_compilers_do_not_cost_the_others(impatient, tf):
    for major in range(5, 11):
        impatient.gcc(f"{major}.1.0", f"usr/bin/gcc-{major}", before=HANGS)
    result = tf("2.13").run("--quick")
    assert (result.status, result["compiler"]) == (0, str(impatient.path("usr/bin/gcc")))
    assert "gcc-5 gave no answer" in result.said("probe-failed")


def test_a_slow_compiler_that_cc_names_leads_to_no_other(impatient, tf):
    impatient.env["CC"] = str(impatient.gcc("12.2.0", "opt/bin/gcc", before=HANGS))
    assert tf("2.13").run("--quick").ids("error") == {"no-answer"}


@pytest.mark.parametrize(("flags", "severity"), [([], "warning"), (["--cuda-capabilities=8.6"], "note")])
def test_a_driver_that_does_not_answer_is_named_when_cuda_is_asked_for(world, tf, flags, severity):
    world.gpu(error=18)
    result = tf("2.21").run("--accelerator=cuda", *flags)
    assert result.finding("driver-problem")["severity"] == severity
    assert "No GPU is seen" not in result.out


def test_a_temporary_folder_in_which_programs_cannot_run_is_avoided(world, monkeypatch):
    noexec = str(world.file("noexec/file").parent)
    access = os.access
    monkeypatch.setenv("TMPDIR", noexec)
    monkeypatch.setattr(os, "access", lambda path, mode: not str(path).startswith(noexec) and access(path, mode))
    runner = Runner()
    folder = runner.folder()
    runner.close()
    assert not folder.startswith(noexec)
    assert os.listdir(noexec) == ["file"]
