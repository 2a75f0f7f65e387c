"""The ways in which the wizard means to differ from the stock scripts. docs/from-configure.md lists them."""

import re

from wizard.model import capabilities
from wizard.model.traits import Trait

_FOUND = (
    r"\$(CC|CXX|BAZEL_COMPILER|\w+_INSTALL_PATH|TF_TENSORRT_VERSION|PYTHON_LIB_PATH|MPI_HOME|HIP_PLATFORM"
    r"|ROCM_(TOOLKIT_)?PATH|GCC_HOST_COMPILER_PATH|TF_(CUDA|ROCM)_CLANG)"
)
_UNREAD = ("$TF_CONFIGURE_IOS", "$TF_DOWNLOAD_CLANG")
_LOCAL = (
    r"\$USE_HERMETIC_CC_TOOLCHAIN|noincompatible_enable_\w+_resolution|crosstool_top|extra_toolchains|strategy"
    r"|@rules_ml_toolchain//.*|.*rocm_path_type"
)
_UNUSED_CLANG = r"\$(CC|BAZEL_COMPILER|CLANG_(CUDA_)?COMPILER_PATH)|linkopt --ld-path.*"
_NVCC_WITH_GCC = (
    r"\$(GCC_HOST_COMPILER_PATH|CLANG_CUDA_COMPILER_PATH|TF_NVCC_CLANG)|.*cuda_compiler|.*-fno-canonical-system-headers"
)


def reason(key, old, new, case, target):
    """The name of the intended difference that this is, or None."""
    asked = " ".join([*(f"{name}={value}" for name, value in case.variables.items()), *case.flags])
    local = bool(re.search(r"--compiler=|TF_NEED_CLANG=|COMPILER_PATH=", asked))
    rocm = "rocm" in asked.lower().replace("tf_need_rocm=0", "")
    rules = {
        "Off is pinned": old is None and new in ("0", "", "false") and key.startswith(("$", "define with_xla")),
        "Unread lines are left out": new is None
        and (key in _UNREAD if old == "0" else key == "$GCC_HOST_COMPILER_PATH" and "=cpu" in asked),
        "The Python version is written": old is None and key.endswith("_PYTHON_VERSION"),
        "Jobs are written": key == "jobs",
        "GPU targets hold": key.endswith(("_CAPABILITIES", "_AMDGPU_TARGETS")) and _targets_hold(old, new, asked),
        "TensorRT stays off": key == "$TF_NEED_TENSORRT" and new == "0" and "TF_NEED_TENSORRT=0" in asked,
        "What was found is written": old is None and re.fullmatch(_FOUND, key),
        "The shell's library path is not frozen in": key == "$LD_LIBRARY_PATH",
        "A library path reaches the build's tools": key == "host_action_env LD_LIBRARY_PATH" and old is None,
        "Opt flags reach the build's tools": re.fullmatch(r"host_copt -(march=native|mavx2|Wno-sign-compare)", key),
        "Workarounds": re.search(r"offsetof|-Xclang|allow-variadic|Qunused|undefined-version|OMPI_SKIP|-rpath,", key)
        and old is None,
        "Instruction sets are tried": key.startswith("define xnn_enable") and new is None,
        "A chosen compiler is used": target.has(Trait.COMPILER_DOWNLOAD)
        and (re.fullmatch(_LOCAL, key) if local else new is None and re.fullmatch(_UNUSED_CLANG, key)),
        "nvcc works with gcc": target.has(Trait.CUDA_DOWNLOAD) and "gcc" in asked and re.fullmatch(_NVCC_WITH_GCC, key),
        "SYCL is switched on": "SYCL=1" in asked and old is None and re.fullmatch(r"crosstool_top|define .*sycl", key),
        "ROCm is switched on": rocm
        and re.fullmatch(r"crosstool_top|define using_rocm.*|.*_tag_filters|test_env .*", key),
    }
    return next((name for name, holds in rules.items() if holds), None)


def _targets_hold(old, new, asked):
    given = re.search(r"(?i)(?:capabilities|targets)=(\S+)", asked)
    if "gfx" in (new or ""):
        return sorted(new.split(",")) == sorted((given[1] if given else old).split(","))
    return bool(new and given) and capabilities.parse(new) == capabilities.parse(given[1])
