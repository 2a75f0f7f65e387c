import pytest

from wizard.model import capabilities


@pytest.mark.parametrize("version", ["2.15", "2.17", "2.19", "2.21"])
def test_a_sound_machine_gets_no_warning(gpu_world, tf, version):
    gpu_world.cuda("12.4")
    gpu_world.clang("17.0.6")
    gpu_world.clang("18.1.8")
    result = tf(version).run()
    assert (result.status, result.problems, result["accelerator"]) == (0, set(), "cuda")


def test_the_default_is_the_combination_that_fits(gpu_world, tf):
    for version in ("11.8", "12.9", "13.0"):
        gpu_world.cuda(version)
    gpu_world.gcc("14.1.0")
    fitting = gpu_world.gcc("12.2.0", "usr/bin/gcc-12")
    result = tf("2.15").run("--cuda-compiler=nvcc")
    assert (result["cuda-version"], result["compiler"], result.problems) == ("12.2", str(fitting), set())


def test_blackwell_raises_cuda_cudnn_and_the_compiler_together(world, tf):
    world.gpu("RTX 5090", 120)
    result = tf("2.21").run()
    assert [result[name] for name in ("cuda-version", "cudnn-version", "cuda-compiler")] == ["12.8.1", "9.7.1", "nvcc"]
    assert result.problems == set()


def test_an_old_driver_lowers_the_download(world, tf):
    world.gpu(driver="470.1.1")
    assert tf("2.21").run("--cuda-version=12").problems == {"driver-too-old"}


@pytest.mark.parametrize("text", ["8.6,9.0", "86 90", "sm_86;compute_90", "9.0, 8.6", "SM_86,9.0+PTX"])
def test_spellings_of_capabilities(text):
    assert capabilities.names(capabilities.parse(text)) == "sm_86,compute_90"


def test_with_no_gpu_the_list_is_the_releases_less_what_cannot_compile(world, tf):
    world.cuda("12.2")
    world.library("cudnn", "8.9.7")
    result = tf("2.14").run("--accelerator=cuda")
    assert (result["cuda-capabilities"], result.problems) == ("7.0", set())
    assert "default-capabilities" in result.ids("note")


@pytest.mark.parametrize(
    ("version", "flags", "id", "words"),
    [
        ("2.15", ["--cuda-capabilities=3.5"], "capability-unsupported", "dropped in 12.0"),
        ("2.15", ["--cuda-capabilities=3.0"], "capability-unsupported", "starts at 3.5"),
        ("2.18", ["--cuda-capabilities=12.0"], "capability-unsupported", "do not take 12.0"),
        (
            "2.21",
            ["--cuda-capabilities=12.0", "--cuda-compiler=clang", "--compiler=hermetic"],
            "capability-unsupported",
            "clang 20",
        ),
        ("2.21", ["--cuda-capabilities=7.0", "--cudnn-version=9.11"], "capability-unsupported", "9.10 or earlier"),
        ("2.21", ["--cuda-capabilities=9.0"], "gpu-not-covered", "RTX 3090"),
        ("2.21", ["--cuda-version=12.7"], "download-not-listed", "nearest is 12.6.3"),
        ("2.19", ["--cudnn-version=9.0.0"], "download-not-listed", "nearest is 9.1.1"),
        ("2.21", ["--cuda-version=12.9"], "cuda-newer-than-tested", "tested with CUDA 12.5.1"),
        ("2.15", ["--cuda-version=12.4"], "cuda-missing", "there is 12.2"),
        ("2.15", ["--cuda-source=hermetic"], "cuda-missing", "cannot download"),
        ("2.15", ["--compiler=gcc", "--cuda-compiler=clang"], "cuda-compiler", "the compiler is gcc"),
        ("2.15", ["--compiler=clang-16", "--cuda-compiler=nvcc"], "cuda-compiler", "gcc only"),
        ("2.15", ["--compiler=hermetic"], "compiler-unsuitable", "cannot download"),
        ("2.15", ["--tensorrt"], "tensorrt", "not installed"),
        ("2.15", ["--nccl-version=2"], "nccl", "libnccl-dev"),
        ("2.8", [], "cuda-too-new", "CUDA 12 or later"),
    ],
)
def test_choices_that_cannot_work(gpu_world, tf, version, flags, id, words):
    result = tf(version).run(*flags)
    assert id in result.problems
    assert words in result.said(id)


