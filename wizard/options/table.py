"""The options, in the order in which people meet them.

To add one, add an entry here. That gives it a flag, a row, a question, a variable and a preset key.
If one rc line holds it, say which with `rc`, and call `draft.write(YOUR_OPTION)` in a module of `wizard/emit/`.
"""

from typing import TypeVar

from packaging.version import Version

from detectors.android import Ndk, Sdk
from detectors.compilers import Compiler
from detectors.cuda import Toolkit
from detectors.cuda_libraries import Library
from detectors.mpi import Mpi
from detectors.nvml_header import Header
from detectors.python import Python, Series
from detectors.registry import (
    ANDROID_NDKS,
    ANDROID_SDKS,
    BAZELS,
    COMPILERS,
    CUDNN_COPIES,
    MPI_INSTALLS,
    NCCL_COPIES,
    NVML_HEADERS,
    PYTHONS,
    ROCM_INSTALLS,
    TENSORRT_COPIES,
    TOOLKITS,
)
from detectors.wheels import Abi
from wizard.model.alternatives import Accelerator, CudaCompiler, CudaSource, Goal, HipPlatform
from wizard.model.option import AnyOption, Carrier, Condition, Facts, Kind, Located, NeverNone, Option, RcSetting, Stock
from wizard.model.traits import Trait
from wizard.options import kinds

T = TypeVar("T")


def _switch(facts: Facts, default: bool | None = None) -> NeverNone[bool]:
    return NeverNone(kinds.SWITCH, False, facts, default)


def _list(kind: Kind[tuple[T, ...]], facts: Facts, default: tuple[T, ...] | None = None) -> NeverNone[tuple[T, ...]]:
    return NeverNone(kind, (), facts, default)


def _stock(*names: str) -> Stock:
    return Stock(names)


def _toolkit_options() -> tuple[AnyOption, ...]:
    return CUDA_SOURCE, CUDA_PATH, CUDA_VERSION, CUDA_SEARCH_PATHS


# fmt: off
ACCELERATOR: NeverNone[Accelerator] = NeverNone(kinds.one_of(Accelerator, offers_auto=True), Accelerator.CPU, Facts(
    "accelerator", "Accelerator", "Build", "What the build computes on.", "auto: follows the GPU that is seen",
    Stock(("TF_NEED_CUDA", "TF_NEED_ROCM"), by_hand=True), follows=lambda: (GOAL,), survives_stock=False))
COMPILER: Located[Compiler] = Located(kinds.PROGRAM, COMPILERS, Facts(
    "compiler", "Compiler", "Build",
    "The host C++ compiler: a path, a name such as gcc or clang-16, or hermetic for the one that Bazel downloads.",
    "the best fit", Stock(("CLANG_COMPILER_PATH", "CLANG_CUDA_COMPILER_PATH", "GCC_HOST_COMPILER_PATH"), by_hand=True),
    follows=lambda: (ACCELERATOR, CUDA_COMPILER), tested_as="compiler", survives_stock=False))
OPT_FLAGS = _list(kinds.COMPILER_FLAGS, Facts(
    "opt-flags", "Opt flags", "Build", "Compiler flags for all C and C++ code, with or without --config=opt.",
    "-Wno-sign-compare", _stock("CC_OPT_FLAGS")), default=("-Wno-sign-compare",))
GOAL: NeverNone[Goal] = NeverNone(kinds.one_of(Goal), Goal.WHEEL, Facts(
    "goal", "Goal", "Build",
    "What to build: the Python wheel, the C++ library, or the TensorFlow Lite C library.", "wheel",
    needs=Trait.CC_LIBRARY), default=Goal.WHEEL)
CXX11_ABI = Option(kinds.one_of(Abi), Facts(
    "cxx11-abi", "C++11 ABI", "Build", "The value of _GLIBCXX_USE_CXX11_ABI.",
    "that of the installed wheel, if the build is linked with it", follows=lambda: (PYTHON, GOAL), advanced=True))
