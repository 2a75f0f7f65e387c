"""Python, compilers, tools and the machine."""

import pytest

from tests.support.world import GIB

OFFSETOF = "error: defining a type within 'offsetof'"


def test_the_default_python_has_a_lock_file(world, tf):
    world.venv("env", world.python("3.13.1", "opt/new"))
    project = tf("2.15")
    result = project.run()
    assert result["python"] == str(world.path("usr/bin/python3"))
    assert "The active venv is not used" in result.said("python-skipped")
    assert "no lock file for Python 3.13" in project.run("--python", world.path("env/bin/python3")).said(
        "python-version"
    )


def test_where_bazel_downloads_python_the_version_is_enough(tf):
    project = tf("2.21")
    assert project.run("--python-version=3.12").problems == set()
    assert project.effect().value("HERMETIC_PYTHON_VERSION") == "3.12"
    assert project.run("--python-version=3.12", "--python=python3").ids("error") == {"python-version"}


def test_an_old_release_needs_headers_and_modules(world, tf):
    python = world.python("3.7.9", "opt/python", headers=False, modules=())
    result = tf("1.15").run(f"--python={python}")
    assert "python3.7-dev" in result.said("python-headers")
    assert "pip install numpy 'keras_preprocessing>=1.0.5'" in result.said("python-modules")


def test_modules_from_the_shells_pythonpath_reach_the_build(world, tf):
    world.python("3.7.9", "opt/python", modules=["numpy"])
    world.on_path("opt/python/bin")
    world.env["PYTHONPATH"] = str(world.file("site/keras_preprocessing/__init__.py").parents[1])
    project = tf("1.15")
    assert project.run().problems == set()
    assert project.effect().value("PYTHONPATH") == world.env["PYTHONPATH"]


@pytest.mark.parametrize(("version", "id"), [("2.15", "python3-missing"), ("2.17", "patchelf")])
def test_steps_with_no_path_cannot_be_cured(world, tf, version, id):
    for name in ("python3", "patchelf"):
        world.path(f"usr/bin/{name}").unlink()
    world.python("3.11.7", "spack")
    world.program("spack/bin/patchelf")
    world.on_path("spack/bin")
    result = tf(version).run()
    assert any(
        f["id"] == id and f["severity"] == "warning" and "no PATH" in f["message"] for f in result.document["findings"]
    )


def test_patchelf_is_missing_or_put_on_the_actions_path(world, tf):
    world.path("usr/bin/patchelf").unlink()
    project = tf("2.21")
    assert project.run().problems == {"patchelf"}
    folder = world.program("env/bin/patchelf").parent
    world.on_path(folder)
    assert project.run().problems == set()
    assert project.effect().variable("host_action_env", "PATH").value.startswith(f"{folder}:")


def test_lld(world, tf):
    world.clang("17.0.6", lld=False)
    project = tf("2.19")
    assert "apt install lld-17" in project.run("--compiler=clang-17", "--cuda-compiler=clang").said("lld-missing")


def test_a_compiler_cache_is_seen_through_unless_ignored(world, tf):
    cache = world.link("usr/lib/ccache/gcc", world.program("usr/bin/ccache"))
    project = tf("2.15")
    assert project.run(f"--compiler={cache}")["compiler"] == str(world.path("usr/bin/gcc"))
    assert project.run(f"--compiler={cache}", "--ignore=compiler-cache", "--quick")["compiler"] == str(cache)


def test_a_compiler_is_recorded_by_its_resolved_path(world, tf):
    real = world.gcc("12.2.0", "cluster/v1/bin/gcc")
    world.link("apps", world.path("cluster/v1"))
    assert tf("2.15").run("--compiler", world.path("apps/bin/gcc"))["compiler"] == str(real)


@pytest.mark.parametrize(
    ("version", "flag"), [("17.0.6", "-Wno-gnu-offsetof-extensions"), ("19.1.7", "-Wno-c23-extensions")]
)
def test_offsetof_is_cured_with_no_trial(world, tf, version, flag):
    project = tf("2.15")
    project.run("--quick", "--compiler", world.clang(version))
    assert flag in project.flags("copt")
    assert flag in project.flags("host_copt")
    project.run("--quick", "--compiler", world.clang(version), "--ignore=offsetof")
    assert flag not in project.flags("copt")


