"""Skeleton checkouts: only the files and words by which the wizard tells releases apart."""

from pathlib import Path

IMPORTS = "try-import %workspace%/.tf_configure.bazelrc\ntry-import %workspace%/.bazelrc.user\n"
CUDA_TOP = "--crosstool_top=@local_config_cuda//crosstool:toolchain"
COMPILER = "--@local_config_cuda//:cuda_compiler"
HERMETIC_CUDA = "--repo_env=HERMETIC_CUDA_VERSION={} --repo_env=HERMETIC_CUDNN_VERSION={}"
OTHER_GPUS = "sm_60,sm_70,sm_80,sm_89,compute_90"


def since(version, **words):
    """Each key is `v1_14` for "from 1.14 on", or `v1_14_to_2_3` for a span."""
    now = tuple(map(int, version.split(".")[:2]))
    spans = {key: [tuple(map(int, end.split("_"))) for end in key[1:].split("_to_")] for key in words}
    return [text for key, text in words.items() if spans[key][0] <= now <= (spans[key][1:] or [now])[0]]


def make(root, files):
    for name, text in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Path(root)


def tensorflow(root, version):
    def text(**words):
        return "\n".join(since(version, **words)) + "\n"

    major, minor = version.split(".")[:2]
    files = {
        "configure.py": text(
            v1_12="# TF_NEED_ROCM TF_ENABLE_XLA TF_SYSTEM_LIBS ANDROID_NDK_HOME",
            v1_12_to_1_12="# TF_NEED_IGNITE _DEFAULT_NCCL_VERSION 'import %s' check_bazel_version('0.15.0')",
            v1_12_to_1_15="# tf_api_version",
            v1_12_to_2_0="# OMP_NUM_THREADS",
            v1_12_to_2_3="# TF_NEED_OPENCL_SYCL",
            v1_12_to_2_4="# with_default_optimizations",
            v1_12_to_2_20="# 'LIBDIR'",
            v1_14="# TF_CONFIGURE_IOS test_size_filters var_default='21'\nAPPLE_BAZEL_FILES = ['lite/BUILD']\n"
            "IOS_FILES = ['lite/a.podspec']",
            v1_14_to_2_13="# flaky_test_attempts",
            v1_15="# host_force_python",
            v1_15_to_2_0="_TF_MIN_BAZEL_VERSION = '0.24.1'\n_TF_MAX_BAZEL_VERSION = '0.26.1'",
            v2_2="# test:v1",
            v2_3_to_2_4="# ROCM_ROOT",
            v2_4="# PROTOBUF_INCLUDE_PATH",
            v2_6_to_2_11="# ROCBLAS_TENSILE_LIBPATH",
            v2_12="# -fuse-ld=gold",
            v2_13="# oss_excluded",
            v2_14="# TF_NEED_CLANG is_s390x",
            v2_15="# meta/platforms.json",
        ),
        "tensorflow/tensorflow.bzl": text(v1_12_to_2_15="# init_%s"),
        "tensorflow/core/public/version.h": f"#define TF_MAJOR_VERSION {major}\n"
        f"#define TF_MINOR_VERSION {minor}\n#define TF_PATCH_VERSION 0\n",
        "tensorflow/workspace.bzl": text(v1_12_to_2_1='# name = "grpc", 4566c2a'),
        "tensorflow/workspace2.bzl": text(
            v2_11="# upb-9effcbc",
            v2_14_to_2_15="# XNNPACK-bbbaa73",
            v2_16_to_2_16="# XNNPACK-dcbfffb",
            v2_17_to_2_19="# XNNPACK-50037f8",
        ),
        "tensorflow/tools/pip_package/setup.py": text(v1_12_to_2_10="'keras_preprocessing >= 1.0.5',"),
        "tensorflow/tools/pip_package/build_pip_package.sh": text(v2_13="# patchelf"),
        "tensorflow/tools/pip_package/BUILD": text(v2_17='# name = "wheel"'),
        "third_party/systemlibs/syslibs_configure.bzl": '#\nVALID_LIBS = [\n    "boringssl",\n'
        '    "com_google_protobuf",\n    "curl",\n    "zlib",\n]\n',
        "third_party/gpus/cuda_configure.bzl": text(
            v2_3='# "compute_" cudnn_version.h',
            v2_4="# cudart_version",
            v2_5="# nvprune",
            v2_12="# cupti_version",
            v2_15="# nvml",
            v2_16="# TF_NVCC_CLANG cudnn_graph 90a",
        ),
        "third_party/gpus/rocm_configure.bzl": text(
            v1_12="# TF_NEED_ROCM",
            v1_12_to_2_3="# hip_hcc",
            v1_14="# GCC_HOST_COMPILER_PREFIX",
            v2_4="# llvm/lib/clang/17.0.0/include",
            v2_19="# TF_ROCM_CLANG",
        ),
        "third_party/gpus/crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl": text(
            v1_12_to_2_15="import pipes"
        ),
        "third_party/nccl/system.BUILD.tpl": text(v2_15_to_2_15='# "@org_tensorflow//tensorflow/platform/"'),
        "tools/bazel.rc" if version == "1.12" else ".bazelrc": _tensorflow_rc(text),
    }
    redist = "CUDA_REDIST_JSON_DICT = {{\n{}}}\nCUDNN_REDIST_JSON_DICT = {{\n{}}}\n".format(
        *(
            "".join(f'    "{one}": [],\n' for one in listed.split())
            for listed in ("11.8 12.2.0 12.4.1 12.5.1 12.6.1 12.8.0", "8.9.7.29 9.1.1 9.2.1 9.3.0 9.7.0")
        )
    )
    for extra in since(
        version,
        v1_12_to_2_0={"third_party/mpi/mpi.bzl": "def mpi_hdr():\n    MPI_LIB_IS_OPENMPI = True\n"},
        v1_14={"third_party/gpus/find_cuda_config.py": "", "lite/BUILD.apple": "", "lite/a.podspec": ""},
        v2_1={".bazelversion": "3.1.0\n"},
        v2_10={".bazelversion": "5.3.0\n"},
        v2_14={".bazelversion": "6.1.0\n# a comment\n", **{f"requirements_lock_3_{n}.txt": "" for n in (9, 10, 11)}},
        v2_15_to_2_17={"tensorflow/python/tools/api/generator2/generate_api.bzl": "# a rule"},
        v2_16={".bazelversion": "6.5.0\n", "requirements_lock_3_12.txt": ""},
        v2_17_to_2_17={"tensorflow/tools/pip_package/utils/tf_wheel.bzl": "# a rule"},
        v2_18={"third_party/gpus/cuda/hermetic/cuda_redist_versions.bzl": redist},
        v2_18_to_2_18={"third_party/gpus/cuda/hermetic/cuda_configure.bzl": "# len(capability) == len(prefix) + 2"},
        v2_21={
            ".bazelversion": "7.4.1\n",
            "requirements_lock_3_13.txt": "",
            "tensorflow/core/public/version.h": "",
            "tensorflow/tf_version.bzl": f'TF_VERSION = "{version}.0"\n',
            "tensorflow/workspace0.bzl": '# "rules_ml_toolchain-09961bd590a5"',
        },
    ):
        files |= extra
    return make(root, files)


