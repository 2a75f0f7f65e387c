"""Seeded sequences of hand edits, runs, stock rewrites and changes of release.

After each run, every line of the user's has the effect that it had before, or the run has named it.
"""

import os
import random

import pytest

from tests.support import checkouts

SEEDS = range(int(os.environ.get("HISTORIES", "20")))
RUNS = [
    ["--headless"],
    ["--headless", "--jobs=3", "--opt-flags=-O2"],
    ["--headless", "--accelerator=cpu"],
    ["--headless", "--preset=low-memory"],
    ["apply"],
    ["apply", "--accelerator=cpu"],
    ["apply", "--accelerator=cuda", "--cuda-capabilities=7.5"],
    ["apply", "--opt-flags=-O3 -g0"],
    ["apply", "--bazel-flag=--keep_going"],
]
LINES = [
    "build --define=mine{n}=1",
    "build --copt=-DMINE{n} --verbose_failures",
    "build:asan --copt=-fsanitize=address{n} --linkopt=-lasan{n}",
    "build --action_env MINE{n}='a b'  # my reason",
    "test --test_env=MINE{n}=1",
    "build --host_copt=-DTOOL{n}",
    "build --copt=-O{n}0 --define=level{n}=1",
    "startup --host_jvm_args=-Xmx{n}g",
]
STOCK = """build --action_env PYTHON_BIN_PATH="{python}"
build --python_path="{python}"
build:opt --copt=-O1
build:opt --host_copt=-O1
test --test_size_filters=small,medium
"""


def effect_of(project, line):
    """The line's flags that Bazel gets, in each way of calling it. Only the last -O of a kind counts."""
    found = []
    for command, configs in (("build", []), ("build", ["asan"]), ("test", []), ("startup", [])):
        given = project.effect(*configs, command=command).flags
        levels = [flag for flag in given if flag.name == "copt" and flag.value.startswith("-O")]
        counted = [flag for flag in given if flag not in levels[:-1]]
        found.append([(flag.name, flag.value) for flag in counted if flag.line.text == line])
    return found


class History:
    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.rc_lines, self.env_lines, self.count = [], [], 0

    def add_to_rc(self):
        self.count += 1
        lines = self.project.rc.read_text().splitlines()
        line = self.random.choice(LINES).format(n=self.count)
        lines.insert(self.random.choice([0, len(lines), self.random.randint(0, len(lines))]), line)
        self.project.rc.write_text("\n".join(lines) + "\n")
        self.rc_lines.append(line)

    def add_to_env_file(self):
        self.count += 1
        self.env_lines.append(f"export MINE{self.count}='a b'  # my reason")
        self.project.env.write_text(f"{self.project.env.read_text()}{self.env_lines[-1]}\n")

    def delete_a_generated_line(self):
        lines = self.project.rc.read_text().splitlines()
        if generated := [line for line in lines if line not in self.rc_lines and not line.startswith("#")]:
            lines.remove(self.random.choice(generated))
            self.project.rc.write_text("\n".join(lines) + "\n")

    def run_stock_configure(self):
        self.project.rc.write_text(STOCK.format(python=self.project.world.path("usr/bin/python3")))
        self.rc_lines = []

    def change_release(self):
        checkouts.tensorflow(self.project.root, self.random.choice(["2.15", "2.16", "2.17"]))

    def run_wizard(self):
        project = self.project
        before = {line: effect_of(project, line) for line in self.rc_lines}
        result = project.call(*self.random.choice(RUNS), "--json", "--quick", "--force")
        assert result.status == 0, result.err
        said = " ".join(finding["message"] for finding in result.document["findings"])
        for line in self.rc_lines:
            assert project.rc.read_text().splitlines().count(line) == 1
            assert effect_of(project, line) == before[line] or line in said
        assert [line for line in project.env.read_text().splitlines() if "MINE" in line] == self.env_lines


@pytest.mark.parametrize("seed", SEEDS)
def test_no_line_of_the_users_changes_its_effect_unnamed(gpu_world, tf, seed):
    project = tf("2.15")
    project.run("--quick")
    history = History(project, seed)
    steps = [history.add_to_rc] * 5 + [history.run_wizard] * 4
    steps += [history.add_to_env_file, history.delete_a_generated_line]
    steps += [history.run_stock_configure, history.change_release]
    for _ in range(16):
        history.random.choice(steps)()
    history.run_wizard()