def test_the_printed_flags_mend_the_finding(gpu_world, tf):
    project = tf("2.21")
    flags = ["--cuda-capabilities=8.6,12.0", "--cuda-version=12.5"]
    fix = project.run(*flags).finding("capability-unsupported")["flags"]
    assert fix == "--cuda-version=12.8.1"
    assert project.run(*flags, fix).problems == set()


@pytest.mark.parametrize(
    ("version", "cuda", "cudnn", "id"),
    [
        ("2.3", "11.1", "8.0.4", "cuda-too-new"),
        ("1.15", "10.0", "8.0.4", "cudnn"),
        ("2.15", "12.2", "9.1.0", "cudnn"),
        ("2.15", "12.2", "8.6.0", "cudnn"),
    ],
)
def test_an_sdk_that_the_source_does_not_know(world, tf, version, cuda, cudnn, id):
    world.gcc("7.3.0")
    world.cuda(cuda)
    world.library("cudnn", cudnn)
    assert tf(version).run("--accelerator=cuda").ids("error") == {id}


def test_tensorrt_10_is_too_new(gpu_world, tf):
    assert "dropped" in tf("2.17").run(f"--tensorrt-path={gpu_world.library('tensorrt', '10.0.1', 'opt/trt')}").said(
        "tensorrt"
    )


def test_gcc_past_nvccs_limit_is_an_error_and_clang_a_warning(gpu_world, tf):
    gpu_world.gcc("13.3.0")
    gpu_world.clang("19.1.7")
    project = tf("2.17")
    assert project.run("--compiler=gcc").finding("host-compiler-too-new")["severity"] == "error"
    assert (
        project.run("--compiler=clang-19", "--cuda-compiler=nvcc").finding("clang-newer-than-nvcc")["severity"]
        == "warning"
    )


@pytest.mark.parametrize(
    ("version", "cuda", "id", "words"),
    [("2.21", "13", "cuda-compiler", "takes clang 21"), ("2.19", "11.8", "ptx-too-new", "newer PTX")],
)
def test_clang_against_the_cuda_that_it_compiles_for(world, tf, version, cuda, id, words):
    world.clang("18.1.8")
    assert words in tf(version).run(f"--cuda-version={cuda}", "--compiler=clang-18", "--cuda-compiler=clang").said(id)


def test_clang_16_is_told_to_take_cub(gpu_world, tf):
    project = tf("2.15")
    assert "clang-cub" in project.run("--quick").ids("note")
    assert " -Xclang -fcuda-allow-variadic-functions" in " ".join(project.flags("copt"))


def test_nvcc_on_arm_is_avoided_and_warned_of(world, tf):
    world.arch = "aarch64"
    world.cuda("12.2", layout="arm")
    world.library("cudnn", "8.9.7", "opt/cudnn")
    assert tf("2.15").run("--cuda-compiler=nvcc").finding("nvcc-on-arm")["flags"] == "--cuda-compiler=clang"


def test_a_jetson_cannot_use_rules_that_do_not_know_it(world, tf):
    world.file("etc/nv_tegra_release")
    project = tf("2.18")
    world.file(project.root / "third_party/gpus/cuda/hermetic/cuda_redist_init_repositories.bzl", "# sbsa")
    assert "download-platform" in project.run("--cuda-capabilities=8.7").problems


