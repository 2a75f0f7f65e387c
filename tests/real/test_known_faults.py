"""The three faults that only a real build used to show, each with the tools that have it."""

import subprocess

import pytest

from tests.support import checkouts

pytestmark = pytest.mark.real

EXTENSION = {
    "module/module.cc": 'extern "C" int PyInit_module() { return 0; }\n',
    "module/exports.lds": "{ global: PyInit_module; initmodule; local: *; };\n",
    "module/BUILD": 'cc_binary(name = "module.so", srcs = ["module.cc"], deps = ["exports.lds"], linkshared = True,'
    ' linkopts = ["-Wl,--version-script,$(location exports.lds)"])\n',
}


@pytest.fixture
def cuda(toolchains):
    return ["--cuda-path", toolchains / "cuda-12.2", "--cuda-capabilities=8.6"]


def test_clang_16_cannot_compile_a_kernel_that_includes_libstdcxx_12(real, cuda):
    project = real("2.15")
    by_clang_16 = [*cuda, "--compiler=clang-16", "--cuda-compiler=clang"]
    assert "libstdc++ 12" in project.run("--quick", *by_clang_16).said("cuda-compiler")
    assert "noinline" in project.run(*by_clang_16, "--ignore=cuda-compiler").said("cuda-kernel")

    default = project.run(*cuda)
    assert (default.status, default["cuda-compiler"]) == (0, "nvcc")
    assert "toolchain-skipped" not in default.ids()
    before = project.files()
    project.run("--quick", *cuda)
    assert project.files() == before


def test_clang_19_rejects_the_cuda_path_in_c_files(real, cuda, tmp_path):
    project = real("2.15")
    flags = [*cuda, "--compiler=clang-19"]
    assert "argument unused" in project.run(*flags, "--ignore=unused-cuda-path").said("strict-c")

    assert project.run(*flags).status == 0
    (tmp_path / "a.c").write_text("int main(void) { return 0; }\n")
    command = ["clang-19", f"--cuda-path={project.effect().value('CUDA_TOOLKIT_PATH')}", "-Werror", "-c", "a.c"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode != 0
    assert subprocess.run(command + project.flags("copt"), cwd=tmp_path).returncode == 0


def test_lld_19_rejects_python_2_names_in_a_version_script(real, bazel):
    project = real("2.15")
    runner = bazel(project)
    runner.workspace(EXTENSION)
    flags = ["--accelerator=cpu", "--compiler=clang-19"]

    refused = project.run(*flags, "--ignore=version-script", "--force")
    assert "version script assignment" in refused.said("shared-object")
    assert "version script assignment" in runner.run("build", "//module:module.so").stderr

    assert project.run(*flags).status == 0
    built = runner.run("build", "//module:module.so")
    assert built.returncode == 0, built.stderr


def test_a_default_that_fails_its_trial_is_skipped(real, tmp_path):
    script = '#!/bin/sh\nexec clang-16 -nostdinc++ "$@"\n'
    broken = checkouts.make(tmp_path, {"bin/clang": script}) / "bin/clang"
    broken.chmod(0o755)
    project = real("2.15")
    project.world.env["CC"] = str(broken)
    result = project.run("--accelerator=cpu")
    assert (result.status, result["compiler"]) == (0, "/usr/lib/llvm-16/bin/clang")
    assert "'atomic' file not found" in result.said("toolchain-skipped")