def _tensorflow_rc(text):
    return text(
        v1_12_to_1_13=f"build:cuda {CUDA_TOP} --define=using_cuda_nvcc=true\nbuild:cuda_clang {CUDA_TOP}",
        v1_14_to_2_4=f"build:using_cuda --action_env TF_NEED_CUDA=1 {CUDA_TOP}\n"
        "build:cuda --config=using_cuda --define=using_cuda_nvcc=true\n"
        "build:cuda_clang --config=using_cuda\nbuild:xla --define=with_xla_support=true",
        v2_5=f"build:cuda --repo_env TF_NEED_CUDA=1 {CUDA_TOP}\nbuild:cuda_clang --config=cuda {COMPILER}=clang",
        v1_12="build:rocm --define=using_rocm=true\nbuild:monolithic --define=framework_shared_object=false",
        v1_12_to_2_3="build:sycl --define=using_sycl=true",
        v1_13="build:nonccl --define=no_nccl_support=true",
        v1_15_to_2_4="build:tensorrt --action_env TF_NEED_TENSORRT=1",
        v2_5_to_2_17="build:tensorrt --repo_env TF_NEED_TENSORRT=1",
        v2_6="build:dbg -c dbg --per_file_copt=+.*,-tensorflow.*@-g0",
        v2_10="build --cxxopt=-std=c++17",
        v2_11="build --copt=-Werror=unused-result",
        v2_15_to_2_17=f"build:cuda_clang --config=tensorrt --repo_env=TF_CUDA_COMPUTE_CAPABILITIES={OTHER_GPUS}",
        v2_16_to_2_18="build:nvcc_clang --config=cuda --action_env=TF_NVCC_CLANG=1",
        v2_18=f"build:cuda {HERMETIC_CUDA.format('12.5.1', '9.3.0')}\nbuild:cuda_wheel --define=libs=false\n"
        f"build:cuda_clang --copt=-Qunused-arguments --linkopt=-fuse-ld=lld\n"
        f"build:cuda_clang --repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES={OTHER_GPUS}",
        v2_19=f"build:cuda_nvcc --config=cuda --action_env=TF_NVCC_CLANG=1 {COMPILER}=nvcc",
        v2_21="build --repo_env USE_HERMETIC_CC_TOOLCHAIN=1\n"
        "build:clang_local --repo_env USE_HERMETIC_CC_TOOLCHAIN=0\nbuild:rocm --config=clang_local",
    ) + text(v1_13=IMPORTS)


