"""Traits: the ways in which one checkout differs from another.

Code outside `wizard/targets/` asks for a trait, and never for a project's name or version.
The values are the names that `releases.toml` uses.
"""

from enum import Enum


class Trait(Enum):
    PYTHON_PATH = "python-path"  # its rules read PYTHON_BIN_PATH
    PYTHON_DOWNLOAD = "python-download"  # Bazel downloads the interpreter that it builds for
    PYTHON_SCRIPT = "python-script"  # its packaging script sources tools/python_bin_path.sh
    PYTHON_WITHOUT_PATH = "python-without-path"  # a build step starts python3 with no PATH
    PYTHON_GENRULES = "python-genrules"  # build steps start a program named python
    WRAPPER_PYTHON2 = "wrapper-python2"  # its compiler wrappers start `python`, and import the pipes module
    PATCHELF = "patchelf"
    PATCHELF_WITHOUT_PATH = "patchelf-without-path"
    NVCC_WITH_CLANG = "nvcc-with-clang"  # its nvcc wrapper can drive a clang host
    CXX17 = "c++17"
    WERROR = "werror"  # its rc turns warnings into errors
    PREFERS_CLANG = "prefers-clang"  # upstream tests it with clang
    CLANG_ONLY = "clang-only"
    PREFERS_LLD = "prefers-lld"  # a local clang is given the path of lld
    COMPILER_DOWNLOAD = "compiler-download"  # Bazel downloads clang unless told not to
    BINUTILS_PREFIX = "binutils-prefix"  # its GPU toolchains can be told where ld is
    CUDA = "cuda"
    CUDA_SEARCH = "cuda-search"  # its rules search the machine, guided by TF_CUDA_ variables
    CUDA_ROOTS = "cuda-roots"  # ... and take several roots in TF_CUDA_PATHS
    CUDA_DOWNLOAD = "cuda-download"  # its rules download CUDA, guided by HERMETIC_ and LOCAL_ variables
    CUDA_11_0 = "cuda-11.0"  # the newer SDKs that its searching rules can use
    CUDA_11_1 = "cuda-11.1"
    CUDA_12 = "cuda-12"
    CUDNN_9 = "cudnn-9"
    PREFERS_NVCC = "prefers-nvcc"  # although its host compiler is clang
    LINKS_DRIVER = "links-driver"  # tools that the build runs need libcuda.so.1
    NAMED_CAPABILITIES = "named-capabilities"  # takes sm_86 and compute_86
    CAPABILITY_90A = "capability-90a"
    CAPABILITY_100 = "capability-100"
    NVML = "nvml"
    NVPRUNE = "nvprune"  # building NCCL from source calls it
    NCCL_1 = "nccl-1"  # TF_NCCL_VERSION=1 asks for the download
    BROKEN_SYSTEM_NCCL = "broken-system-nccl"
    NO_TEGRA = "no-tegra"  # its downloading rules take a Jetson for an Arm server
    LOCAL_CCCL = "local-cccl"  # local CUDA needs LOCAL_CCCL_PATH too
    TENSORRT = "tensorrt"
    ROCM = "rocm"
    ROCM_TOOLKIT_PATH = "rocm-toolkit-path"  # the older name of ROCM_PATH, with the older set of libraries
    ROCM_CLANG = "rocm-clang"
    ROCM_ROOT = "rocm-root"  # its actions read ROCM_ROOT
    ROCBLAS_TENSILE = "rocblas-tensile"  # ... and ROCBLAS_TENSILE_LIBPATH
    MPI_CODE = "mpi-code"
    XLA_SWITCH = "xla-switch"
    IGNITE = "ignite"
    SYCL = "sycl"
    SYSTEM_LIBS = "system-libs"
    SYSTEM_FOLDERS = "system-folders"
    PROTOBUF_INCLUDE = "protobuf-include"
    ANDROID = "android"
    NDK_VERSION = "ndk-version"
    IOS = "ios"
    CC_LIBRARY = "cc-library"
    OLD_UPB = "old-upb"  # vendors C code that newer clangs reject
    PYTHON2_EXPORTS = "python2-exports"  # the version scripts of its Python extensions name symbols of Python 2
    GRPC_GETTID = "grpc-gettid"  # its gRPC defines gettid, which glibc has from 2.30
    GOLD_ON_POWER = "gold-on-power"
    BORINGSSL_ON_S390X = "boringssl-on-s390x"
    UNPINNED_BAZEL = "unpinned-bazel"  # it has no .bazelversion
    IMPORT_LINE = "import-line"  # its .bazelrc is not tracked, and has to import ours
    SHARED_RC = "shared-rc"  # our block goes in a file that is the user's own
    OMP_ON_POWER = "omp-on-power"  # a build step needs OMP_NUM_THREADS=1 on POWER
    LINKS_WHEEL = "links-wheel"  # what it builds is loaded into the installed framework
    RUNS_BAZEL_ITSELF = "runs-bazel-itself"  # its build script starts Bazel, so we cannot add --bazelrc
    DEFAULT_OPTIMIZATIONS = "default-optimizations"  # from here on: lines that its stock configure writes
    API_V2 = "api-v2"
    HOST_PYTHON2 = "host-python2"
    TEST_LINES = "test-lines"
    FLAKY_TESTS = "flaky-tests"
    TEST_CONFIGS = "test-configs"
    EXCLUDED_TAGS = "excluded-tags"
    WHEEL_TARGET = "wheel-target"  # Bazel makes the wheel itself