@pytest.mark.parametrize(
    ("system", "layout", "words"),
    [
        ("ID=debian", "nvidia", "sudo apt install cuda-cupti-dev-12-2 libcufft-dev-12-2"),
        ("ID=rocky\nID_LIKE=rhel", "nvidia", "sudo dnf install cuda-cupti-12-2 libcufft-devel-12-2"),
        ("ID=debian", "conda", "-c conda-forge cuda-cupti-dev libcufft-dev cuda-version=12.2"),
    ],
)
def test_all_missing_components_are_named_with_their_packages(world, tf, system, layout, words):
    world.file("etc/os-release", system)
    world.cuda("12.2", without=["cupti", "cufft"], layout=layout)
    said = tf("2.15").run("--accelerator=cuda").said("cuda-components")
    assert "lacks CUPTI and cuFFT" in said
    assert words in said


def test_nvml_h_is_needed_only_from_2_15_and_is_borrowed_within_a_major(world, tf):
    toolkit = world.cuda("12.2", without=["nvml.h"])
    other_major = world.cuda("11.8")
    world.library("cudnn", "8.9.7")
    flag = f"--cuda-path={toolkit}"
    assert tf("2.14", "old").run(flag).problems == set()
    project = tf("2.15")
    assert project.run(flag).ids("error") == {"nvml-header"}
    assert "belongs to CUDA 11" in project.run(flag, f"--nvml-header={other_major}").said("nvml-header")
    header = world.cuda("12.4") / "include/nvml.h"
    assert project.run(flag)["nvml-header"] == str(header)
    assert header.samefile(project.effect().value("CUDA_TOOLKIT_PATH") + "/include/nvml.h")


def test_an_unqueryable_gpu_is_never_a_silent_cpu_build(world, tf):
    world.gpu(error=18)
    project = tf("2.21")
    assert "--accelerator" in project.run().said("gpu-unqueryable")
    assert not project.rc.exists()
    assert project.run("--accelerator=cpu").status == 0


def test_without_nvprune_nccl_is_an_installed_one_or_off(world, tf):
    world.cuda("12.2", without=["nvprune"])
    world.library("cudnn", "8.9.7")
    project = tf("2.17")
    assert project.run("--accelerator=cuda")["nccl"] == "off"
    assert "nvprune" in project.run("--nccl").said("nccl")
    world.library("nccl", "2.18.3")
    assert project.run("--accelerator=cuda")["nccl-version"] == "2.18.3"
    assert "source-fault" in tf("2.15", "other").run("--nccl-version=2").problems


def test_a_build_with_no_driver_gets_the_stub(world, tf):
    world.gcc("6.3.0")
    toolkit = world.cuda("9.0")
    world.library("cudnn", "7.6.5")
    project = tf("1.12")
    project.run("--accelerator=cuda")
    assert (toolkit / "lib64/stubs/libcuda.so").samefile(project.effect().value("LD_LIBRARY_PATH") + "/libcuda.so.1")


def test_the_searching_rule_in_a_downloading_tree(world, tf):
    project = tf("2.19")
    world.file(project.root / "WORKSPACE", 'load("//third_party/gpus:cuda_configure.bzl", "cuda_configure")')
    assert project.run().ids("error") == {"legacy-cuda-rule"}


def test_rules_that_the_wizard_does_not_know_give_a_warning_only(world, tf):
    project = tf("2.23")
    world.file(project.root / "tensorflow/workspace0.bzl", '# "rules_ml_toolchain-ffffff"')
    assert project.run("--cuda-version=12.4")["cuda-version"] == "12.4.0"
    assert project.run("--cuda-version=12.8").problems == {"download-unknown"}
    result = project.run("--cuda-version=12.5.9", "--cuda-capabilities=9.0")
    assert (result.status, result.problems) == (0, {"download-unknown"})


def test_clang_given_as_gcc_is_known_by_its_macros(gpu_world, tf):
    disguised = gpu_world.path("usr/lib/llvm-16/bin/clang").rename(gpu_world.file("opt/bin/gcc"))
    gpu_world.env |= {"TF_CUDA_CLANG": "0", "GCC_HOST_COMPILER_PATH": str(disguised)}
    assert "gcc only, not with clang 16" in tf("2.15").run().said("cuda-compiler")
