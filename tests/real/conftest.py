"""Tests with real toolchains. `make toolchains` installs them, and a missing one is a failure."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from detectors.host import Host
from tests.real import bazel_8
from tests.support import checkouts
from tests.support.runs import Project

TOOLCHAINS = Path(os.environ.get("TOOLCHAINS", "/opt/configure-wizard-toolchains"))
_RULES = ("rules_cc", "rules_java", "rules_python", "bazel_skylib", "bazel_features", "com_google_protobuf")
_NATIVE = ("cc_binary", "cc_library", "cc_toolchain", "cc_toolchain_suite")
# Bazel's built-in workspace names these repositories. Empty ones keep it from downloading them.
_STAND_INS = {
    "empty/WORKSPACE": "",
    **{f"empty/{folder}BUILD": "" for folder in ("", "cc/", "java/", "python/")},
    "empty/cc/defs.bzl": "".join(f"def {name}(**given): native.{name}(**given)\n" for name in _NATIVE),
    "empty/java/defs.bzl": "def java_runtime(**given): native.java_runtime(**given)\n"
    "def java_import(**given): native.java_import(**given)\n",
    "empty/bzl_library.bzl": "def bzl_library(**given): pass\n",
    "empty/java/repositories.bzl": "def rules_java_dependencies(): pass\ndef rules_java_toolchains(): pass\n",
    "empty/python/defs.bzl": "def py_binary(**given): pass\ndef py_test(**given): pass\n",
    "empty/python/repositories.bzl": "def py_repositories(): pass\n",
    ".bazelignore": "empty\n",
}
_RECORDER = """
def _record(context):
    context.file("BUILD", "exports_files(['seen.json'])")
    context.file("seen.json", json.encode(context.os.environ))

record = repository_rule(_record, environ = {names})
"""


class ThisMachine:
    def __init__(self, home):
        self.home = home
        self.env = {"HOME": str(home), "PATH": "/usr/bin:/bin"}

    def host(self):
        return Host(self.env, limit=30)


class Bazel:
    """With no network, and nothing of the shell but what a test passes."""

    def __init__(self, major, project, root):
        self.major, self.project, self.root = major, project, root
        self.prefix = TOOLCHAINS / f"bazel-{major}"
        self.flags = {6: [], 7: ["--noenable_bzlmod"]}.get(major, bazel_8.FLAGS)

    def workspace(self, files=None, names=()):
        repositories = "".join(f'local_repository(name = "{name}", path = "empty")\n' for name in _RULES)
        own = {
            "WORKSPACE": f'{repositories}load("//:record.bzl", "record")\nrecord(name = "seen")\n',
            "record.bzl": _RECORDER.format(names=list(names)),
            "BUILD": "",
        }
        if self.major >= 8:
            own |= bazel_8.FILES
        checkouts.make(self.project.root, _STAND_INS | own | (files or {}))

    def run(self, command, *words, env=None):
        startup = ["--batch", f"--output_base={self.root}"] if self.root else ["--batch"]
        line = [self.prefix / "bin/bazel", *startup, command, *self.flags, *words]
        return subprocess.run(
            ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "-", *line],
            cwd=self.project.root,
            env={
                "HOME": str(self.project.world.home),
                "PATH": "/usr/bin:/bin:/usr/sbin",
                "JAVA_HOME": f"{self.prefix}/lib/jvm",
                **(env or {}),
            },
            capture_output=True,
            text=True,
            timeout=900,
        )

    def seen(self, *words, env=None):
        """The environment of a repository rule."""
        result = self.run("build", "@seen//:seen.json", *words, env=env)
        assert result.returncode == 0, result.stderr
        return json.loads((self.root / "external/seen/seen.json").read_text())


@pytest.fixture
def real(tmp_path):
    """Makes a TensorFlow skeleton on this very machine."""
    return lambda version: Project.of(ThisMachine(tmp_path), version)


@pytest.fixture(params=[6, 7], ids="bazel-{}".format)
def bazel(request, tmp_path):
    return lambda project: Bazel(request.param, project, tmp_path / "output")


@pytest.fixture
def toolchains():
    assert TOOLCHAINS.is_dir(), "run `make toolchains` first"
    return TOOLCHAINS