_LOCAL_CLANG = (
    "common --repo_env USE_HERMETIC_CC_TOOLCHAIN=1\ncommon:clang_local --repo_env USE_HERMETIC_CC_TOOLCHAIN=0\n"
)
_RULES = '# "rules_ml_toolchain-b11745590f51" CCCL_\n'


def xla(root):
    shared = (
        f"common:cuda --repo_env TF_NEED_CUDA=1 {HERMETIC_CUDA.format('12.9.1', '9.8.0')}\n"
        f"common:cuda_clang --config=cuda {COMPILER}=clang --repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES={OTHER_GPUS}\n"
        f"common:cuda_nvcc --config=cuda {COMPILER}=nvcc --action_env=TF_NVCC_CLANG=1\n"
        f"common:cuda_nvcc_clang_local --config=cuda_nvcc --config=clang_local {CUDA_TOP}\n"
        "common:rocm_base --repo_env=TF_ROCM_AMDGPU_TARGETS=gfx908,gfx942\n"
        "common:rocm_clang_local --config=rocm_base --config=clang_local\ncommon:nonccl --define=no_nccl_support=true\n"
    )
    own = "import %workspace%/tensorflow.bazelrc\ntry-import %workspace%/xla_configure.bazelrc\n"
    return make(
        root,
        {
            "WORKSPACE": _RULES,
            "build_tools/configure/configure.py": "# oneapi-only",
            "third_party/gpus/rocm_configure.bzl": "# TF_NEED_ROCM",
            ".bazelrc": _LOCAL_CLANG + own,
            "tensorflow.bazelrc": shared + IMPORTS,
            ".bazelversion": "8.7.0",
            "requirements_lock_3_11.txt": "",
        },
    )


def jax(root):
    rc = (
        f"common:cuda12 --repo_env TF_NEED_CUDA=1 {HERMETIC_CUDA.format('12.9.1', '9.8.0')}\n"
        "common:cuda12 --repo_env HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_50,sm_90,compute_120\n"
        f"common:cuda13 --repo_env TF_NEED_CUDA=1 {HERMETIC_CUDA.format('13.0.0', '9.12.0')}\n"
        "common:cuda --config=cuda12\n"
        f"common:build_cuda_with_clang {COMPILER}=clang\ncommon:build_cuda_with_nvcc {COMPILER}=nvcc\n"
        f"common:cuda_clang_local --config=clang_local {CUDA_TOP}\n"
        "common:cuda_libraries_from_stubs --define=libs=false\n"
        "common:avx_posix --copt=-mavx\ntry-import %workspace%/.jax_configure.bazelrc\n"
        "try-import %workspace%/.bazelrc.user\n"
    )
    return make(
        root,
        {
            "WORKSPACE": _RULES,
            "build/build.py": "",
            "build/requirements_lock_3_11.txt": "",
            "build/requirements_lock_3_13_ft.txt": "",
            "build/rocm/rocm.bazelrc": "common:rocm --repo_env=TF_ROCM_AMDGPU_TARGETS=gfx908\n"
            "common:rocm_clang_local --config=rocm --config=clang_local\n",
            "jax/version.py": '_version = "0.11.0"\n',
            "jaxlib/tools/BUILD.bazel": "# jaxlib_wheel jax_cuda12_plugin_wheel",
            ".bazelrc": _LOCAL_CLANG + rc,
            ".bazelversion": "7.7.0",
        },
    )


def torch_xla(root, version):
    files = {"setup.py": f"# getenv('TORCH_XLA_VERSION', '{version}') BAZEL_JOBS", "torch_xla/__init__.py": ""}
    if version == "1.13":
        diff = "--- a/profiler.txt\n+++ b/profiler.txt\n@@ -1,2 +1,2 @@\n first\n-hidden\n+exported\n"
        return make(root, files | {"tf_patches/export.diff": diff, "scripts/apply_patches.sh": "exit 1"})
    files["setup.py"] += " CXX_ABI" + " XLA_CUDA" * (version < "2.9")
    rc = f"build --action_env=CC=gcc\nbuild:cuda --repo_env TF_NEED_CUDA=1 {CUDA_TOP}\n"
    rc += "try-import %workspace%/.bazelrc.user\n"
    return make(root, files | {".bazelrc": rc, ".bazelversion": "7.4.1", "requirements_lock_3_11.txt": ""})
