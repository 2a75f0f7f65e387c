"""ROCm."""

from wizard.emit.draft import Draft
from wizard.model.alternatives import Accelerator
from wizard.model.choices import DOWNLOADED_CLANG, Choices
from wizard.model.plan import Subject
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, COMPILER, HIP_PLATFORM, ROCM_PATH, ROCM_TARGETS


def emit(draft: Draft, choices: Choices) -> None:
    target = choices.target
    wants_rocm = choices[ACCELERATOR] is Accelerator.ROCM
    if target.has(Trait.ROCM):
        draft.repo_env(ACCELERATOR, "TF_NEED_ROCM", wants_rocm)
    if not wants_rocm:
        draft.expect(ACCELERATOR, Subject.UNWANTED_CONFIG, "rocm")
        draft.expect(ACCELERATOR, Subject.UNWANTED_CONFIG, "rocm_base")
        return

    config = "rocm_clang_hermetic" if choices.compiler is DOWNLOADED_CLANG else "rocm_clang_local"
    draft.config(ACCELERATOR, config, "rocm")
    path = choices.text(ROCM_PATH)
    draft.action_env(ROCM_PATH, "ROCM_PATH", path)
    if target.has(Trait.ROCM_TOOLKIT_PATH):
        draft.action_env(ROCM_PATH, "ROCM_TOOLKIT_PATH", path)
    if target.has(Trait.ROCM_ROOT):
        draft.action_env(ROCM_PATH, "ROCM_ROOT", path)
    if target.has(Trait.ROCBLAS_TENSILE):
        draft.action_env(ROCM_PATH, "ROCBLAS_TENSILE_LIBPATH", f"{path}/lib/library")
    draft.write(ROCM_TARGETS)
    draft.write(HIP_PLATFORM)
    if target.has(Trait.ROCM_CLANG) and choices.compiler:
        draft.action_env(COMPILER, "TF_ROCM_CLANG", choices.compiler.is_clang)