def test_offsetof_of_a_clang_whose_version_says_nothing(world, tf):
    clang = world.clang("15.0.0", {"*-Wno-gnu-offsetof*": "", "*-pedantic*": OFFSETOF}, apple=True)
    project = tf("2.15")
    assert project.run("--compiler", clang).problems == set()
    assert "-Wno-gnu-offsetof-extensions" in project.flags("copt")


def test_an_instruction_set_is_turned_off_and_a_quick_run_remembers(world, tf):
    world.gcc("11.4.0", fails={"*-mavx512fp16*": "unrecognized option", "*-mavxvnni\\ *": "unsupported instruction"})
    project = tf("2.21")
    project.run("--compiler=gcc")
    assert [value for value in project.flags("define") if "xnn" in value] == [
        "xnn_enable_avxvnni=false",
        "xnn_enable_avx512fp16=false",
    ]
    before = project.files()
    project.run("--compiler=gcc", "--quick")
    assert project.files() == before
    project.apply("--quick", "--compiler=clang-16")
    assert "xnn" not in project.rc.read_text()


def test_missing_standard_headers_name_the_package_and_another_compiler(world, tf):
    world.clang("16.0.6", {"*a.cc*": "a.cc:1:10: fatal error: 'atomic' file not found"})
    project = tf("2.15")
    found = project.run("--compiler=clang-16").finding("cxx-toolchain")
    assert "libstdc++-13-dev" in found["fix"]
    assert found["flags"] == f"--compiler={world.path('usr/bin/gcc')}"
    assert project.run("--quick").status == 0


def test_a_gcc_with_no_cxx_front_end(world, tf):
    world.gcc("12.2.0", fails={"*a.cc*": "gcc: error trying to exec 'cc1plus'"})
    assert "apt install g++-12" in tf("2.15").run("--compiler=gcc").said("cxx-toolchain")


def test_a_site_compiler_gets_its_libraries_without_the_shell(world, tf):
    needed = world.file("apps/mpc/lib/libmpc.so.2").parent
    runtime = world.file("apps/gcc/lib64/libstdc++.so.6").parent
    guard = f'case "$* $LD_LIBRARY_PATH" in *-dM*|*{needed}*) ;; *) echo libmpc.so.2; exit 127;; esac'
    gcc = world.gcc("9.3.0", "apps/gcc/bin/gcc", before=guard)
    world.env["LD_LIBRARY_PATH"] = f"/unrelated:{needed}"
    project = tf("2.15")
    assert project.run("--compiler", gcc).problems == set()
    assert project.effect().variable("host_action_env", "LD_LIBRARY_PATH").value == f"{runtime}:{needed}"
    assert project.flags("host_linkopt") == [f"-Wl,-rpath,{runtime}"]
    before = project.files()
    del world.env["LD_LIBRARY_PATH"]
    assert (project.apply().status, project.files()) == (0, before)


def test_a_module_gcc_gets_its_own_binutils_in_a_gpu_build(gpu_world, tf):
    gcc = gpu_world.gcc("9.3.0", "apps/gcc/bin/gcc", {"*-B/usr/bin*": "ld: error: unsupported reloc 42"})
    project = tf("2.15")
    assert "--binutils" in project.run("--compiler", gcc).said("cxx-toolchain")
    folder = gpu_world.program("apps/binutils/bin/ld").parent
    gpu_world.on_path(folder)
    assert project.run("--compiler", gcc).problems == set()
    assert project.effect().value("GCC_HOST_COMPILER_PREFIX") == str(folder)


def test_opt_flags_are_tried_but_none_that_runs_a_file(world, tf):
    world.gcc("9.3.0", fails={"*-march=znver4*": "error: bad value", "*evil*": "error: it was passed"})
    project = tf("2.15")
    assert "opt-flags" in project.run("--compiler=gcc", "--opt-flags=-march=znver4").ids("error")
    assert (
        project.run(
            "--compiler=gcc", "--opt-flags=-O2 -fplugin=evil.so -Bevil -Wl,evil -wrapper evil -mllvm -fevil"
        ).status
        == 0
    )


