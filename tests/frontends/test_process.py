"""The installed command, as a process and in a real pseudo-terminal."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.terminal import Terminal

COMMAND = str(Path(sys.executable).with_name("configure-wizard"))


@pytest.fixture
def project(tf):
    return tf("2.21")


@pytest.fixture
def flags(world):
    """A process sees the real machine, so nothing may be left to what that has."""
    return ["--accelerator=cpu", "--python", str(world.path("usr/bin/python3")), "--bazel=bazel", "--jobs=1"]


def run(project, *words, **more):
    return subprocess.run(
        [COMMAND, *words], cwd=project.root, env=project.world.env, capture_output=True, text=True, timeout=60, **more
    )


@pytest.mark.parametrize("variables", [{}, {"NO_COLOR": "1"}], ids=str)
def test_the_screen_writes_with_two_keys(project, flags, variables):
    with Terminal([COMMAND, *flags], project.root, project.world.env | variables) as terminal:
        terminal.wait_for("Accelerator")
        terminal.send("w\r")
        assert terminal.finish() == 0
        assert "bazel build" in terminal.text
        assert "configure-wizard --headless" in terminal.text
    written = project.files()
    run(project, "--headless", *flags)
    assert project.files() == written


def test_plain_questions(project, flags):
    with Terminal([COMMAND, "--plain", *flags], project.root, project.world.env, (120, 60)) as terminal:
        for question in (
            "Accelerator:",
            "Compiler:",
            "Opt flags:",
            "Goal:",
            "Python:",
            "Python version:",
            "MPI:",
            "Bazel:",
        ):
            terminal.wait_for(f"? {question}")
            terminal.send("\r")
        terminal.wait_for("? Jobs:")
        terminal.send("x\r")
        terminal.wait_for("1x is not a whole number")
        terminal.send("\b\b2\r")
        terminal.wait_for("Write the files")
        terminal.send("\r")
        assert terminal.finish() == 0
    written = project.files()
    run(project, "--headless", *flags, "--jobs=2")
    assert project.files() == written


@pytest.mark.parametrize("mode", [[], ["--plain"]], ids=str)
def test_ctrl_c_writes_nothing(project, flags, mode):
    before = project.snapshot()
    with Terminal([COMMAND, *mode, *flags], project.root, project.world.env) as terminal:
        terminal.wait_for("Accelerator")
        terminal.send("\x03")
        assert terminal.finish() == 130
    assert project.snapshot() == before


def test_ctrl_d_at_a_question_cancels(project, flags):
    with Terminal([COMMAND, "--plain", *flags], project.root, project.world.env) as terminal:
        for question, keys in (("Accelerator:", "\r"), ("Compiler:", "\r"), ("Opt flags:", "\x15\x04")):
            terminal.wait_for(f"? {question}")
            terminal.send(keys)
        assert terminal.finish() == 130


def test_headless_imports_neither_textual_nor_questionary(project, flags):
    project.world.env["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = {
        line.split("|")[-1].strip().split(".")[0] for line in run(project, "--headless", *flags).stderr.splitlines()
    }
    assert "wizard" in imported
    assert not imported & {"textual", "questionary", "rich", "prompt_toolkit", "pynvml"}


def test_piped_blank_lines_give_the_defaults_and_output_has_no_colour(project, flags):
    result = run(project, *flags, input="\n" * 20)
    assert result.returncode == 0
    assert "\x1b" not in result.stdout


def test_piped_answers_are_refused_unless_headless(project, flags):
    result = run(project, *flags, input="\n\nN\ny\n8.6\n")
    assert (result.returncode, project.rc.exists()) == (2, False)
    assert "--cuda-capabilities" in result.stderr
    assert "TF_NEED_CUDA" in result.stderr
    assert run(project, "--headless", *flags, input="echo the rest of a script\n").returncode == 0


@pytest.mark.parametrize(("redirection", "status"), [(">&-", 0), ("2>&-", 0), ("<&-", 0), (">/dev/full", 2)])
def test_a_closed_or_full_stream_gives_no_traceback(project, flags, redirection, status):
    if "full" in redirection and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    command = ["/bin/sh", "-c", f'"$@" {redirection}', "-", COMMAND, "--quick", *flags]
    result = subprocess.run(command, cwd=project.root, env=project.world.env, capture_output=True, input=b"")
    assert (result.returncode, b"Traceback" in result.stderr, project.rc.exists()) == (status, False, True)


def test_an_ascii_locale_takes_any_path(project, flags, world):
    preset = world.path("p.toml")
    preset.write_bytes('cache = "Zoë"'.encode())
    world.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run(project, "--headless", f"--preset={preset}", *flags).returncode == 0
    assert "Zoë".encode() in project.rc.read_bytes()


def test_the_builds_pythonpath_cannot_shadow_the_wizard(project, flags, world):
    for name in ("detectors", "packaging", "presets"):
        world.file(f"theirs/{name}/__init__.py", "raise SystemExit(9)")
    world.env["PYTHONPATH"] = str(world.path("theirs"))
    assert run(project, "--headless", "--preset=cpu", *flags).returncode == 0


def test_a_closed_pipe_gives_no_traceback(project):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([COMMAND, "options"], stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_kill_during_a_probe_leaves_no_child(project, flags, world):
    gcc = world.program("slow/gcc", f"echo $$ > {world.root}/pid; while :; do :; done")
    with subprocess.Popen(
        [COMMAND, "--headless", *flags, f"--compiler={gcc}"], cwd=project.root, env=world.env, stderr=subprocess.DEVNULL
    ) as process:
        while not (world.path("pid").exists() and (pid := world.path("pid").read_text())):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


def test_help_and_completion(project):
    assert "examples:" in run(project, "--help").stdout
    assert "--cuda-capabilities" in run(project, "completion", "bash").stdout


def test_native_windows_is_refused():
    script = "import sys; from wizard.__main__ import main; sys.platform = 'win32'; main()"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, "WSL2" in result.stderr) == (2, True)


def test_only_the_first_signal_interrupts():
    script = """
import os, signal
from wizard.cli import process
signal.signal(signal.SIGTERM, process._stop)
try:
    os.kill(os.getpid(), signal.SIGTERM)
except KeyboardInterrupt:
    os.kill(os.getpid(), signal.SIGTERM)
    print("cleaned up")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "cleaned up\n"
