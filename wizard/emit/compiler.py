"""The host compiler, its flags, and the cures that it needs."""

import os

from detectors.host import Host, capture, is_program
from wizard.checks import compilers, cpu
from wizard.emit.sheet import Sheet
from wizard.model.choices import HERMETIC, Choices
from wizard.resolve.workarounds import CURES, Cure


def emit(sheet: Sheet, choices: Choices) -> None:
    for word in cpu.opt_flags(choices):
        sheet.flag("opt-flags", "copt", word)
        if not cpu.lacks(choices, word):
            sheet.flag("opt-flags", "host_copt", word)
    # This keeps --config=opt defined, and marks where the opt flags end.
    sheet.flag("opt-flags", "compilation_mode", "opt", "opt")
    if choices.compiler is HERMETIC:
        sheet.expect("compiler", "variable", "USE_HERMETIC_CC_TOOLCHAIN", "1")
    elif choices["compiler"] and (choices.host.system == "Linux" or choices.values["compiler"].chosen):
        _local(sheet, choices)
    if abi := choices["cxx11-abi"]:
        sheet.flag("cxx11-abi", "cxxopt", f"-D_GLIBCXX_USE_CXX11_ABI={abi}")
    for cure in (CURES[name] for name in sheet.cures if name in CURES):
        _cure(sheet, cure)


def _cure(sheet: Sheet, cure: Cure) -> None:
    if cure.id == "unused-cuda-path":
        own = sheet.choices.target.rc.evaluate(sheet.selected()).flags
        if any(flag.name == "copt" and flag.value in cure.copts for flag in own):
            return  # newer releases have the flag in their own rc
    sheet.cure(cure.id, cure.message, "compiler")
    for copt in cure.copts:
        sheet.both("compiler", "copt", copt)
    for linkopt in cure.linkopts:
        sheet.both("compiler", "linkopt", linkopt)
    if cure.define:
        sheet.flag("compiler", "define", cure.define)


def cxx_driver(path: str) -> str:
    folder, name = os.path.split(path)
    return f"{folder}/{name.replace('clang', 'clang++').replace('gcc', 'g++')}"


def _local(sheet: Sheet, choices: Choices) -> None:
    target, path, accelerator = choices.target, choices["compiler"], choices["accelerator"]
    clang = choices.compiler.family == "clang" if choices.compiler else "clang" in path
    if target.has("compiler-download"):
        if target.rc.evaluate(sheet.selected()).value("USE_HERMETIC_CC_TOOLCHAIN") != "0":
            sheet.config("compiler", "clang_local")
        sheet.expect("compiler", "variable", "USE_HERMETIC_CC_TOOLCHAIN", "0")
        name, _, value = target.downloads.off_switch[2:].partition("=")
        if name and not target.rc.evaluate(sheet.selected()).last(name):
            sheet.flag("compiler", name, value)
    sheet.repo_env("compiler", "CC", path)
    if is_program(cxx := cxx_driver(path)) and cxx != path:
        sheet.repo_env("compiler", "CXX", cxx)
    if clang:
        sheet.repo_env("compiler", "BAZEL_COMPILER", path)
    if accelerator == "cuda" and (clang or target.has("cuda-download")):
        # The downloading rules take any host compiler by this name, and never read GCC_HOST_COMPILER_PATH.
        sheet.action_env("compiler", "CLANG_CUDA_COMPILER_PATH", path)
        if not clang:
            sheet.both("compiler", "copt", "-fno-canonical-system-headers")
    elif not clang and accelerator != "cpu":
        sheet.action_env("compiler", "GCC_HOST_COMPILER_PATH", path)
    if clang and (accelerator != "cuda" or target.has("prefers-nvcc")):
        sheet.action_env("compiler", "CLANG_COMPILER_PATH", path)
    if clang and target.has("prefers-lld") and (lld := compilers.lld_for(choices, path)):
        sheet.flag("compiler", "linkopt", f"--ld-path={lld}")
    if choices["binutils"]:
        sheet.action_env("binutils", "GCC_HOST_COMPILER_PREFIX", choices["binutils"])
    if choices.host.arch == "ppc64le" and not clang and target.has("gold-on-power"):
        sheet.flag("compiler", "linkopt", "-fuse-ld=gold")
        if (choices.machine.ask(_linker_version) or ()) >= (2, 35):
            sheet.flag("compiler", "copt", "-DEIGEN_ALTIVEC_ENABLE_MMA_DYNAMIC_DISPATCH=1")


def _linker_version(host: Host) -> tuple[int, ...]:
    output = host.run(host.which("ld", host.search_path) or "ld", "--version").output
    return tuple(map(int, (capture(r" (\d+\.\d+)", output) or "0").split(".")))
