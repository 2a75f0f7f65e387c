"""Each command has its own flags and help, and a failing run leaves its log."""

import pytest

from detectors import mpi
from wizard.cli import arguments


@pytest.mark.parametrize("words", [["explain", "-", "--jobs=3"], ["options", "--force"], ["doctor", "--dry-run"]])
def test_a_command_refuses_a_flag_that_it_has_no_use_for(tf, words):
    result = tf("2.15").call(*words)
    assert result.status == 2
    assert words[-1].partition("=")[0] in result.err


def test_each_command_has_its_own_help(capsys):
    with pytest.raises(SystemExit):
        arguments.read(["explain", "--help"])
    shown = capsys.readouterr().out
    assert "LOG" in shown
    assert "--cuda-path" not in shown


def test_a_failing_run_leaves_its_log_with_the_traceback_of_a_crashed_detector(world, tf, monkeypatch):
    world.mpi()
    monkeypatch.setattr(mpi, "survey", lambda *_, **__: 1 / 0)
    project = tf("2.15")
    result = project.call("--headless", "--mpi")
    log = (project.root / ".configure-wizard/last-run.log").read_text()
    assert result.status == 1
    assert "last-run.log" in result.out
    assert "Traceback" in log
    assert "ZeroDivisionError" in log
    assert not project.rc.exists()


def test_a_failing_dry_run_leaves_nothing(tf):
    project = tf("2.15")
    before = project.snapshot()
    assert project.run("--mpi", "--dry-run").status == 1
    assert project.snapshot() == before