def test_a_failing_kernel_is_an_error_and_a_download_is_said_to_be_untried(gpu_world, tf):
    gpu_world.clang("16.0.6", {"*a.cu*": "fatal error: no such thing"})
    assert "no such thing" in tf("2.15").run("--compiler=clang-16").said("cuda-kernel")
    assert "the compiler or CUDA" in tf("2.21", "new").run().said("trials-not-run")


def test_a_known_defect_steers_the_default(world, tf):
    world.gcc("13.2.0")
    project = tf("2.12")
    assert project.run("--compiler=gcc").problems == {"source-fault", "compiler-too-new"}
    assert project.run().problems == set()


@pytest.mark.parametrize(
    ("version", "script", "severity"),
    [
        ("2.15", "echo bazel 7.4.1", "warning"),
        ("2.15", "echo bazel 6.6.0", "note"),
        ("1.15", "echo bazel 0.29.1", "warning"),
    ],
)
def test_bazel_against_the_pin(world, tf, version, script, severity):
    world.program("usr/bin/bazel", script)
    assert tf(version).run().finding("bazel-version")["severity"] == severity


def test_a_bazel_wrapper_that_insists_on_the_pin(world, tf):
    world.program("usr/bin/bazel", "# reads .bazelversion, else starts bazel-real")
    world.program("usr/bin/bazel-real", "echo bazel 6.6.0")
    project = tf("2.15")
    assert project.run().problems == {"bazel-version"}
    world.program("usr/bin/bazel-6.1.0", "echo bazel 6.1.0")
    assert project.run().problems == set()


def test_jobs_fit_memory(world, tf):
    world.hardware(cpus=64, memory=16)
    project = tf("2.15")
    assert project.run()["jobs"] == "8"
    assert project.run("--jobs=64").finding("memory")["flags"] == "--jobs=8"


def test_disks(world, tf):
    project = tf("2.15")
    world.file("proc/mounts", f"a / ext4 rw\nserver:/home {world.home} nfs4 rw\n")
    assert project.run().problems == {"network-disk"}
    assert project.run(f"--output-root={world.root}/scratch").problems == set()
    assert f"startup --output_user_root={world.root}/scratch" in project.rc.read_text()
    world.free = 4 * GIB
    assert "TMPDIR" in project.run().said("disk-space")
    assert "--output-root" in project.run().said("disk-space")


@pytest.mark.parametrize("flag", ["--output-root", "--cache", "--binutils"])
def test_folders_that_cannot_be(gpu_world, tf, flag):
    assert tf("2.15").run("--quick", "--compiler=gcc", flag, gpu_world.file("a-file") / "x").problems == {"wrong-path"}


def test_binutils_that_the_rules_would_ignore(world, tf):
    assert "is not used" in tf("2.19").run("--accelerator=cuda", "--binutils", world.root).said("not-applicable")


def test_a_space_in_the_checkouts_path(tf):
    assert tf("2.15", "my tree").run().problems == {"space-in-path"}


def test_a_proxy_with_its_own_certificate(world, tf):
    world.env |= {"https_proxy": "http://proxy.invalid", "SSL_CERT_FILE": "/site.pem"}
    assert "trustStore" in tf("2.15").run().said("network-tls")


def test_ignore_and_force(world, tf):
    project = tf("2.15")
    assert project.run("--mpi").status == 1
    assert project.run("--mpi", "--force").status == 0
    assert project.run("--mpi", "--ignore=mpi-missing").status == 0
    assert project.apply().status == 0


def test_gcc_on_a_release_that_is_tested_with_clang(tf):
    assert tf("2.15").run("--compiler=gcc").finding("compiler-untested")["severity"] == "note"


def test_a_known_defect_of_one_architecture(world, tf):
    world.clang("18.1.8")
    project = tf("2.19")
    assert project.run("--accelerator=cuda").problems == set()
    world.arch = "aarch64"
    assert project.run("--accelerator=cuda").problems == {"source-fault"}


def test_an_old_releases_steps_get_a_program_named_python(world, tf):
    world.path("usr/bin/python").unlink()
    project = tf("1.15")
    assert "python-for-actions" in project.run().ids("note")
    first = project.effect().value("PATH").split(":")[0]
    assert world.path("usr/bin/python3").samefile(f"{first}/python")
