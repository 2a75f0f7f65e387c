"""ROCm."""

from wizard.emit.sheet import Sheet
from wizard.model.choices import HERMETIC, Choices


def emit(sheet: Sheet, choices: Choices) -> None:
    target, wanted = choices.target, choices["accelerator"] == "rocm"
    if target.has("rocm"):
        sheet.repo_env("accelerator", "TF_NEED_ROCM", str(int(wanted)))
    if not wanted:
        for name in ("rocm", "rocm_base"):
            sheet.expect("accelerator", "config", name, "")
        return
    sheet.config("accelerator", "rocm_clang_hermetic" if choices.compiler is HERMETIC else "rocm_clang_local", "rocm")
    for name in ("ROCM_PATH", *["ROCM_TOOLKIT_PATH"] * target.has("rocm-toolkit-path")):
        sheet.action_env("rocm-path", name, choices["rocm-path"])
    if target.has("rocm-root"):
        sheet.action_env("rocm-path", "ROCM_ROOT", choices["rocm-path"])
    if target.has("rocblas-tensile"):
        sheet.action_env("rocm-path", "ROCBLAS_TENSILE_LIBPATH", f"{choices['rocm-path']}/lib/library")
    if choices["rocm-targets"]:
        sheet.action_env("rocm-targets", "TF_ROCM_AMDGPU_TARGETS", choices["rocm-targets"])
    if choices["hip-platform"]:
        sheet.action_env("hip-platform", "HIP_PLATFORM", choices["hip-platform"])
    if target.has("rocm-clang") and choices.compiler:
        sheet.action_env("compiler", "TF_ROCM_CLANG", str(int(choices.compiler.family == "clang")))
