"""CUDA: the configs, and the variables of the rules that search for a toolkit or download one.

Values are read from the options and not from `choices.cuda`, because under --force there may be no toolkit.
What was asked for is then written as it stands.
"""

import os

from detectors.cuda_libraries import Library
from wizard.emit.draft import Draft
from wizard.model import capabilities
from wizard.model.alternatives import Accelerator, CudaCompiler
from wizard.model.choices import DOWNLOADED_CLANG, Choices
from wizard.model.ids import WorkaroundId
from wizard.model.option import AnyOption
from wizard.model.plan import Subject
from wizard.model.traits import Trait
from wizard.options.table import (
    ACCELERATOR,
    COMPILER,
    CUBLAS_VERSION,
    CUDA_CAPABILITIES,
    CUDA_COMPILER,
    CUDA_PATH,
    CUDA_SEARCH_PATHS,
    CUDA_VERSION,
    CUDNN_PATH,
    CUDNN_VERSION,
    NCCL,
    NCCL_PATH,
    NCCL_VERSION,
    TENSORRT,
    TENSORRT_PATH,
    TENSORRT_VERSION,
)

_CONFIGS = ("cuda", "cuda12", "cuda13", "using_cuda")
_COMPILER_SETTING = "@local_config_cuda//:cuda_compiler"


def emit(draft: Draft, choices: Choices) -> None:
    target = choices.target
    wants_cuda = choices[ACCELERATOR] is Accelerator.CUDA
    if target.has(Trait.CUDA):
        draft.repo_env(ACCELERATOR, "TF_NEED_CUDA", wants_cuda)
    if target.has(Trait.TENSORRT) and target.has(Trait.CUDA_ROOTS):
        draft.repo_env(TENSORRT, "TF_NEED_TENSORRT", choices[TENSORRT])
    if not wants_cuda:
        for name in _CONFIGS:  # an earlier line cannot be undone: the config also switches the toolchain
            draft.expect(ACCELERATOR, Subject.UNWANTED_CONFIG, name)
        return

    _compiler(draft, choices)
    links = ""
    for workaround in draft.apply(WorkaroundId.CUDA_LINKS):
        links = draft.folder("cuda", workaround.links)
    if target.has(Trait.CUDA_DOWNLOAD):
        _downloading_rules(draft, choices, links)
    else:
        _searching_rules(draft, choices, links)
    _capabilities(draft, choices)
    if choices.applies(NCCL) and not choices[NCCL]:
        draft.config(NCCL, "nonccl")
    else:
        draft.expect(NCCL, Subject.DEFINE, "no_nccl_support", "false")


def _compiler(draft: Draft, choices: Choices) -> None:
    target, version = choices.target, choices[CUDA_VERSION]
    cuda_compiler = choices[CUDA_COMPILER] or CudaCompiler.NVCC
    by_clang = cuda_compiler is CudaCompiler.CLANG
    host_is_clang = choices.compiler is not None and choices.compiler.is_clang
    # The downloading rules make their nvcc wrapper only under the config that was meant for a clang host.
    needs_nvcc_config = not by_clang and (host_is_clang or target.has(Trait.CUDA_DOWNLOAD))
    # In JAX the compiler's config does not bring CUDA's with it.
    configs_are_separate = target.rc.defines("build_cuda_with_clang")

    if configs_are_separate or not by_clang:
        draft.config(ACCELERATOR, target.cuda_config(version.major if version else None))
    config = ""
    if by_clang or needs_nvcc_config:
        config = draft.config(CUDA_COMPILER, f"build_cuda_with_{cuda_compiler}", f"cuda_{cuda_compiler}", "nvcc_clang")
    if target.has(Trait.COMPILER_DOWNLOAD) and choices.compiler is not DOWNLOADED_CLANG:
        local = "cuda_clang_local" if configs_are_separate or by_clang else f"{config}_clang_local"
        draft.config(COMPILER, local, "clang_local")
        if not draft.effect_of_checkout().last("crosstool_top"):
            draft.flag(COMPILER, "crosstool_top", "@local_config_cuda//crosstool:toolchain")

    draft.expect(CUDA_COMPILER, Subject.FLAG, _COMPILER_SETTING, str(cuda_compiler))
    if target.has(Trait.NVCC_WITH_CLANG):
        draft.repo_env(CUDA_COMPILER, "TF_NVCC_CLANG", needs_nvcc_config)
    if not target.has(Trait.CUDA_DOWNLOAD):
        draft.action_env(CUDA_COMPILER, "TF_CUDA_CLANG", host_is_clang)
    elif by_clang:
        draft.repo_env(CUDA_COMPILER, "CUDA_NVCC", False)
    if by_clang and any(own.value == "using_cuda_nvcc=true" for own in target.rc.own_flags("cuda")):
        draft.flag(CUDA_COMPILER, "define", "using_cuda_nvcc=false", "cuda")


