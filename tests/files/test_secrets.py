"""Passwords and tokens stay in the rc and the env file, which are then private."""

import os
import shutil
import subprocess

import pytest

from tests.support.screens import drive
from wizard import secrets

FLAGS = [
    "--cache=https://cache.example.invalid/?token=SEC_URL",
    "--bazel-flag=--remote_header=authorization=Bearer SEC_HEADER",
    "--bazel-flag=--bes_backend=https://u:SEC_PASSWORD@b.example.invalid",
    "--bazel-flag=--action_env=HF_TOKEN=SEC_VARIABLE",
    "--bazel-flag=--keep_going",
]


def test_nothing_else_shows_or_stores_them(world, tf):
    project = tf("2.15")
    world.file("home/user/.bazelrc", "build --remote_header=x-api-key=SEC_HOME --jobs=50")
    shown = [project.call("--headless", *FLAGS).out]
    project.rc.write_text(project.rc.read_text() + "build --bes_header 'k=SEC_OWN'\n")
    project.env.write_text(project.env.read_text() + "export MY_TOKEN='SEC_OWN too'\n")
    for words in (["doctor"], ["doctor", "--json"], ["--dry-run"], ["apply", "--json"], ["preset", "save", "p"]):
        shown.append(project.call(*words).out)
    shown.append(drive(project.session(), "a end w", (200, 60)).text)
    preset = (world.home / ".config/configure-wizard/presets/p.toml").read_text()
    assert (project.rc.read_text().count("SEC_"), "--keep_going" in preset) == (5, True)

    shown += [preset, project.call("--headless").out, (project.root / ".configure-wizard/last-run.log").read_text()]
    assert [text for text in shown if "SEC_" in text] == []
    assert [path.stat().st_mode & 0o777 for path in (project.rc, project.env)] == [0o600, 0o600]


def test_the_env_file_is_as_private_as_the_rc(tf):
    project = tf("2.15")
    project.rc.write_text("build --remote_cache=https://cache.example.invalid/only-we-know/\n")
    project.rc.chmod(0o600)
    project.apply("--quick")
    assert project.env.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("text", ["--copt=-DTOKENIZER=1", "https://example.invalid/a", "/opt/keys/bin", "nvml-header"])
def test_ordinary_text_is_left_alone(text):
    assert secrets.hide(text) == text


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("flags", [[], ["--output=out"]], ids=str)
def test_git_does_not_offer_the_files(tf, flags):
    project = tf("2.21")
    subprocess.run(["git", "init", "-q"], cwd=project.root, check=True)
    status = ["git", "status", "--short", "--untracked-files=all"]
    before = subprocess.check_output(status, cwd=project.root)
    assert project.run("--quick", *flags).status == 0
    assert subprocess.check_output(status, cwd=project.root) == before


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_a_run_as_root_leaves_the_files_with_the_checkouts_owner(tf):
    project = tf("2.15")
    before = set(project.root.rglob("*"))
    os.chown(project.root, 4321, 4321)
    project.run("--quick")
    project.run("--quick", "--jobs=1")
    assert {path.lstat().st_uid for path in set(project.root.rglob("*")) - before} == {4321}
