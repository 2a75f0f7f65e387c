"""The same choices give the same files, whichever way they come in."""

import ast
import shutil
import subprocess
import sys

import pytest

from tests.support.runs import Project
from wizard.options.table import OPTIONS

FLAGS = ["--accelerator=cuda", "--cuda-capabilities=8.6,9.0", "--jobs=3", "--no-nccl", "--opt-flags=-O2"]
PRESET = (
    'format = 1\naccelerator = "cuda"\ncuda-capabilities = [86, "9.0"]\njobs = 3\nnccl = false\nopt-flags = "-O2"\n'
)


@pytest.mark.parametrize("version", ["2.15", "2.19", "2.21"])
def test_flags_a_preset_variables_and_apply(gpu_world, tf, version):
    project = tf(version)
    project.run(*FLAGS)
    expected, stamp = project.files(), project.rc.stat().st_mtime_ns
    project.run("--preset", gpu_world.file("mine.toml", PRESET))
    assert project.files() == expected
    gpu_world.env |= {
        "TF_NEED_CUDA": "YES",
        "TF_CUDA_COMPUTE_CAPABILITIES": "86 90",
        "CONFIGURE_WIZARD_JOBS": "3",
        "CONFIGURE_WIZARD_NCCL": "0",
        "CC_OPT_FLAGS": "-O2",
    }
    project.run()
    assert project.files() == expected
    gpu_world.env = {}
    assert project.apply().status == 0
    assert (project.files(), project.rc.stat().st_mtime_ns) == (expected, stamp)
    project.rc.unlink()
    project.apply()
    assert project.files() == expected


@pytest.mark.parametrize("version", ["1.12", "1.15", "2.4", "2.15", "2.21"])
@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--accelerator=rocm"],
        ["--mpi"],
        ["--android"],
        ["--accelerator=cuda", "--cuda-source=local"],
        ["--system-libs=zlib", "--cache=c", "--bazel-flag=--copt=-DA=a b"],
    ],
    ids=str,
)
def test_apply_gives_the_same_bytes_in_an_empty_environment(world, tf, version, flags):
    old = version in ("1.12", "1.15", "2.4")
    world.file(world.rocm() / "lib/libhip_hcc.so")
    world.cuda("10.0" if old else "12.2", "opt/cuda", layout="conda")
    world.library("cudnn", "7.6.5" if old else "8.9.7")
    world.gcc("7.3.0")
    world.mpi()
    world.android()
    world.env["LOADEDMODULES"] = "gcc/7:cuda/12"
    project = tf(version)
    assert project.run(*flags).ids("error") == set()
    before = project.files()
    world.env = {}
    result = project.apply()
    assert (result.status, project.files()) == (0, before)
    assert "gcc/7 and cuda/12" in result.said("modules-unloaded")
    assert not result.ids() & {"derived-again", "choice-replaced", "variable-unread"}


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh"])
def test_a_sourced_env_file_gives_the_same_files(gpu_world, tf, shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"needs {shell}")
    project = tf("2.15")
    project.run(*FLAGS, "--cache=~/a b/it's/$(x)")
    before = project.files()
    script = f'. "$1"; exec {sys.executable} -c "import os; print(dict(os.environ))"'
    sourced = ast.literal_eval(
        subprocess.check_output([program, "-c", script, "-", project.env], env=gpu_world.env, text=True)
    )
    assert (sourced["PATH"], sourced.get("LD_LIBRARY_PATH")) == (gpu_world.env["PATH"], None)
    gpu_world.env = sourced
    project.rc.unlink()
    project.env.unlink()
    project.run()
    assert project.files() == before


def test_a_saved_preset_prefers_versions_and_gives_the_same_rc(gpu_world, tf):
    project = tf("2.19")
    project.run(
        "--cuda-path", gpu_world.path("usr/local/cuda-12.2"), "--python", gpu_world.path("usr/bin/python3"), "--jobs=3"
    )
    assert project.call("preset", "save", "work").status == 0
    shown = project.call("preset", "show", "work").out
    assert str(gpu_world.root) not in shown
    assert 'cuda-version = "12.2"' in shown
    before = project.rc.read_bytes()
    project.run("--preset=work")
    assert project.rc.read_bytes() == before


def test_a_path_stays_in_a_preset_where_its_version_would_lead_elsewhere(gpu_world, tf):
    mine = gpu_world.cuda("12.2", "home/user/mine")
    project = tf("2.15")
    project.call("preset", "save", "work", "--cuda-path", mine)
    assert project.run("--preset=work")["cuda-path"] == str(mine)


@pytest.mark.parametrize(
    ("preset", "status"),
    [("cpu", 0), ("cpu-native", 0), ("cuda12", 0), ("low-memory", 0), ("libtensorflow-cc", 0), ("rocm", 1), ("mpi", 1)],
)
def test_built_in_presets_on_a_bare_machine(bare, preset, status):
    result = Project(bare, bare.home).run("--preset", preset)
    assert result.status == status
    assert "no-checkout" in result.ids()
    assert all("install" in f["fix"] for f in result.document["findings"] if f["severity"] == "error")
    assert status or "--bazelrc=" in result.document["build_command"]


def test_with_no_checkout_apply_keeps_the_release(bare):
    project = Project(bare, bare.home)
    project.run("--target=tensorflow-2.15")
    before = project.files()
    assert project.apply().document["target"]["version"] == "2.15"
    assert project.apply(project.env).document["target"]["version"] == "2.15"
    assert project.files() == before


def test_later_layers_win_and_show_their_origin(world, tf):
    world.env |= {"CC_OPT_FLAGS": "-O1", "CONFIGURE_WIZARD_JOBS": "5"}
    result = tf("2.15").run("--preset=cuda12", "--preset=low-memory", "--accelerator=cpu")
    names = ("opt-flags", "jobs", "accelerator", "xla", "python-version")
    assert [(result[name], result.origin(name)) for name in names] == [
        ("-O1", "environment"), ("2", "preset"), ("cpu", "flag"), ("on", "default"), ("3.11", "detected"),
    ]  # fmt: skip
    assert "CUDA version" in result.said("not-applicable")


def test_every_option_has_a_flag_and_a_line_on_the_options_page(tf):
    page = tf("2.15").call("options").out
    for option in OPTIONS:
        assert option.name in page
        assert option.variable in page