def _capabilities(draft: Draft, choices: Choices) -> None:
    wanted, target = choices[CUDA_CAPABILITIES], choices.target
    if not wanted:
        return
    text = capabilities.names(wanted) if target.has(Trait.NAMED_CAPABILITIES) else capabilities.dotted(wanted)
    if target.has(Trait.CUDA_DOWNLOAD):
        draft.repo_env(CUDA_CAPABILITIES, "HERMETIC_CUDA_COMPUTE_CAPABILITIES", text)
    else:
        draft.action_env(CUDA_CAPABILITIES, "TF_CUDA_COMPUTE_CAPABILITIES", text)


def _downloading_rules(draft: Draft, choices: Choices, links: str) -> None:
    """`links` is the folder of links to the toolkit and its libraries, if there is one. An empty path downloads."""
    if choices[CUDA_VERSION]:
        draft.repo_env(CUDA_VERSION, "HERMETIC_CUDA_VERSION", choices.text(CUDA_VERSION))
    if choices[CUDNN_VERSION]:
        draft.repo_env(CUDNN_VERSION, "HERMETIC_CUDNN_VERSION", choices.text(CUDNN_VERSION))
    draft.repo_env(CUDA_PATH, "LOCAL_CUDA_PATH", links or choices.text(CUDA_PATH))

    def local_path(option: AnyOption, library: Library | None) -> str:
        if library and choices.allows(WorkaroundId.CUDA_LINKS):
            return links or draft.folder(library.kind.key, tuple(library.files.items()))
        return choices.text(option)

    draft.repo_env(CUDNN_PATH, "LOCAL_CUDNN_PATH", local_path(CUDNN_PATH, choices.cudnn))
    draft.repo_env(NCCL_PATH, "LOCAL_NCCL_PATH", local_path(NCCL_PATH, choices.nccl))
    if links and choices.target.has(Trait.LOCAL_CCCL):
        draft.repo_env(CUDA_PATH, "LOCAL_CCCL_PATH", f"{links}/cccl")


def _searching_rules(draft: Draft, choices: Choices, links: str) -> None:
    target = choices.target
    root = links or choices.text(CUDA_PATH)
    takes_prefixes = target.has(Trait.CUDA_ROOTS)  # the first rules take the very folders of NCCL and TensorRT
    draft.action_env(CUDA_PATH, "CUDA_TOOLKIT_PATH", root)
    draft.action_env(CUDA_VERSION, "TF_CUDA_VERSION", choices.text(CUDA_VERSION))

    def install_path(option: AnyOption, variable: str, library: Library | None, as_prefix: bool) -> None:
        path = choices.text(option)
        if library and links:
            path = links if as_prefix else f"{links}/lib"
        elif library and not as_prefix:
            path = os.path.dirname(next(iter(library.libraries.values())))
        if path:
            draft.action_env(option, variable, path)

    install_path(CUDNN_PATH, "CUDNN_INSTALL_PATH", choices.cudnn, as_prefix=True)
    if cudnn := choices[CUDNN_VERSION]:
        draft.action_env(CUDNN_VERSION, "TF_CUDNN_VERSION", str(cudnn.major))

    if choices.nccl and not takes_prefixes:
        headers = f"{links}/include" if links else os.path.dirname(choices.nccl.headers["nccl.h"])
        draft.action_env(NCCL_PATH, "NCCL_HDR_PATH", headers)
    install_path(NCCL_PATH, "NCCL_INSTALL_PATH", choices.nccl, takes_prefixes)
    downloaded = "1" if target.has(Trait.NCCL_1) else ""
    nccl = choices[NCCL_VERSION]
    draft.action_env(NCCL_VERSION, "TF_NCCL_VERSION", str(nccl.major) if nccl else downloaded)

    install_path(TENSORRT_PATH, "TENSORRT_INSTALL_PATH", choices.tensorrt, takes_prefixes)
    if tensorrt := choices[TENSORRT_VERSION]:
        draft.action_env(TENSORRT_VERSION, "TF_TENSORRT_VERSION", str(tensorrt.major))

    if takes_prefixes:
        prefixes = [links] if links else [root, *choices[CUDA_SEARCH_PATHS]]
        draft.action_env(CUDA_PATH, "TF_CUDA_PATHS", ",".join(dict.fromkeys(filter(None, prefixes))))
        draft.repo_env(CUBLAS_VERSION, "TF_CUBLAS_VERSION", choices.text(CUBLAS_VERSION))
    if choices[TENSORRT]:
        draft.config(TENSORRT, "tensorrt")
