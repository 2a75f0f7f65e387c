"""What the GPU and toolchain rules that these projects share can do, read from the rules themselves."""

import re

from detectors.host import capture
from wizard.bazelrc.evaluate import Rc
from wizard.targets.data import table
from wizard.targets.target import Downloads, Need
from wizard.targets.tree import Tree, marked

_SWITCH = "--@rules_ml_toolchain//common:enable_hermetic_cc=False"
_SEARCHING_RULE = {
    "named-capabilities": '"compute_"',
    "cuda-11.0": "cudnn_version.h",
    "cuda-11.1": "cudart_version",
    "cuda-12": "cupti_version",
    "cudnn-9": "cudnn_graph",
    "nvprune": "nvprune",
    "nvml": "nvml",
    "nvcc-with-clang": "TF_NVCC_CLANG",
    "capability-90a": "90a",
}
_ROCM_RULE = {
    "rocm": "TF_NEED_ROCM",
    "rocm-toolkit-path": "hip_hcc",
    "rocm-clang": "TF_ROCM_CLANG",
    "binutils-prefix": "GCC_HOST_COMPILER_PREFIX",
}
DOWNLOADING = {"cuda", "cuda-download", "nvml", "nvprune", "named-capabilities", "capability-90a", "nvcc-with-clang"}
ALL_INSTRUCTION_SETS = ("avxvnni", "avx512amx", "avx512fp16", "avxvnniint8")


def common_traits(tree: Tree, rc: Rc) -> set[str]:
    effect = rc.evaluate(["cuda"])
    traits = {"tensorrt"} if rc.defines("tensorrt") else set()
    traits |= marked(tree.text("WORKSPACE"), {"local-cccl": "CCCL_"})
    if effect.value("USE_HERMETIC_CC_TOOLCHAIN") == "1":
        traits.add("compiler-download")
    return traits | DOWNLOADING if effect.value("HERMETIC_CUDA_VERSION") else traits


def traits(tree: Tree, rc: Rc) -> set[str]:
    found = common_traits(tree, rc) | marked(_rule(tree, "rocm_configure.bzl"), _ROCM_RULE)
    if "cuda-download" in found:
        # The first downloading rules took two digits only, and said so.
        two_digits = re.search(
            r"len\(capability\) == len\(prefix\) \+ 2\b", _rule(tree, "cuda/hermetic/cuda_configure.bzl")
        )
        repositories = _rule(tree, "cuda/hermetic/cuda_redist_init_repositories.bzl")
        found |= {"no-tegra"} if repositories and "tegra" not in repositories and not _pin(tree) else set()
        found |= set() if two_digits and not _pin(tree) else {"capability-100"}
    else:
        found |= {"cuda", "cuda-search"} | marked(_rule(tree, "cuda_configure.bzl"), _SEARCHING_RULE)
        found |= {"cuda-roots"} if tree.has("third_party/gpus/find_cuda_config.py") else set()
    found |= {"rocm-clang"} if rc.defines("rocm_clang_local") else set()
    if "import pipes" in _rule(tree, "crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl"):
        found.add("wrapper-python2")
    return found


def downloads(tree: Tree) -> Downloads:
    """The lists that the workspace loads: a tree that pins its rules can still hold a stale copy."""
    pin = _pin(tree)
    own = "" if pin else _rule(tree, "cuda/hermetic/cuda_redist_versions.bzl")
    if not own:
        return pinned_downloads(pin)
    blocks = (capture(rf"(?s)^{name}_REDIST_JSON_DICT = \{{(.*?)^\}}", own) for name in ("CUDA", "CUDNN"))
    cuda, cudnn = (tuple(re.findall(r'^    "([\d.]+)": \[', block, re.M)) for block in blocks)
    return Downloads(cuda, cudnn)


def pinned_downloads(pin: str) -> Downloads:
    cuda: list[str] = []
    cudnn: list[str] = []
    for entry in table("downloads")["commits"]:
        cuda += entry["cuda"].split()
        cudnn += entry["cudnn"].split()
        if pin.startswith(entry["commit"]):
            return Downloads(tuple(cuda), tuple(cudnn), True, entry["clang"], _SWITCH * entry["switch"])
    return Downloads(tuple(cuda), tuple(cudnn), False, 0, _SWITCH * bool(pin))


def rocm_clangs(tree: Tree) -> tuple[str, ...]:
    return tuple(re.findall(r"llvm/lib/clang/([\d.]+)/include", _rule(tree, "rocm_configure.bzl")))


def cuda_libraries(tree: Tree) -> tuple[str, ...]:
    """Without those that have checks of their own: the driver's stub, the static runtime and cuDNN."""
    body = _function(_rule(tree, "cuda_configure.bzl"), "_find_libs")
    names = re.findall(r'(?:_lib|_params)\(\s*"(\w+)"', body)
    return tuple(name for name in dict.fromkeys(names) if name not in ("cuda", "cudart_static", "cudnn"))


def rocm_libraries(tree: Tree) -> tuple[str, ...]:
    """Those that the rule requires in a fixed folder. A last argument of True marks one as optional."""
    body = _function(_rule(tree, "rocm_configure.bzl"), "_find_libs")
    entry = r'"(\w+)",(?:\s*\w+,)*\s*rocm_config\.rocm_toolkit_path(?: \+ "/(\w+)")?,?\s*\)(, True)?'
    found = re.findall(entry, body)
    return tuple(f"{folder}/{name}".lstrip("/") for name, folder, optional in found if not optional)


def _function(text: str, name: str) -> str:
    return text.partition(f"\ndef {name}(")[2].partition("\ndef ")[0]


def needs(tree: Tree, found: set[str]) -> tuple[Need, ...]:
    legacy = re.search(r'(?m)^[^#\n]*third_party/gpus:cuda_configure.bzl"', tree.text("WORKSPACE"))
    if "cuda-download" not in found or not legacy:
        return ()
    message = "WORKSPACE loads the searching CUDA rule, which lacks targets that this tree needs."
    return (Need("legacy-cuda-rule", "", message, "Restore WORKSPACE, and choose a toolkit with --cuda-path."),)


def _pin(tree: Tree) -> str:
    files = ("WORKSPACE", "tensorflow/workspace0.bzl", "workspace0.bzl", "workspace3.bzl", "MODULE.bazel")
    pins = (capture(r'"rules_ml_toolchain-([\w.-]+)"', tree.text(file)) for file in files)
    return next(filter(None, pins), "")


def _rule(tree: Tree, name: str) -> str:
    return tree.text(f"third_party/gpus/{name}", f"third_party/xla/third_party/gpus/{name}")
