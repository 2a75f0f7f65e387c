import os
import subprocess

import pytest

from tests.support import checkouts
from wizard.trials import links

pytestmark = pytest.mark.real

# The small toolkits have a compiler and a runtime only.
PARTIAL = [
    "--ignore=cuda-components",
    "--ignore=nvml-header",
    "--ignore=cuda-too-new",
    "--ignore=cuda-newer-than-tested",
]
BY_CLANG_16 = ["--compiler=clang-16", "--cuda-compiler=clang", "--quick", "--force"]


def trials(project, *flags):
    return {str(outcome.trial.id): outcome.problem for outcome in project.session(*map(str, flags)).evaluate().outcomes}


@pytest.mark.parametrize("compiler", ["gcc", "clang-16", "clang-19"])
def test_a_sound_toolchain_passes_every_trial(real, toolchains, compiler):
    outcomes = trials(
        real("2.17"),
        "--cuda-path",
        toolchains / "cuda-12.2",
        "--cuda-capabilities=8.6",
        "--compiler",
        compiler,
        "--cxx11-abi=0",
        "--opt-flags=-O2",
    )
    assert {"cuda-kernel", "cxx-toolchain", "strict-c", "shared-object", "abi-mismatch", "opt-flags"} <= outcomes.keys()
    assert not any(outcomes.values())


@pytest.mark.parametrize(
    ("toolkit", "flags", "id"),
    [
        ("cuda-13.0", ["--compiler=clang-19", "--cuda-compiler=clang", "--cuda-capabilities=8.6"], "cuda-compiler"),
        ("cuda-12.2", ["--compiler=gcc", "--cuda-capabilities=12.0"], "capability-unsupported"),
        (
            "cuda-12.9",
            ["--compiler=clang-19", "--cuda-compiler=clang", "--cuda-capabilities=12.0"],
            "capability-unsupported",
        ),
    ],
)
def test_what_a_check_foresees_really_fails(real, toolchains, toolkit, flags, id):
    project = real("2.21")
    flags = ["--cuda-path", toolchains / toolkit, *flags, *PARTIAL, "--ignore=cudnn"]
    assert id in project.run("--quick", *flags).problems
    assert "cuda-kernel" in project.run(f"--ignore={id}", *flags).ids("error")


def test_clang_19_under_nvcc_12_2_compiles_only_as_the_rules_lift_the_limit(real, toolchains, tmp_path):
    toolkit = toolchains / "cuda-12.2"
    (tmp_path / "a.cu").write_text("")
    refused = subprocess.run([toolkit / "bin/nvcc", "-ccbin", "clang-19", "-E", tmp_path / "a.cu"], capture_output=True)
    assert b"unsupported clang version" in refused.stderr
    result = real("2.17").run(
        "--cuda-path", toolkit, "--compiler=clang-19", "--cuda-compiler=nvcc", "--cuda-capabilities=8.6"
    )
    assert "up to 16" in result.said("clang-newer-than-nvcc")
    assert result.status == 0


def test_blackwell_compiles_with_the_defaults_for_12_9(real, toolchains):
    outcomes = trials(
        real("2.21"),
        "--cuda-path",
        toolchains / "cuda-12.9",
        "--cuda-capabilities=12.0",
        "--compiler=clang-19",
        *PARTIAL,
    )
    assert outcomes["cuda-kernel"] == ""


def test_cub_needs_the_cure_that_clang_16_gets(real, toolchains, tmp_path):
    project = real("2.15")
    project.run("--cuda-path", toolchains / "cuda-12.2", "--cuda-capabilities=8.6", *BY_CLANG_16)
    (tmp_path / "a.cu").write_text("#include <cub/block/block_reduce.cuh>\n")
    command = [
        "clang-16",
        "-std=c++17",
        f"--cuda-path={project.effect().value('CUDA_TOOLKIT_PATH')}",
        "--cuda-gpu-arch=sm_86",
        "-fsyntax-only",
        tmp_path / "a.cu",
    ]
    assert subprocess.run(command, capture_output=True).returncode != 0
    assert subprocess.run(command + project.flags("copt"), capture_output=True).returncode == 0


def test_a_toolkit_without_nvml_h_borrows_one_of_its_major(real, toolchains):
    project = real("2.21")
    flags = ["--cuda-path", toolchains / "cuda-12.9", "--cuda-capabilities=8.6", "--quick"]
    assert "cuda-nvml-dev cuda-version=12.9" in project.run(*flags).said("nvml-header")
    project.world.env["CUDA_HOME"] = str(toolchains / "cuda-12.2")
    result = project.run(*flags)
    assert "nvml-header" not in result.ids()
    assert result["nvml-header"].startswith(str(toolchains / "cuda-12.2"))


def test_clang_with_a_gcc_that_has_no_cxx_headers(real, tmp_path):
    links.make(str(tmp_path / "usr/lib/gcc" / f"{os.uname().machine}-linux-gnu/99"), (("crtbegin.o", ""),))
    wrapper = (
        checkouts.make(tmp_path, {"bin/clang": f'#!/bin/sh\nexec clang-16 --gcc-toolchain={tmp_path}/usr "$@"\n'})
        / "bin/clang"
    )
    wrapper.chmod(0o755)
    said = real("2.15").run("--accelerator=cpu", "--compiler", wrapper).said("cxx-toolchain")
    assert "'atomic' file not found" in said
    assert "libstdc++-99-dev" in said


@pytest.mark.parametrize("compiler", ["clang-16", "clang-19"])
def test_the_foreseen_offsetof_flag_is_the_one_that_works(real, compiler):
    (outcome,) = [
        one
        for one in real("2.15").session("--accelerator=cpu", "--compiler", compiler).evaluate().outcomes
        if "offsetof" in one.trial.what
    ]
    assert (outcome.problem, outcome.workaround) == ("", None)
    (command,), ((_, source),) = outcome.trial.commands, outcome.trial.files
    bare = [word for word in command[:-2] if not word.endswith("-extensions")]
    failed = subprocess.run([*bare, "-fsyntax-only", "-xc", "-"], input=source, text=True, capture_output=True)
    assert "offsetof" in failed.stderr


def test_instruction_sets_are_turned_off_only_where_they_fail(real):
    project = real("2.21")
    project.run("--accelerator=cpu", "--compiler=clang-19")
    assert "xnn_enable" not in project.rc.read_text()
    project.run("--accelerator=cpu", "--compiler=gcc-12")
    assert [value for value in project.flags("define") if "xnn" in value] == ["xnn_enable_avxvnniint8=false"]


@pytest.mark.parametrize(("name", "header"), [("openmpi", "mpi_portable_platform.h"), ("mpich", "mpio.h")])
def test_debians_mpis(real, name, header):
    project = real("1.15")
    result = project.run(
        "--accelerator=cpu", f"--mpi-home=/usr/lib/{os.uname().machine}-linux-gnu/{name}", "--ignore=python-headers"
    )
    assert result.ids("error") == set()
    assert all((project.root / "third_party/mpi" / file).exists() for file in ("mpi.h", "libmpi.so", header))
    assert project.flags("linkopt") == []


def test_debians_rocm_is_found_and_what_it_lacks_is_named(real):
    result = real("2.15").run("--accelerator=rocm", "--rocm-targets=gfx90a")
    assert result["rocm-path"] == "/usr"
    assert "miopen-hip-dev" in result.said("rocm-components")
    assert trials(real("2.15"), "--rocm-targets=gfx90a")["hip-kernel"] == ""
    assert trials(real("2.15"), "--rocm-targets=gfx999")["hip-kernel"]
