"""What the GPU and toolchain rules that these projects share can do, read from the rules themselves."""

import os
import re
from collections.abc import Collection

from packaging.version import Version

from detectors.host import capture
from wizard.bazelrc.evaluate import Rc
from wizard.data_files import read_own_json
from wizard.model.findings import Finding, error
from wizard.model.ids import Error
from wizard.model.target import Downloads
from wizard.model.traits import Trait
from wizard.targets.tree import Tree, marked

_SEARCHING_RULE = {
    Trait.NAMED_CAPABILITIES: '"compute_"',
    Trait.CUDA_11_0: "cudnn_version.h",
    Trait.CUDA_11_1: "cudart_version",
    Trait.CUDA_12: "cupti_version",
    Trait.CUDNN_9: "cudnn_graph",
    Trait.NVPRUNE: "nvprune",
    Trait.NVML: "nvml",
    Trait.NVCC_WITH_CLANG: "TF_NVCC_CLANG",
    Trait.CAPABILITY_90A: "90a",
}
_ROCM_RULE = {
    Trait.ROCM: "TF_NEED_ROCM",
    Trait.ROCM_TOOLKIT_PATH: "hip_hcc",
    Trait.ROCM_CLANG: "TF_ROCM_CLANG",
    Trait.BINUTILS_PREFIX: "GCC_HOST_COMPILER_PREFIX",
}
_DOWNLOADING = {
    Trait.CUDA,
    Trait.CUDA_DOWNLOAD,
    Trait.NVML,
    Trait.NVPRUNE,
    Trait.NAMED_CAPABILITIES,
    Trait.CAPABILITY_90A,
    Trait.NVCC_WITH_CLANG,
}
_FILES_THAT_PIN_THE_RULES = (
    "WORKSPACE",
    "tensorflow/workspace0.bzl",
    "workspace0.bzl",
    "workspace3.bzl",
    "MODULE.bazel",
)


def common_traits(tree: Tree, rc: Rc) -> set[Trait]:
    """Those that show in the rc and the workspace, also where the rules are not in the checkout."""
    effect = rc.evaluate(["cuda"])
    found = marked(tree.text("WORKSPACE"), {Trait.LOCAL_CCCL: "CCCL_"})
    if rc.defines("tensorrt"):
        found.add(Trait.TENSORRT)
    if effect.value("USE_HERMETIC_CC_TOOLCHAIN") == "1":
        found.add(Trait.COMPILER_DOWNLOAD)
    if effect.value("HERMETIC_CUDA_VERSION"):
        found |= _DOWNLOADING
    return found


def traits(tree: Tree, rc: Rc) -> set[Trait]:
    found = common_traits(tree, rc) | marked(_rule(tree, "rocm_configure.bzl"), _ROCM_RULE)
    if Trait.CUDA_DOWNLOAD in found:
        found |= _of_downloading_rules(tree)
    else:
        found |= _of_searching_rules(tree)
    if rc.defines("rocm_clang_local"):
        found.add(Trait.ROCM_CLANG)
    if "import pipes" in _rule(tree, "crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl"):
        found.add(Trait.WRAPPER_PYTHON2)
    return found


def _of_downloading_rules(tree: Tree) -> set[Trait]:
    if _pin(tree):  # the rules are in an archive, and any copy in the tree is stale
        return {Trait.CAPABILITY_100}
    found = set()
    repositories = _rule(tree, "cuda/hermetic/cuda_redist_init_repositories.bzl")
    if repositories and "tegra" not in repositories:
        found.add(Trait.NO_TEGRA)
    # The first downloading rules took two digits only, and said so.
    if not re.search(r"len\(capability\) == len\(prefix\) \+ 2\b", _rule(tree, "cuda/hermetic/cuda_configure.bzl")):
        found.add(Trait.CAPABILITY_100)
    return found


def _of_searching_rules(tree: Tree) -> set[Trait]:
    found = {Trait.CUDA, Trait.CUDA_SEARCH} | marked(_rule(tree, "cuda_configure.bzl"), _SEARCHING_RULE)
    if tree.has("third_party/gpus/find_cuda_config.py"):
        found.add(Trait.CUDA_ROOTS)
    return found


def downloads(tree: Tree) -> Downloads:
    """The lists that the workspace loads: a tree that pins its rules can still hold a stale copy."""
    pin = _pin(tree)
    own_lists = _rule(tree, "cuda/hermetic/cuda_redist_versions.bzl")
    if pin or not own_lists:
        return pinned_downloads(pin)
    return Downloads(_listed_versions(own_lists, "CUDA"), _listed_versions(own_lists, "CUDNN"))


def _listed_versions(text: str, name: str) -> tuple[Version, ...]:
    table = capture(rf"(?s)^{name}_REDIST_JSON_DICT = \{{(.*?)^\}}", text)
    return tuple(Version(key) for key in re.findall(r'^    "(\d+(?:\.\d+)*)": \[', table, re.M))


def pinned_downloads(pin: str) -> Downloads:
    """From `downloads.json`, where each commit of the rules adds to the lists of those before it."""
    cuda: list[Version] = []
    cudnn: list[Version] = []
    for entry in read_own_json(f"{os.path.dirname(__file__)}/downloads.json")["commits"]:
        cuda += map(Version, entry["cuda"].split())
        cudnn += map(Version, entry["cudnn"].split())
        if pin.startswith(entry["commit"]):
            return Downloads(tuple(cuda), tuple(cudnn), True, int(entry["clang"]), bool(entry["switch"]))
    return Downloads(tuple(cuda), tuple(cudnn), certain=False, has_compiler_switch=bool(pin))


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


def defects(tree: Tree, found: Collection[Trait]) -> tuple[Finding, ...]:
    if Trait.CUDA_DOWNLOAD not in found:
        return ()
    if not re.search(r'(?m)^[^#\n]*third_party/gpus:cuda_configure.bzl"', tree.text("WORKSPACE")):
        return ()
    message = "WORKSPACE loads the searching CUDA rule, which lacks targets that this tree needs."
    return (error(Error.LEGACY_CUDA_RULE, message, "Restore WORKSPACE, and choose a toolkit with --cuda-path."),)


def _pin(tree: Tree) -> str:
    """The commit of rules_ml_toolchain, where the checkout takes its rules from there."""
    for file in _FILES_THAT_PIN_THE_RULES:
        if pin := capture(r'"rules_ml_toolchain-([\w.-]+)"', tree.text(file)):
            return pin
    return ""


def _rule(tree: Tree, name: str) -> str:
    return tree.text(f"third_party/gpus/{name}", f"third_party/xla/third_party/gpus/{name}")
