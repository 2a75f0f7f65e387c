"""`undo` puts back the files of before each write, and loses nothing itself."""

import os
from pathlib import Path


def test_each_undo_goes_one_write_further_back(gpu_world, tf):
    project = tf("2.19")
    project.rc.write_text("build --keep_going\n")
    project.run("--quick", "--cuda-source=local")
    first, links = project.files(), project.effect().value("LOCAL_CUDA_PATH")
    project.run("--quick", "--accelerator=cpu")
    project.apply("--quick")  # it changes nothing, so it is no step

    assert project.call("undo").status == 0
    assert project.files() == first
    assert os.path.exists(f"{links}/bin/nvcc")
    assert project.call("undo").status == 0
    assert (project.rc.read_text(), project.env.exists()) == ("build --keep_going\n", False)
    assert "nothing to undo" in project.call("undo").err


def test_an_edit_since_the_write_goes_into_a_backup(tf):
    project = tf("2.15")
    project.run("--quick")
    project.rc.write_text(project.rc.read_text() + "build --define=mine=1\n")
    backup = project.call("undo", "--json").document["backup"]
    assert "mine=1" in Path(backup, project.rc.name).read_text()


def test_a_dry_run_changes_nothing(tf):
    project = tf("2.15")
    project.run("--quick")
    before = project.snapshot()
    assert ".tf_configure.env" in project.call("undo", "--dry-run").out
    assert project.snapshot() == before


def test_a_history_that_came_with_the_checkout_is_not_followed(tf):
    project = tf("2.15")
    project.run("--quick")
    (project.root / ".configure-wizard/written").write_text("1")
    assert (project.call("undo").status, project.rc.exists()) == (2, True)