BINUTILS = Option(kinds.PATH, Facts(
    "binutils", "Binutils", "Build", "The folder of ld and as, for a GPU build with gcc.",
    "those that go with the compiler", _stock("GCC_HOST_COMPILER_PREFIX"),
    RcSetting(Carrier.ACTION_ENV, "GCC_HOST_COMPILER_PREFIX"), needs=Trait.BINUTILS_PREFIX,
    follows=lambda: (COMPILER,), advanced=True, leads_to_code=True))

PYTHON: Located[Python] = Located(kinds.PROGRAM, PYTHONS, Facts(
    "python", "Python", "Python", "The interpreter to build for. It need not be the wizard's own.",
    "the active one, if it fits", _stock("PYTHON_BIN_PATH"), RcSetting(Carrier.ACTION_ENV, "PYTHON_BIN_PATH"),
    follows=lambda: (PYTHON_VERSION,), version_option=lambda: PYTHON_VERSION, tested_as="python"))
PYTHON_VERSION: Option[Series] = Option(kinds.PYTHON_SERIES, Facts(
    "python-version", "Python version", "Python",
    "The version to build for. Where Bazel downloads Python, this alone is enough.", "that of the interpreter",
    Stock(("TF_PYTHON_VERSION", "HERMETIC_PYTHON_VERSION"), ("HERMETIC_PYTHON_VERSION", "TF_PYTHON_VERSION"),
          needs=Trait.PYTHON_DOWNLOAD),
    follows=lambda: (PYTHON,), tested_as="python", survives_stock=False))
PYTHON_LIB = Option(kinds.PATH, Facts(
    "python-lib", "Site-packages", "Python", "The interpreter's site-packages folder.", "that of the interpreter",
    _stock("PYTHON_LIB_PATH"), RcSetting(Carrier.ACTION_ENV, "PYTHON_LIB_PATH"), needs=Trait.PYTHON_PATH,
    follows=lambda: (PYTHON,), advanced=True))
PYTHON_PATH = _list(kinds.SEARCH_PATH, Facts(
    "python-path", "PYTHONPATH", "Python", "PYTHONPATH for the tools that the build runs.",
    "the shell's, if site-packages is on it", rc=RcSetting(Carrier.TOOL_ENV, "PYTHONPATH"), needs=Trait.PYTHON_PATH,
    follows=lambda: (PYTHON_LIB,), advanced=True, leads_to_code=True, survives_stock=False))

_CUDA = (ACCELERATOR.being(Accelerator.CUDA),)
CUDA_SOURCE: Option[CudaSource] = Option(kinds.one_of(CudaSource, offers_auto=True), Facts(
    "cuda-source", "CUDA source", "CUDA",
    "Whether CUDA is a toolkit on this machine, or hermetic: downloaded by Bazel.",
    "auto: hermetic where the release can", needs=Trait.CUDA, when=_CUDA, follows=lambda: (CUDA_PATH, NVML_HEADER),
    survives_stock=False))
_LOCAL_CUDA = (*_CUDA, CUDA_SOURCE.being(CudaSource.LOCAL))
CUDA_PATH: Located[Toolkit] = Located(kinds.PATH, TOOLKITS, Facts(
    "cuda-path", "CUDA toolkit", "CUDA", "The toolkit to build with. Choosing one implies a local source.",
    "the best fit", Stock(("CUDA_TOOLKIT_PATH",), ("LOCAL_CUDA_PATH",)), needs=Trait.CUDA, when=_LOCAL_CUDA,
    follows=_toolkit_options, version_option=lambda: CUDA_VERSION, tested_as="cuda"))
CUDA_VERSION: Option[Version] = Option(kinds.VERSION, Facts(
    "cuda-version", "CUDA version", "CUDA", "The CUDA version, or its start, such as 12.",
    "the release's own, raised if the GPU needs it", Stock(("TF_CUDA_VERSION",), ("HERMETIC_CUDA_VERSION",)),
    needs=Trait.CUDA, when=_CUDA, follows=_toolkit_options, tested_as="cuda"))
