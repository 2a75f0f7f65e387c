"""Runs the wizard in this process, and reads what Bazel would make of its output."""

import contextlib
import io
import json
import os
from pathlib import Path

from tests.support import checkouts
from wizard.bazelrc.evaluate import Rc, load
from wizard.bazelrc.syntax import parse
from wizard.cli import arguments, main, start
from wizard.model.machine import Machine
from wizard.model.option import PathContext
from wizard.pipeline import Session, Start


class Result:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def document(self):
        return json.loads(self.out)

    def __getitem__(self, option):
        return self.document["options"][option]["value"]

    def origin(self, option):
        return self.document["options"][option]["origin"]

    def ids(self, *severities):
        return {f["id"] for f in self.document["findings"] if not severities or f["severity"] in severities}

    @property
    def problems(self):
        return self.ids("error", "warning")

    def finding(self, id):
        found = [f for f in self.document["findings"] if f["id"] == id]
        assert found, f"no {id} among {self.document['findings']}"
        return found[0]

    def said(self, id):
        return " ".join(f"{f['message']} {f['fix']}" for f in self.document["findings"] if f["id"] == id)


class Project:
    """A checkout on a machine."""

    def __init__(self, world, root):
        self.world, self.root = world, Path(root)

    @classmethod
    def of(cls, world, version, name="tensorflow"):
        return cls(world, checkouts.tensorflow(world.home / "src" / name, version))

    def call(self, *words):
        out, err, before = io.StringIO(), io.StringIO(), os.getcwd()
        os.chdir(self.root)
        try:
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                status = main([str(word) for word in words], self.world.host())
        finally:
            os.chdir(before)
        return Result(status, out.getvalue(), err.getvalue())

    def run(self, *flags):
        return self.call("--headless", "--json", *flags)

    def apply(self, *words):
        return self.call("apply", "--json", *words)

    def session(self, *flags):
        """As the screen starts."""
        place = PathContext(str(self.root), str(self.world.home))
        setup = start.make_setup(arguments.read([f"--workspace={self.root}", *flags]), place, Start.SAVED)
        return Session(setup._replace(interactive=True), Machine(self.world.host()))

    @property
    def rc(self):
        return self.root / ".tf_configure.bazelrc"

    @property
    def env(self):
        return self.root / ".tf_configure.env"

    def files(self):
        return self.rc.read_bytes(), self.env.read_bytes()

    def snapshot(self, with_log=True):
        state = self.root / ".configure-wizard"
        left_out = () if with_log else (state, state / ".gitignore", state / "last-run.log")
        return {
            path: os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
            for path in self.root.rglob("*")
            if path not in left_out
        }

    def effect(self, *configs, command="build"):
        path = self.root / ".bazelrc"
        text = path.read_text()
        if (self.root / "tools/bazel.rc").exists() and "tools/bazel.rc" not in text:
            text = f"import %workspace%/tools/bazel.rc\n{text}"  # before 0.19, Bazel reads it unasked
        return Rc(load(parse(text, str(path)), str(self.root))).evaluate(configs, command)

    def flags(self, name, *configs):
        return [flag.value for flag in self.effect(*configs).flags if flag.name == name]
