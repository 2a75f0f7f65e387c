"""The host compiler, its flags, and the workarounds that it needs."""

from wizard.emit.draft import Draft
from wizard.model.alternatives import Accelerator
from wizard.model.choices import DOWNLOADED_CLANG, Choices
from wizard.model.ids import WorkaroundId
from wizard.model.plan import Subject
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, BINUTILS, COMPILER, CXX11_ABI, OPT_FLAGS

_COMPILER_SWITCH = "@rules_ml_toolchain//common:enable_hermetic_cc"


def emit(draft: Draft, choices: Choices) -> None:
    _opt_flags(draft, choices)
    path = choices[COMPILER]
    if choices.compiler is DOWNLOADED_CLANG:
        draft.expect(COMPILER, Subject.VARIABLE, "USE_HERMETIC_CC_TOOLCHAIN", "1")
    elif path and (choices.host.is_linux or COMPILER in choices.chosen):  # on macOS, Bazel asks Xcode
        _local(draft, choices, path)
    if abi := choices[CXX11_ABI]:
        draft.flag(CXX11_ABI, "cxxopt", f"-D_GLIBCXX_USE_CXX11_ABI={abi}")

    draft.apply(WorkaroundId.COMPILER_CACHE, WorkaroundId.OFFSETOF, WorkaroundId.CLANG_CUB)
    if _lacks_flag_for_cuda_path(draft):
        draft.apply(WorkaroundId.UNUSED_CUDA_PATH)
    draft.apply(WorkaroundId.VERSION_SCRIPT, WorkaroundId.INSTRUCTION_SET)


def _opt_flags(draft: Draft, choices: Choices) -> None:
    for word in choices[OPT_FLAGS]:
        draft.flag(OPT_FLAGS, "copt", word)
        if word not in draft.surroundings.unrunnable_flags:  # the build's own tools have to run here
            draft.flag(OPT_FLAGS, "host_copt", word)
    # This keeps --config=opt defined, and marks where the opt flags end.
    draft.flag(OPT_FLAGS, "compilation_mode", "opt", "opt")


def _lacks_flag_for_cuda_path(draft: Draft) -> bool:
    """Newer releases have that flag in their own rc."""
    needed = [one for one in draft.workarounds if one.id is WorkaroundId.UNUSED_CUDA_PATH]
    if not needed:
        return False
    return not any(own.name == "copt" and own.value in needed[0].copts for own in draft.effect_of_checkout().flags)


def _local(draft: Draft, choices: Choices, path: str) -> None:
    target = choices.target
    # Under --force the compiler may not exist, and its name is all that is known.
    is_clang = choices.compiler.is_clang if choices.compiler else "clang" in path
    if target.has(Trait.COMPILER_DOWNLOAD):
        _turn_download_off(draft, target)

    draft.repo_env(COMPILER, "CC", path)
    if draft.surroundings.cxx_driver:
        draft.repo_env(COMPILER, "CXX", draft.surroundings.cxx_driver)
    if is_clang:
        _clang(draft, choices, path)
    else:
        _gcc(draft, choices, path)
    draft.write(BINUTILS)
    if choices.host.arch == "ppc64le" and not is_clang and target.has(Trait.GOLD_ON_POWER):
        draft.flag(COMPILER, "linkopt", "-fuse-ld=gold")
        if draft.surroundings.linker_has_mma:
            draft.flag(COMPILER, "copt", "-DEIGEN_ALTIVEC_ENABLE_MMA_DYNAMIC_DISPATCH=1")


def _turn_download_off(draft: Draft, target: Target) -> None:
    if draft.effect_of_checkout().value("USE_HERMETIC_CC_TOOLCHAIN") != "0":
        draft.config(COMPILER, "clang_local")
    draft.expect(COMPILER, Subject.VARIABLE, "USE_HERMETIC_CC_TOOLCHAIN", "0")
    if target.downloads.has_compiler_switch and not draft.effect_of_checkout().last(_COMPILER_SWITCH):
        draft.flag(COMPILER, _COMPILER_SWITCH, "False")


def _clang(draft: Draft, choices: Choices, path: str) -> None:
    for_cuda = choices[ACCELERATOR] is Accelerator.CUDA
    draft.repo_env(COMPILER, "BAZEL_COMPILER", path)
    if for_cuda:
        draft.action_env(COMPILER, "CLANG_CUDA_COMPILER_PATH", path)
    if not for_cuda or choices.target.has(Trait.PREFERS_NVCC):
        draft.action_env(COMPILER, "CLANG_COMPILER_PATH", path)
    if draft.surroundings.lld:
        draft.flag(COMPILER, "linkopt", f"--ld-path={draft.surroundings.lld}")


def _gcc(draft: Draft, choices: Choices, path: str) -> None:
    if choices[ACCELERATOR] is Accelerator.CUDA and choices.target.has(Trait.CUDA_DOWNLOAD):
        # The downloading rules take any host compiler by this name, and never read GCC_HOST_COMPILER_PATH.
        draft.action_env(COMPILER, "CLANG_CUDA_COMPILER_PATH", path)
        draft.flag_for_both(COMPILER, "copt", "-fno-canonical-system-headers")
    elif choices[ACCELERATOR] is not Accelerator.CPU:
        draft.action_env(COMPILER, "GCC_HOST_COMPILER_PATH", path)