CUDA_CAPABILITIES = _list(kinds.CAPABILITIES, Facts(
    "cuda-capabilities", "GPU targets", "CUDA",
    "Compute capabilities, as 8.6, 86, sm_86 or compute_86. Each one adds to the compile time.",
    "the GPUs seen, else the release's list",
    Stock(("TF_CUDA_COMPUTE_CAPABILITIES",), ("HERMETIC_CUDA_COMPUTE_CAPABILITIES", "TF_CUDA_COMPUTE_CAPABILITIES")),
    needs=Trait.CUDA, when=_CUDA))
CUDA_COMPILER: Option[CudaCompiler] = Option(kinds.one_of(CudaCompiler), Facts(
    "cuda-compiler", "CUDA compiler", "CUDA", "What compiles GPU code.", "the release's own, if it fits",
    Stock(("TF_CUDA_CLANG",), by_hand=True), needs=Trait.CUDA, when=_CUDA, follows=lambda: (COMPILER,),
    survives_stock=False))
NVML_HEADER: Located[Header] = Located(kinds.PATH, NVML_HEADERS, Facts(
    "nvml-header", "nvml.h", "CUDA", "The NVML header, which is packaged apart from the rest of CUDA.",
    "the toolkit's, else a copy of the same CUDA major", needs=Trait.NVML, when=_LOCAL_CUDA,
    follows=_toolkit_options, survives_stock=False))
CUDNN_PATH: Located[Library] = Located(kinds.PATH, CUDNN_COPIES, Facts(
    "cudnn-path", "cuDNN", "CUDA", "Where cuDNN is installed.", "the best fit",
    Stock(("CUDNN_INSTALL_PATH",), ("LOCAL_CUDNN_PATH",)), needs=Trait.CUDA, when=_CUDA,
    follows=lambda: (*_toolkit_options(), CUDNN_VERSION), version_option=lambda: CUDNN_VERSION, tested_as="cudnn"))
CUDNN_VERSION: Option[Version] = Option(kinds.VERSION, Facts(
    "cudnn-version", "cuDNN version", "CUDA", "The cuDNN version, or its start.", "the best fit",
    Stock(("TF_CUDNN_VERSION",), ("HERMETIC_CUDNN_VERSION",)), needs=Trait.CUDA, when=_CUDA,
    follows=lambda: (*_toolkit_options(), CUDNN_PATH), tested_as="cudnn"))
NCCL: NeverNone[bool] = _switch(Facts(
    "nccl", "NCCL", "CUDA", "Collective operations between GPUs.", "on, if it can be built or found",
    needs=Trait.CUDA, when=_CUDA, follows=lambda: (*_toolkit_options(), NCCL_PATH, NCCL_VERSION)), default=True)
NCCL_PATH: Located[Library] = Located(kinds.PATH, NCCL_COPIES, Facts(
    "nccl-path", "NCCL path", "CUDA", "An installed NCCL to use.", "none: Bazel downloads it",
    Stock(("NCCL_INSTALL_PATH",), ("LOCAL_NCCL_PATH",)), needs=Trait.CUDA, when=(*_CUDA, NCCL.being(True)),
    follows=lambda: (NCCL, NCCL_VERSION), advanced=True))
NCCL_VERSION: Option[Version] = Option(kinds.VERSION, Facts(
    "nccl-version", "NCCL version", "CUDA", "Asks for an installed NCCL of this version.", "that of the NCCL path",
    _stock("TF_NCCL_VERSION"), needs=Trait.CUDA_SEARCH, when=(*_CUDA, NCCL.being(True)),
    follows=lambda: (NCCL, NCCL_PATH), advanced=True))
TENSORRT: NeverNone[bool] = _switch(Facts(
    "tensorrt", "TensorRT", "CUDA", "TensorRT support.", "off", _stock("TF_NEED_TENSORRT"), needs=Trait.TENSORRT,
    when=_CUDA, follows=lambda: (TENSORRT_PATH,)), default=False)
TENSORRT_PATH: Located[Library] = Located(kinds.PATH, TENSORRT_COPIES, Facts(
    "tensorrt-path", "TensorRT path", "CUDA", "Where TensorRT is installed. Choosing one turns it on.",
    "the best fit", _stock("TENSORRT_INSTALL_PATH"), needs=Trait.TENSORRT, when=(*_CUDA, TENSORRT.being(True)),
    follows=lambda: (TENSORRT_VERSION,)))
