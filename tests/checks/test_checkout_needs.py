"""What a checkout's own files say that the build needs."""

from tests.support import checkouts

ROCM_RULE = """# TF_NEED_ROCM
def _find_libs(context, rocm_config):
    wanted = [("amdhip64", rocm_config.rocm_toolkit_path + "/hip"), ("rocblas", rocm_config.rocm_toolkit_path)]
    wanted.append(("extra", paths(context, "extra", rocm_config.rocm_toolkit_path), True))
"""
CUDA_RULE = """# "compute_" cudnn_version.h cudart_version cupti_version nvprune
def _find_libs(context):
    return [_check_params("cuda", 1), _check_params("cublas", 1), _check_params("cufile", 1)]
"""
PACKAGE = "tensorflow/tools/pip_package"


def test_a_rocm_library_has_to_be_in_the_folder_that_the_rule_names(world, tf):
    rocm, project = world.rocm("6.0.2"), tf("2.15")
    checkouts.make(project.root, {"third_party/gpus/rocm_configure.bzl": ROCM_RULE})
    result = project.run("--quick", "--rocm-targets=gfx90a")
    assert result.ids("error") == {"rocm-too-new"}
    assert f"libamdhip64 in {rocm}/hip" in result.said("rocm-too-new")
    world.link(rocm / "hip/lib/libamdhip64.so", rocm / "lib/libamdhip64.so")
    assert project.run("--quick", "--rocm-targets=gfx90a").problems == set()


def test_a_rocm_library_that_only_the_rule_knows(world, tf):
    world.rocm()
    project = tf("2.16")
    rule = ROCM_RULE.replace(", True", "").replace(' + "/hip"', "")
    checkouts.make(project.root, {"third_party/gpus/rocm_configure.bzl": rule})
    assert "libextra.so" in project.run("--quick", "--rocm-targets=gfx90a").said("rocm-components")


def test_a_cuda_library_that_only_the_rule_knows(gpu_world, tf):
    project = tf("2.15")
    checkouts.make(project.root, {"third_party/gpus/cuda_configure.bzl": CUDA_RULE})
    assert "links libcufile, which CUDA 12.2" in project.run("--quick").said("cuda-components")


def test_the_bounds_in_setup_py(world, tf):
    project = tf("2.3")
    checkouts.make(project.root, {f"{PACKAGE}/setup.py": "    'numpy >= 1.16.0, < 1.19.0',\n"})
    record = world.file("usr/lib/python3.11/site-packages/numpy-1.19.5.dist-info/METADATA").parent
    assert "pip install 'numpy>=1.16.0,<1.19.0'" in project.run("--quick").said("python-package-version")
    record.rename(record.with_name("numpy-1.18.5.dist-info"))
    assert "python-package-version" not in project.run("--quick").ids()


def test_the_last_step_needs_wheel_unless_setuptools_has_it(world, tf):
    project = tf("2.13")
    script = '"${PYTHON_BIN_PATH}" setup.py bdist_wheel'
    checkouts.make(project.root, {f"{PACKAGE}/build_pip_package.sh": script})
    flags = ["--quick", "--python", world.python("3.10.2", "opt/py", modules=["numpy", "setuptools"])]
    assert "pip install wheel" in project.run(*flags).said("python-modules")
    assert "python-modules" not in project.run(*flags, "--goal=libtensorflow-cc").ids()
    world.file("opt/py/lib/python3.10/site-packages/setuptools-75.1.0.dist-info/METADATA")
    assert "python-modules" not in project.run(*flags).ids()


def test_programs_that_build_steps_call(world, tf):
    project = tf("2.14")
    calls = '# xxd is only named here\ncmd = "realpath --relative-to=a b && perl -e 1"\n'
    checkouts.make(project.root, {"tensorflow/tensorflow.bzl": calls})
    assert project.run("--quick").problems == set()
    world.path("usr/bin/perl").unlink()
    world.program("usr/bin/realpath", "echo illegal option; exit 1")
    said = project.run("--quick").said("tool-missing")
    assert "calls perl, which is not installed" in said
    assert "`realpath --relative-to`" in said
    assert "xxd" not in said
