import random
import re
import shutil

import pytest

from tests.support import checkouts
from wizard.bazelrc.syntax import quote

pytestmark = pytest.mark.real

AWKWARD = ["a b", "a#b", 'a"b', "it's", "a\\b", "a\\", "$HOME ${X} $(x)", "%workspace%", "a=b,c", "~", "a\tb"]
TOOL = {
    "tool/tool.c": "#include <mpi.h>\nint main(void) { int started; return MPI_Initialized(&started); }\n",
    "third_party/mpi/BUILD": 'cc_library(name = "mpi", srcs = ["libmpi.so"], hdrs = glob(["*.h"]),'
    ' includes = ["."], visibility = ["//visibility:public"])',
    "tool/bare.bzl": "def _run(c):\n"
    '    out = c.actions.declare_file("bare.txt")\n'
    "    c.actions.run_shell(outputs = [out], tools = [c.executable.tool],"
    ' command = c.executable.tool.path + " > " + out.path)\n'
    "    return DefaultInfo(files = depset([out]))\n"
    'bare = rule(_run, attrs = {"tool": attr.label(executable = True, cfg = "exec")})\n',
    "tool/BUILD": 'load(":bare.bzl", "bare")\n'
    'cc_binary(name = "tool", srcs = ["tool.c"], deps = ["//third_party/mpi"])\n'
    'genrule(name = "target", srcs = [":tool"], outs = ["target.txt"], cmd = "$(location :tool) > $@")\n'
    'genrule(name = "exec", tools = [":tool"], outs = ["exec.txt"], cmd = "$(location :tool) > $@")\n'
    'bare(name = "no_environment", tool = ":tool")\n',
}


def without_cuda_rules(project):
    """The skeleton has no CUDA rules, so the flags that name them go."""
    path = project.root / ".bazelrc"
    path.write_text(re.sub(r"--(crosstool_top=)?@\S+", "--keep_going", path.read_text()))


def random_rc(chance, names, configs, lines):
    def setting():
        value = "".join(chance.choices("ab\"'\\# =$", k=chance.randrange(5)))
        # Only quoted spaces: a bare one would begin a build target.
        written = chance.choice(
            [quote(value), f"'{quote(value)[1:-1]}'".replace(" ", ""), value.replace(" ", "").rstrip("\\")]
        )
        return f"--{chance.choice(['repo_env', 'action_env'])}{chance.choice('= ')}{chance.choice(names)}={written}"

    out = []
    for _ in range(lines):
        index = chance.randrange(-2, len(configs))
        head = chance.choice(["build", "build", "common", "test"]) + (f":{configs[index]}" if index >= 0 else "")
        later = configs[max(index, -1) + 1 :]
        body = f"--config={chance.choice(later)}" if later and chance.random() < 0.08 else setting()
        out.append(head + chance.choice([" ", "\t", " \\\n  "]) + body + chance.choice(["", "", "\r"]))
    return "\n".join(out) + "\n"


@pytest.mark.parametrize("seed", range(3))
def test_the_reader_agrees_with_bazel(real, bazel, seed):
    chance = random.Random(seed)
    names, configs = [f"V{number}" for number in range(60)], [f"c{number}" for number in range(6)]
    project = real("2.15")
    first, second, third = (random_rc(chance, names, configs, 150) for _ in range(3))
    defined = "".join(f"build:{config} --keep_going\n" for config in configs)
    runner = bazel(project)
    runner.workspace(
        {".bazelrc": f"{defined}{first}import %workspace%/more\ntry-import %workspace%/none\n{third}", "more": second},
        names,
    )
    seen, effect = runner.seen("--config=c1"), project.effect("c1")
    assert {name: seen.get(name, "") for name in names} == {name: effect.value(name) for name in names}
    assert len({seen.get(name) for name in names}) > 10


def test_awkward_values_arrive_intact(real, bazel):
    project = real("2.15")
    names = [f"V{number}" for number in range(len(AWKWARD))]
    flags = [f"--bazel-flag=--repo_env={name}={value}" for name, value in zip(names, AWKWARD, strict=True)]
    assert project.run("--accelerator=cpu", "--quick", *flags).status == 0
    runner = bazel(project)
    runner.workspace(names=names)
    seen = runner.seen()
    assert [seen[name] for name in names] == AWKWARD


def test_choices_reach_a_rule_past_a_repeated_config_and_a_stale_shell(real, bazel, toolchains):
    project = real("2.15")
    without_cuda_rules(project)
    assert (
        project.run("--cuda-path", toolchains / "cuda-12.2", "--cuda-capabilities=8.6", "--compiler=clang-19").status
        == 0
    )
    wanted = {
        "TF_CUDA_COMPUTE_CAPABILITIES": "compute_86",
        "TF_NEED_TENSORRT": "0",
        "TF_NEED_CUDA": "1",
        "TF_CUDA_VERSION": "12.2",
        "TF_NCCL_VERSION": "",
    }
    runner = bazel(project)
    runner.workspace(names=wanted)
    seen = runner.seen("--config=cuda", "--config=cuda_clang", env=dict.fromkeys(wanted, "stale"))
    assert {name: seen[name] for name in wanted} == wanted
    (next(project.root.glob(".configure-wizard/links/cuda*/nvvm")).parent / "trap").symlink_to(
        checkouts.make(project.root.parent / "trap", {"BUILD": "fail()"})
    )
    assert runner.run("build", "//...").returncode == 0


def test_libmpi_fails_without_the_wizards_lines_and_loads_with_them(real, bazel, toolchains, tmp_path):
    # A copy under another soname, so that the system's own libmpi.so.40 cannot stand in for it.
    home = tmp_path / "openmpi"
    shutil.copytree(
        toolchains / "openmpi/include",
        home / "include",
        ignore=lambda _, names: [name for name in names if not name.startswith("mpi")],
    )
    library = (toolchains / "openmpi/lib/libmpi.so").read_bytes().replace(b"libmpi.so.40\0", b"libmpi.so.4X\0")
    (home / "lib").mkdir()
    (home / "lib/libmpi.so.4X").write_bytes(library)
    (home / "lib/libmpi.so").symlink_to("libmpi.so.4X")
    for other in (toolchains / "openmpi/lib").glob("*.so.*"):
        (home / "lib" / other.name).symlink_to(other)
    project = real("1.15")
    runner = bazel(project)
    runner.workspace(TOOL)
    flags = ["--accelerator=cpu", "--compiler=gcc", "--mpi-home", home, "--ignore=python-headers"]
    shell = {"LD_LIBRARY_PATH": f"{home}/lib"}

    assert project.run(*flags, "--ignore=mpi-library").ids("error") == set()
    failed = runner.run("build", "--incompatible_strict_action_env", "-k", "//tool:all", env=shell)
    assert failed.stderr.count("libmpi.so.4X: cannot open shared object file") == 3, failed.stderr

    project.run(*flags)
    fixed = runner.run("build", "--incompatible_strict_action_env", "//tool:all")
    assert fixed.returncode == 0, fixed.stderr


def test_the_output_root_holds_with_condas_bazel(real, bazel, tmp_path):
    project = real("2.15")
    runner = bazel(project)
    runner.workspace()
    root = tmp_path / "large-disk"
    project.run("--accelerator=cpu", "--quick", "--bazel", runner.prefix / "bin/bazel", "--output-root", root)
    runner.root = None
    folders = runner.run("info", "output_base", "repository_cache").stdout.splitlines()
    assert [line.partition(": ")[2].startswith(f"{root}/") for line in folders] == [True, True]