TENSORRT_VERSION: Option[Version] = Option(kinds.VERSION, Facts(
    "tensorrt-version", "TensorRT version", "CUDA", "The TensorRT version, or its start.",
    "that of the TensorRT path", _stock("TF_TENSORRT_VERSION"), needs=Trait.TENSORRT,
    when=(*_CUDA, TENSORRT.being(True)), follows=lambda: (TENSORRT_PATH,), advanced=True))
CUBLAS_VERSION = Option(kinds.VERSION, Facts(
    "cublas-version", "cuBLAS version", "CUDA", "The cuBLAS version that the rules insist on.", "any",
    _stock("TF_CUBLAS_VERSION"), needs=Trait.CUDA_SEARCH, when=_CUDA, advanced=True))
CUDA_SEARCH_PATHS: NeverNone[tuple[str, ...]] = _list(kinds.PREFIXES, Facts(
    "cuda-search-paths", "Search paths", "CUDA",
    "Prefixes, separated by commas, that together hold the toolkit, cuDNN, NCCL and TensorRT.", "the toolkit",
    Stock(("TF_CUDA_PATHS",), needs=Trait.CUDA_ROOTS), needs=Trait.CUDA, when=_LOCAL_CUDA, advanced=True,
    leads_to_code=True))

_ROCM = (ACCELERATOR.being(Accelerator.ROCM),)
ROCM_PATH = Located(kinds.PATH, ROCM_INSTALLS, Facts(
    "rocm-path", "ROCm", "ROCm", "Where ROCm is installed.", "the best fit", _stock("ROCM_PATH", "ROCM_TOOLKIT_PATH"),
    needs=Trait.ROCM, when=_ROCM))
ROCM_TARGETS = _list(kinds.AMD_TARGETS, Facts(
    "rocm-targets", "AMD GPU targets", "ROCm", "Targets such as gfx90a, separated by commas.",
    "the GPUs seen, else the release's list", _stock("TF_ROCM_AMDGPU_TARGETS"),
    RcSetting(Carrier.ACTION_ENV, "TF_ROCM_AMDGPU_TARGETS"), needs=Trait.ROCM, when=_ROCM, survives_stock=True))
HIP_PLATFORM = Option(kinds.one_of(HipPlatform), Facts(
    "hip-platform", "HIP platform", "ROCm", "What hipcc compiles for.", "amd", _stock("HIP_PLATFORM"),
    RcSetting(Carrier.ACTION_ENV, "HIP_PLATFORM"), needs=Trait.ROCM, when=_ROCM, advanced=True))

MPI: NeverNone[bool] = _switch(Facts(
    "mpi", "MPI", "MPI", "Part of TensorFlow up to 2.0. Later it serves what you build next, such as Horovod.", "off",
    Stock(("TF_NEED_MPI",), needs=Trait.MPI_CODE), follows=lambda: (MPI_HOME,)), default=False)
MPI_HOME: Located[Mpi] = Located(kinds.PATH, MPI_INSTALLS, Facts(
    "mpi-home", "MPI home", "MPI", "Where MPI is installed. Choosing one turns it on.", "that of mpicc on PATH",
    _stock("MPI_HOME"), RcSetting(Carrier.ACTION_ENV, "MPI_HOME"), when=(MPI.being(True),), survives_stock=True))

BAZEL = Located(kinds.PROGRAM, BAZELS, Facts(
    "bazel", "Bazel", "Bazel", "Bazel or Bazelisk.", "the best fit on PATH", tested_as="bazel",
    changes_result=False))
JOBS = NeverNone(kinds.NUMBER, 1, Facts(
    "jobs", "Jobs", "Bazel", "How many actions run at once.", "one a core, as far as memory allows",
    rc=RcSetting(Carrier.FLAG, "jobs"), changes_result=False))
