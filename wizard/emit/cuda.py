"""CUDA: the configs, and the variables of the searching or the downloading rules."""

import os

from detectors.cuda_libraries import Library
from wizard.emit import toolkit_links
from wizard.emit.sheet import Sheet
from wizard.model import capabilities
from wizard.model.choices import HERMETIC, Choices, Cuda

_CONFIGS = ("cuda", "cuda12", "cuda13", "using_cuda")
_COMPILER_SETTING = "@local_config_cuda//:cuda_compiler"


def emit(sheet: Sheet, choices: Choices) -> None:
    target = choices.target
    if target.has("cuda"):
        sheet.repo_env("accelerator", "TF_NEED_CUDA", str(int(choices["accelerator"] == "cuda")))
    if target.has("tensorrt") and target.has("cuda-roots"):
        sheet.repo_env("tensorrt", "TF_NEED_TENSORRT", str(int(choices.on("tensorrt"))))
    if choices["accelerator"] != "cuda":
        for name in _CONFIGS:  # an earlier line cannot be undone: the config also switches the toolchain
            sheet.expect("accelerator", "config", name, "")
        return
    # Under --force there may be no toolkit: what was asked for is then written as it stands.
    asked = capabilities.parse(choices["cuda-capabilities"])
    cuda = choices.cuda or Cuda(choices["cuda-version"], cudnn_version=choices["cudnn-version"], capabilities=asked)
    _configs(sheet, choices, cuda._replace(compiler=choices["cuda-compiler"] or "nvcc"))
    root = choices["cuda-path"]
    if entries := toolkit_links.entries(choices):
        message = f"The rules cannot use {root} as it is laid out, so they get a folder of links to it."
        root = sheet.folder("cuda", entries) if sheet.cure("cuda-links", message, "cuda-path") else root
    (_downloading if target.has("cuda-download") else _searching)(sheet, choices, cuda, root)
    if cuda.capabilities:
        spelt = (capabilities.names if target.has("named-capabilities") else capabilities.dotted)(cuda.capabilities)
        if target.has("cuda-download"):
            sheet.repo_env("cuda-capabilities", "HERMETIC_CUDA_COMPUTE_CAPABILITIES", spelt)
        else:
            sheet.action_env("cuda-capabilities", "TF_CUDA_COMPUTE_CAPABILITIES", spelt)
    if choices["nccl"] == "off":
        sheet.config("nccl", "nonccl")
    else:
        sheet.expect("nccl", "define", "no_nccl_support", "false")


def _configs(sheet: Sheet, choices: Choices, cuda: Cuda) -> None:
    target, option = choices.target, "cuda-compiler"
    by_clang = cuda.compiler == "clang"
    clang_host = bool(choices.compiler and choices.compiler.family == "clang")
    # The downloading rules make their nvcc wrapper only under the config that was meant for a clang host.
    wrapped = not by_clang and (clang_host or target.has("cuda-download"))
    separate = target.rc.defines("build_cuda_with_clang")
    if separate or not by_clang:
        sheet.config("accelerator", target.cuda_config(cuda.version.split(".")[0]))
    mode = ""
    if by_clang or wrapped:
        name = "clang" if by_clang else "nvcc"
        mode = sheet.config(option, f"build_cuda_with_{name}", f"cuda_{name}", "nvcc_clang")
    if target.has("compiler-download") and choices.compiler is not HERMETIC:
        sheet.config("compiler", "cuda_clang_local" if separate or by_clang else f"{mode}_clang_local", "clang_local")
        if not target.rc.evaluate(sheet.selected()).last("crosstool_top"):
            sheet.flag("compiler", "crosstool_top", "@local_config_cuda//crosstool:toolchain")
    sheet.expect(option, "flag", _COMPILER_SETTING, cuda.compiler)
    if target.has("nvcc-with-clang"):
        sheet.repo_env(option, "TF_NVCC_CLANG", str(int(wrapped)))
    if not target.has("cuda-download"):
        sheet.action_env(option, "TF_CUDA_CLANG", str(int(clang_host)))
    elif by_clang:
        sheet.repo_env(option, "CUDA_NVCC", "0")
    if by_clang and any(own.value == "using_cuda_nvcc=true" for own in target.rc.own_flags("cuda")):
        sheet.flag(option, "define", "using_cuda_nvcc=false", "cuda")


def _downloading(sheet: Sheet, choices: Choices, cuda: Cuda, root: str) -> None:
    linked = root in sheet.folders
    for name, version in (("CUDA", cuda.version), ("CUDNN", cuda.cudnn_version)):
        if version:
            sheet.repo_env(f"{name.lower()}-version", f"HERMETIC_{name}_VERSION", version)
    sheet.repo_env("cuda-path", "LOCAL_CUDA_PATH", root)
    for name, library in (("cudnn", cuda.cudnn), ("nccl", choices.nccl)):
        path = choices[f"{name}-path"]
        if library and choices.heeds("cuda-links"):
            path = root if linked else sheet.folder(name, toolkit_links.of_library(library))
        sheet.repo_env(f"{name}-path", f"LOCAL_{name.upper()}_PATH", path)
    if linked and choices.target.has("local-cccl"):
        sheet.repo_env("cuda-path", "LOCAL_CCCL_PATH", f"{root}/cccl")


def _searching(sheet: Sheet, choices: Choices, cuda: Cuda, root: str) -> None:
    target, linked = choices.target, root in sheet.folders
    libraries: dict[str, Library | None] = {"cudnn": cuda.cudnn, "nccl": choices.nccl, "tensorrt": choices.tensorrt}
    sheet.action_env("cuda-path", "CUDA_TOOLKIT_PATH", root)
    sheet.action_env("cuda-version", "TF_CUDA_VERSION", cuda.version)
    for name, library in libraries.items():
        version = choices[f"{name}-version"].split(".")[0]
        path = root if linked and library else choices[f"{name}-path"]
        if library and not target.has("cuda-roots") and name != "cudnn":  # the first rules take the very folders
            if name == "nccl":
                header = f"{root}/include/" if linked else library.headers["nccl.h"]
                sheet.action_env("nccl-path", "NCCL_HDR_PATH", os.path.dirname(header))
            path = f"{root}/lib" if linked else os.path.dirname(next(iter(library.libraries.values())))
        if path:
            sheet.action_env(f"{name}-path", f"{name.upper()}_INSTALL_PATH", path)
        if version or name == "nccl":
            downloaded = "1" if target.has("nccl-1") else ""
            sheet.action_env(f"{name}-version", f"TF_{name.upper()}_VERSION", version or downloaded)
    if target.has("cuda-roots"):
        roots = [root] if linked else [root, *choices["cuda-search-paths"].split(",")]
        sheet.action_env("cuda-path", "TF_CUDA_PATHS", ",".join(dict.fromkeys(filter(None, roots))))
        sheet.repo_env("cublas-version", "TF_CUBLAS_VERSION", choices["cublas-version"])
    if choices.on("tensorrt"):
        sheet.config("tensorrt", "tensorrt")
