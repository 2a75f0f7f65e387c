"""Ignoring a finding hides it and does nothing else. Only a workaround's id turns something off."""

import pytest

from tests.support.screens import drive
from wizard.model.ids import Error, Notice

EVERY_FINDING = "--ignore=" + ",".join(str(id) for id in (*Error, *Notice))


@pytest.mark.parametrize("version", ["2.11", "2.15", "2.16", "2.21"])
def test_ignoring_every_finding_changes_no_line(gpu_world, tf, version):
    gpu_world.venv("env", gpu_world.python("3.13.1", "opt/new"))
    gpu_world.cuda("11.8")
    gpu_world.clang("19.1.7")
    project = tf(version)
    assert project.run("--force").status == 0
    before = project.rc.read_text()
    assert project.run(EVERY_FINDING).status == 0
    assert project.rc.read_text() == before


def test_ignoring_the_note_on_a_skipped_python_does_not_hide_the_error(world, tf):
    world.venv("env", world.python("3.13.1", "opt/new"))
    project = tf("2.15")
    assert project.run("--ignore=python-skipped")["python-version"] == "3.11"
    assert "python-version" in project.apply("--python-version=3.13").ids("error")


def test_the_dismiss_key_leaves_a_workaround_on(world, tf):
    world.clang("16.0.6", fails={"*-Wno-gnu-offsetof*": "", "*offsetof*": "error: defining a type within 'offsetof'"})
    project = tf("2.15")
    driven = drive(project.session(), "n i n i n i")
    assert "build --copt=-Wno-gnu-offsetof-extensions" in [line.text for line in driven.main.report.plan.lines]
    project.run("--ignore=offsetof")
    assert "offsetof" not in project.rc.read_text()