OUTPUT_ROOT = Option(kinds.PATH, Facts(
    "output-root", "Output root", "Bazel", "Where Bazel builds: its --output_user_root.", "Bazel's own",
    rc=RcSetting(Carrier.STARTUP_FLAG, "output_user_root"), advanced=True))
DOWNLOADS = Option(kinds.PATH, Facts(
    "downloads", "Downloads", "Bazel", "The folder in which Bazel keeps the archives that it has downloaded.",
    "one inside the output root", rc=RcSetting(Carrier.FLAG, "repository_cache"), advanced=True))
CACHE = Option(kinds.FOLDER_OR_ADDRESS, Facts(
    "cache", "Cache", "Bazel", "A folder or an address through which builds and machines share results.", "none",
    advanced=True))
BAZEL_FLAGS = _list(kinds.BAZEL_FLAG_LIST, Facts(
    "bazel-flag", "Bazel flags", "Bazel", "Further flags for every build.", "none", advanced=True))
LIBRARY_PATH = _list(kinds.SEARCH_PATH, Facts(
    "library-path", "Library path", "Bazel", "Further LD_LIBRARY_PATH entries for the tools that the build runs.",
    "none", rc=RcSetting(Carrier.TOOL_ENV, "LD_LIBRARY_PATH"), advanced=True, leads_to_code=True,
    survives_stock=False))
ACTION_PATH = _list(kinds.SEARCH_PATH, Facts(
    "action-path", "Tool path", "Bazel", "PATH entries for the tools that the build runs, ahead of the system's.",
    "the folders of needed tools outside /usr/bin", follows=lambda: (COMPILER,), advanced=True, leads_to_code=True))
IGNORE = _list(kinds.IDS, Facts(
    "ignore", "Ignored findings", "Bazel", "Findings to hide and workarounds to turn off, by id.", "none",
    advanced=True))

XLA = _switch(Facts(
    "xla", "XLA", "Features", "The XLA just-in-time compiler.", "on", _stock("TF_ENABLE_XLA"), needs=Trait.XLA_SWITCH,
    advanced=True), default=True)
IGNITE = _switch(Facts(
    "ignite", "Ignite", "Features", "Apache Ignite support.", "on", _stock("TF_NEED_IGNITE"), needs=Trait.IGNITE,
    advanced=True), default=True)
SYCL = _switch(Facts(
    "sycl", "SYCL", "Features", "OpenCL through triSYCL.", "off", _stock("TF_NEED_OPENCL_SYCL"), needs=Trait.SYCL,
    advanced=True), default=False)
TRISYCL_INCLUDE = Option(kinds.PATH, Facts(
    "trisycl-include", "triSYCL headers", "Features", "The include folder of triSYCL.", "/usr/local/triSYCL/include",
    _stock("TRISYCL_INCLUDE_DIR"), RcSetting(Carrier.ACTION_ENV, "TRISYCL_INCLUDE_DIR"), needs=Trait.SYCL,
    when=(SYCL.being(True),), advanced=True), default="/usr/local/triSYCL/include")
SYSTEM_LIBS = _list(kinds.LIBRARY_NAMES, Facts(
    "system-libs", "System libraries", "Features", "Dependencies to take from the system instead of building them.",
    "none", _stock("TF_SYSTEM_LIBS"), RcSetting(Carrier.ACTION_ENV, "TF_SYSTEM_LIBS"), needs=Trait.SYSTEM_LIBS,
    advanced=True))
_SYSTEM_LIBS = (Condition(SYSTEM_LIBS),)
SYSTEM_PREFIX = Option(kinds.PATH, Facts(
    "system-prefix", "Their prefix", "Features", "The prefix of the system libraries.", "the release's own",
    _stock("PREFIX"), RcSetting(Carrier.DEFINE, "PREFIX"), needs=Trait.SYSTEM_LIBS, when=_SYSTEM_LIBS, advanced=True))
SYSTEM_LIBDIR = Option(kinds.PATH, Facts(
    "system-libdir", "Their lib folder", "Features", "Their library folder.", "the release's own", _stock("LIBDIR"),
    RcSetting(Carrier.DEFINE, "LIBDIR"), needs=Trait.SYSTEM_FOLDERS, when=_SYSTEM_LIBS, advanced=True))
