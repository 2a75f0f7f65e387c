"""OpenXLA."""

from functools import partial

from wizard.errors import Refusal
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices
from wizard.model.instruction_sets import INSTRUCTION_SETS
from wizard.model.plan import RcLine
from wizard.model.recipe import Recipe
from wizard.model.target import Extras, Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR
from wizard.targets import rules
from wizard.targets.tree import Tree

_SCRIPT = "build_tools/configure/configure.py"
_TRAITS = {
    Trait.PYTHON_PATH,
    Trait.PYTHON_DOWNLOAD,
    Trait.PREFERS_CLANG,
    Trait.PREFERS_NVCC,
    Trait.PREFERS_LLD,
    Trait.OLD_UPB,
    Trait.CXX17,
}


def recognise(tree: Tree) -> bool:
    return tree.has(_SCRIPT, "WORKSPACE")


def read(tree: Tree) -> Target:
    if "tensorflow.bazelrc" in tree.require(".bazelrc"):
        tree.require("tensorflow.bazelrc")
    rc = tree.rc(".bazelrc")
    traits = rules.traits(tree, rc) | _TRAITS
    if Trait.CUDA_DOWNLOAD not in traits:
        raise Refusal(
            f"The rc files in {tree.root} set no HERMETIC_CUDA_VERSION, as those of OpenXLA do since mid-2025. "
            "For an older tree, use its own configure.py."
        )
    intel_tag = "-oneapi-only" if "oneapi-only" in tree.text(_SCRIPT) else "-sycl-only"
    return Target(
        "xla",
        "OpenXLA",
        None,
        tree.root,
        "xla_configure.bazelrc",
        rc,
        frozenset(traits),
        lambda choices: Recipe(("--spawn_strategy=sandboxed", "//xla/..."), ("bazel-bin/xla",)),
        partial(_extras, intel_tag=intel_tag),
        pythons=tree.pythons(),
        bazel=tree.bazel(),
        downloads=rules.downloads(tree),
        instruction_sets=INSTRUCTION_SETS,
        rocm_clangs=rules.rocm_clangs(tree),
        rocm_libraries=rules.rocm_libraries(tree),
        defects=rules.defects(tree, traits),
    )


def _extras(choices: Choices, intel_tag: str) -> Extras:
    """What its own configure.py writes. The tags leave out the targets of other accelerators."""
    if choices[ACCELERATOR] is Accelerator.CUDA:
        tags = f"-rocm-only,{intel_tag}"
    elif choices[ACCELERATOR] is Accelerator.ROCM:
        tags = f"-cuda-only,{intel_tag}"
    elif choices.host.is_macos:
        tags = "-no_mac,-gpu"
    else:
        tags = "-gpu"
    lines = [
        RcLine(f"build --build_tag_filters=-no_oss,{tags}", ACCELERATOR),
        RcLine(f"build --test_tag_filters=-no_oss,{tags}", ACCELERATOR),
        RcLine("test --test_env=LD_LIBRARY_PATH"),
        RcLine("test --test_size_filters=small,medium"),
    ]
    if choices.compiler and choices.compiler.is_clang and not choices.compiler.apple:
        lines.append(RcLine("build --copt=-Wno-error=unused-command-line-argument"))
    return Extras(lines)
