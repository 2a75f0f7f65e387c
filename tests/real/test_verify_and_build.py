"""`verify` and `build`, with real Bazels on a small workspace. Nothing can reach a network."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.real.conftest import Bazel
from tests.support import checkouts

pytestmark = pytest.mark.real

PACKAGE = "tensorflow/tools/pip_package"
GOAL = """
cc_library(name = "code", srcs = ["code.cc"])
genrule(name = "slow", srcs = ["seconds"], outs = ["slow.txt"], cmd = "sleep $$(cat $<); touch $@")
genrule(
    name = "build_pip_package_rule",
    srcs = [":code", ":slow"{more}],
    outs = ["build_pip_package"],
    cmd = "echo '#!/bin/sh' > $@; echo 'mkdir -p $$1; touch $$1/tensorflow-2.15.0-py3-none-any.whl' >> $@",
    executable = True,
)
"""
HTTP_ARCHIVE = '("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")'
DOWNLOAD = 'http_archive(name = "far", urls = ["http://127.0.0.1:9/far.zip"], sha256 = "0" * 64)'


class Workspace:
    """Its commands share one network namespace, so that Bazel's server lives on between them."""

    def __init__(self, project, bazel, holder):
        self.project, self.bazel = project, bazel
        self.inside = ["nsenter", "--target", str(holder.pid), "--user", "--net", "--preserve-credentials"]
        self.env = project.world.env | {"JAVA_HOME": f"{bazel.prefix}/lib/jvm", "USER": "user"}

    def write(self, name, text):
        checkouts.make(self.project.root, {f"{PACKAGE}/{name}": text})

    def add_download(self):
        has_modules = self.bazel.major >= 8
        name, load = ("MODULE.bazel", "http_archive = use_repo_rule") if has_modules else ("WORKSPACE", "load")
        with open(self.project.root / name, "a") as file:
            file.write(f"\n{load}{HTTP_ARCHIVE}\n{DOWNLOAD}\n")

    def start(self, *words):
        command = [*self.inside, Path(sys.executable).with_name("configure-wizard"), *words, "--json"]
        return subprocess.Popen(command, cwd=self.project.root, env=self.env, stdout=subprocess.PIPE, text=True)

    def run(self, *words):
        with self.start(*words) as process:
            document = json.loads(process.communicate(timeout=900)[0])
        return process.returncode, document

    def failure(self, *words):
        status, document = self.run(*words)
        assert status == 1
        return " ".join(document["findings"][0].values())


@pytest.fixture(params=[6, 7, 8], ids="bazel-{}".format)
def workspace(request, real, tmp_path):
    project = real("2.15")
    bazel = Bazel(request.param, project, tmp_path / "output")
    bazel.workspace()
    (project.root / ".bazelrc").write_text("try-import %workspace%/.tf_configure.bazelrc\n")
    (project.root / ".bazelversion").unlink()
    own = [f"startup --output_base={bazel.root} --max_idle_secs=20", *(f"common {flag}" for flag in bazel.flags)]
    (tmp_path / ".bazelrc").write_text("\n".join(own))

    hold = ["unshare", "-rn", "sh", "-c", "PATH=$PATH:/usr/sbin; ip link set lo up && echo up && exec sleep 1800"]
    with subprocess.Popen(hold, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        workspace = Workspace(project, bazel, holder)
        for name, text in (("BUILD", GOAL.format(more="")), ("code.cc", "int one() { return 1; }"), ("seconds", "0")):
            workspace.write(name, text)
        flags = ["--accelerator=cpu", "--compiler=gcc", f"--bazel={bazel.prefix}/bin/bazel", "--force"]
        assert workspace.run("--headless", "--quick", *flags)[0] == 0
        yield workspace
        holder.kill()


def test_each_way_in_which_a_build_can_end(workspace):
    """One test, since starting Bazel takes longer than all of these steps."""
    root = workspace.project.root
    status, verified = workspace.run("verify")
    assert (status, [check["verdict"] for check in verified["checks"]]) == (0, ["passed", *["not run"] * 3, "passed"])

    status, built = workspace.run("build", "--offline")
    assert (status, built["checks"]) == (0, [])  # the pass is remembered
    assert built["results"] == [f"{root}/dist/tensorflow-2.15.0-py3-none-any.whl"]
    assert built["next_steps"][0]["command"].endswith(f"pip install {built['results'][0]}")

    workspace.write("code.cc", '#include "nvml.h"')
    assert "code.cc:1:10: fatal error: nvml.h: No such file" in workspace.failure("build")
    workspace.write("code.cc", "int one() { return 1; }")

    workspace.write("BUILD", "no_such_rule()")
    assert "name 'no_such_rule' is not defined" in workspace.failure("verify")

    workspace.add_download()
    workspace.write("BUILD", GOAL.format(more=', "@far//:file"'))
    assert "Error downloading [http://127.0.0.1:9/far.zip]" in workspace.failure("verify")
    workspace.write("BUILD", GOAL.format(more=""))

    workspace.write("seconds", "600")
    log = root / ".configure-wizard/build.log"
    log.unlink()  # that of the failed compile may name the slow step too
    with workspace.start("build", "--no-verify") as process:
        while process.poll() is None and not (log.exists() and "pip_package:slow" in log.read_text()):
            time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
    workspace.write("seconds", "1")
    assert workspace.run("build", "--no-verify")[0] == 0