SYSTEM_INCLUDEDIR = Option(kinds.PATH, Facts(
    "system-includedir", "Their headers", "Features", "Their include folder.", "the release's own",
    _stock("INCLUDEDIR"), RcSetting(Carrier.DEFINE, "INCLUDEDIR"), needs=Trait.SYSTEM_FOLDERS, when=_SYSTEM_LIBS,
    advanced=True))
PROTOBUF_INCLUDE = Option(kinds.PATH, Facts(
    "protobuf-include", "Protobuf headers", "Features", "The include folder of the system's protobuf.",
    "the release's own", _stock("PROTOBUF_INCLUDE_PATH"), RcSetting(Carrier.DEFINE, "PROTOBUF_INCLUDE_PATH"),
    needs=Trait.PROTOBUF_INCLUDE, when=_SYSTEM_LIBS, advanced=True))

ANDROID: NeverNone[bool] = _switch(Facts(
    "android", "Android", "Mobile", "Sets the workspace up for Android builds.", "off",
    _stock("TF_SET_ANDROID_WORKSPACE"), needs=Trait.ANDROID, follows=lambda: (ANDROID_SDK, ANDROID_NDK),
    advanced=True), default=False)
_ANDROID = (ANDROID.being(True),)
ANDROID_NDK: Located[Ndk] = Located(kinds.PATH, ANDROID_NDKS, Facts(
    "android-ndk", "Android NDK", "Mobile", "Where the NDK is installed.", "the one in the SDK",
    _stock("ANDROID_NDK_HOME"), RcSetting(Carrier.ACTION_ENV, "ANDROID_NDK_HOME"), needs=Trait.ANDROID, when=_ANDROID,
    advanced=True))
ANDROID_NDK_API = Option(kinds.NUMBER, Facts(
    "android-ndk-api", "NDK API level", "Mobile", "The oldest Android that the code runs on.", "the release's own",
    _stock("ANDROID_NDK_API_LEVEL"), RcSetting(Carrier.ACTION_ENV, "ANDROID_NDK_API_LEVEL"), needs=Trait.ANDROID,
    when=_ANDROID, follows=lambda: (ANDROID_NDK,), advanced=True))
ANDROID_SDK: Located[Sdk] = Located(kinds.PATH, ANDROID_SDKS, Facts(
    "android-sdk", "Android SDK", "Mobile", "Where the SDK is installed.", "~/Android/Sdk",
    _stock("ANDROID_SDK_HOME"), RcSetting(Carrier.ACTION_ENV, "ANDROID_SDK_HOME"), needs=Trait.ANDROID, when=_ANDROID,
    advanced=True))
ANDROID_API = Option(kinds.NUMBER, Facts(
    "android-api", "SDK API level", "Mobile", "The SDK platform.", "the newest installed",
    _stock("ANDROID_API_LEVEL", "ANDROID_SDK_API_LEVEL"), RcSetting(Carrier.ACTION_ENV, "ANDROID_SDK_API_LEVEL"),
    needs=Trait.ANDROID, when=_ANDROID, follows=lambda: (ANDROID_SDK,), advanced=True))
ANDROID_BUILD_TOOLS = Option(kinds.TEXT, Facts(
    "android-build-tools", "Build tools", "Mobile", "The version of the SDK's build tools.", "the newest installed",
    _stock("ANDROID_BUILD_TOOLS_VERSION"), RcSetting(Carrier.ACTION_ENV, "ANDROID_BUILD_TOOLS_VERSION"),
    needs=Trait.ANDROID, when=_ANDROID, follows=lambda: (ANDROID_SDK,), advanced=True))
IOS = _switch(Facts(
    "ios", "iOS", "Mobile", "Links the iOS build files into place, on macOS.", "off", _stock("TF_CONFIGURE_IOS"),
    needs=Trait.IOS, advanced=True), default=False)
# fmt: on

OPTIONS: tuple[AnyOption, ...] = tuple(entry for entry in globals().values() if isinstance(entry, AnyOption))
BY_NAME = {option.name: option for option in OPTIONS}
