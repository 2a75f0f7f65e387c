"""A target: what the rest of the wizard may know about a checkout or a built-in release."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from wizard.bazelrc.evaluate import Effect, Rc

VERSION = r"[0-9]{1,5}(?:\.[0-9]{1,5}){0,3}"  # of CUDA or one of its libraries

# fmt: off
Trait = Literal[
    "python-path",        # its rules read PYTHON_BIN_PATH
    "python-download",    # Bazel downloads the interpreter that it builds for
    "python-script",      # its packaging script sources tools/python_bin_path.sh
    "python-without-path",  # a build step starts python3 with no PATH
    "python-genrules",    # build steps start a program named python
    "wrapper-python2",    # its compiler wrappers start `python`, and import the pipes module
    "patchelf",
    "patchelf-without-path",
    "nvcc-with-clang",    # its nvcc wrapper can drive a clang host
    "c++17",
    "werror",             # its rc turns warnings into errors
    "prefers-clang",      # upstream tests it with clang
    "clang-only",
    "prefers-lld",        # a local clang is given the path of lld
    "compiler-download",  # Bazel downloads clang unless told not to
    "binutils-prefix",    # its GPU toolchains can be told where ld is
    "cuda",
    "cuda-search",        # its rules search the machine, guided by TF_CUDA_ variables
    "cuda-roots",         # ... and take several roots in TF_CUDA_PATHS
    "cuda-download",      # its rules download CUDA, guided by HERMETIC_ and LOCAL_ variables
    "cuda-11.0",          # the newer SDKs that its searching rules can use
    "cuda-11.1",
    "cuda-12",
    "cudnn-9",
    "prefers-nvcc",       # although its host compiler is clang
    "links-driver",       # tools that the build runs need libcuda.so.1
    "named-capabilities",  # takes sm_86 and compute_86
    "capability-90a",
    "capability-100",
    "nvml",
    "nvprune",            # building NCCL from source calls it
    "nccl-1",             # TF_NCCL_VERSION=1 asks for the download
    "broken-system-nccl",
    "no-tegra",           # its downloading rules take a Jetson for an Arm server
    "local-cccl",         # local CUDA needs LOCAL_CCCL_PATH too
    "tensorrt",
    "rocm",
    "rocm-toolkit-path",  # the older name of ROCM_PATH, with the older set of libraries
    "rocm-clang",
    "rocm-root",          # its actions read ROCM_ROOT
    "rocblas-tensile",    # ... and ROCBLAS_TENSILE_LIBPATH
    "mpi-code",
    "xla-switch",
    "ignite",
    "sycl",
    "system-libs",
    "system-folders",
    "protobuf-include",
    "android",
    "ndk-version",
    "ios",
    "cc-library",
    "old-upb",            # vendors C code that newer clangs reject
    "python2-exports",    # the version scripts of its Python extensions name symbols of Python 2
    "grpc-gettid",        # its gRPC defines gettid, which glibc has from 2.30
    "gold-on-power",
    "boringssl-on-s390x",
    "unpinned-bazel",     # it has no .bazelversion
    "import-line",        # its .bazelrc is not tracked, and has to import ours
    "shared-rc",          # our block goes in a file that is the user's own
    "omp-on-power",       # a build step needs OMP_NUM_THREADS=1 on POWER
    "links-wheel",        # what it builds is loaded into the installed framework
]
# fmt: on


class Downloads(NamedTuple):
    """The versions that the hermetic CUDA rules can fetch."""

    cuda: tuple[str, ...] = ()
    cudnn: tuple[str, ...] = ()
    certain: bool = True  # False: the rules are not ones that we know, and these are the newest known lists
    newest_clang: int = 0  # where the rules look the host clang and CUDA up in a table
    off_switch: str = ""  # a flag that a local compiler needs, besides its config


class Need(NamedTuple):
    """Something wrong with a checkout, until a file exists. With no file named, it is simply so."""

    id: str
    path: str
    message: str
    fix: str
    unless: str = ""  # a variable that points the build elsewhere


class Patch(NamedTuple):
    diff: str
    folder: str
    script: str  # applies it


class Target(NamedTuple):
    project: str
    name: str
    version: str
    root: str  # empty for a built-in release
    rc_name: str
    rc: Rc  # its own lines; imports of generated and users' files are still unexpanded
    traits: frozenset[Trait]
    commands: Mapping[str, str]  # by when they apply; the first that does is used
    pythons: tuple[str, ...] = ()
    bazel: str = ""
    bazel_range: tuple[str, ...] = ()
    tested: Mapping[str, str] = {}  # python, compiler, bazel, cuda, cudnn
    downloads: Downloads = Downloads()
    oldest: Mapping[str, str] = {}  # cuda, cudnn, capability
    lines: Mapping[str, tuple[str, ...]] = {}  # rc lines by when they apply; see conditions.py
    command_configs: tuple[str, ...] = ()  # those that its build script passes by itself
    variables: Mapping[str, str] = {}  # by option, what its build script reads; for the accelerator, whether it is CUDA
    configs: Mapping[str, tuple[str, ...]] = {}  # like `lines`; each is used if the rc defines it
    imports: Mapping[str, str] = {}  # likewise: files that are part of `rc`, and that only we import
    wheel: str = ""  # the installed framework that matters to it
    python_packages: tuple[str, ...] = ()  # what its build imports from the machine's Python, with version bounds
    packaging_modules: tuple[str, ...] = ()  # ... and what the step that makes the wheel does
    programs: tuple[str, ...] = ()  # uncommon ones that its build steps call, each with a flag that it must accept
    cuda_libraries: tuple[str, ...] = ()  # those of a toolkit that its rules look for
    rocm_libraries: tuple[str, ...] = ()  # likewise; "hip/amdhip64" is looked for under ROCm's folder hip
    instruction_sets: tuple[str, ...] = ()  # those that its XNNPACK can turn off
    system_libs: tuple[str, ...] = ()
    rocm_clangs: tuple[str, ...] = ()  # the versions of ROCm's clang whose headers its rules declare
    ndk_api: str = ""
    ios_links: Mapping[str, str] = {}
    needs: tuple[Need, ...] = ()
    patches: tuple[Patch, ...] = ()
    faults: tuple[Mapping[str, str], ...] = ()  # known defects of the source; see faults.json

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()

    @property
    def workspace(self) -> str:
        """Where Bazel runs."""
        return f"{self.root}/{self.rc_name}".rpartition("/")[0] if self.root else ""

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    def cuda_config(self, major: object) -> str:
        return f"cuda{major}" if self.rc.defines(f"cuda{major}") else "cuda"

    def cuda_default(self, variable: str, major: object) -> str:
        """What its own rc sets for a CUDA build."""
        return _effect(self.rc, self.cuda_config(major), "cuda_clang").value(variable)

    def own_download(self, name: str, major: object) -> str:
        """The version of "cuda" or "cudnn" that it downloads unless told otherwise."""
        text = self.cuda_default(f"HERMETIC_{name.upper()}_VERSION", major)
        return text if re.fullmatch(VERSION, text) else ""

    def bazel_from(self, major: int) -> bool:
        """Whether its Bazel has the flags that came with a major version."""
        return int((self.bazel or "99").split(".")[0]) >= major


@lru_cache(maxsize=8)
def _effect(rc: Rc, *configs: str) -> Effect:
    return rc.evaluate(configs)
