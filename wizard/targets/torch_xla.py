"""PyTorch/XLA. It has no configure step: setup.py reads variables and calls Bazel."""

import os

from detectors.host import below
from detectors.wheels import TORCH
from wizard.model.findings import error
from wizard.model.ids import Error
from wizard.model.option import AnyOption
from wizard.model.recipe import Recipe
from wizard.model.target import Patch, RequiredFile, Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, CXX11_ABI, JOBS
from wizard.targets import rules, tensorflow
from wizard.targets.tree import Tree, version_in

_SUBMODULE = "third_party/tensorflow"
_SCRIPT = "scripts/apply_patches.sh"
_TRAITS = frozenset({Trait.PYTHON_PATH, Trait.LINKS_WHEEL, Trait.CXX17, Trait.RUNS_BAZEL_ITSELF})
# The searching rules of the XLA that Bazel downloads, which are not in the checkout.
_CUDA = {
    Trait.CUDA,
    Trait.CUDA_SEARCH,
    Trait.CUDA_ROOTS,
    Trait.BINUTILS_PREFIX,
    Trait.NAMED_CAPABILITIES,
    Trait.CUDA_11_0,
    Trait.CUDA_11_1,
    Trait.CUDA_12,
    Trait.NVPRUNE,
}
_CUDA_OF_2024 = {Trait.NVML, Trait.CUDNN_9, Trait.CAPABILITY_90A, Trait.NVCC_WITH_CLANG}


def recognise(tree: Tree) -> bool:
    return tree.has("setup.py", "torch_xla")


def read(tree: Tree) -> Target:
    setup = tree.text("setup.py")
    scripts = setup + tree.text("build_util.py") + tree.text("build_torch_xla_libs.sh")
    variables: dict[AnyOption, str] = {ACCELERATOR: "XLA_CUDA"}
    if "BAZEL_JOBS" in scripts:
        variables[JOBS] = "BAZEL_JOBS"
    if "CXX_ABI" in scripts:
        variables[CXX11_ABI] = "CXX_ABI"
    target = Target(
        "torch-xla",
        "PyTorch/XLA",
        version_in(r"""TORCH_XLA_VERSION['"],\s*['"]([\d.]+)""", setup),
        tree.root,
        ".bazelrc.user",
        tree.rc(".bazelrc"),
        _TRAITS,
        lambda choices: Recipe((), ("dist/*.whl",), script=("setup.py", "bdist_wheel"), module="torch_xla"),
        pythons=tree.pythons(),
        bazel=tree.bazel(),
        command_configs=("cuda",),
        variables=variables,
        framework=TORCH,
    )
    if tree.has("tf_patches"):
        return _with_submodule(tree, target)
    return _with_downloaded_xla(tree, target, has_cuda="XLA_CUDA" in scripts and target.rc.defines("cuda"))


def _with_downloaded_xla(tree: Tree, target: Target, has_cuda: bool) -> Target:
    traits = {Trait.SHARED_RC, Trait.PYTHON_DOWNLOAD if target.pythons else Trait.PYTHON_GENRULES}
    if has_cuda:
        traits |= _CUDA
        traits |= _CUDA_OF_2024 if target.pythons else {Trait.WRAPPER_PYTHON2}
    parent = os.path.dirname(tree.root)
    no_pytorch = error(
        Error.PYTORCH_TREE,
        f"This release links a built PyTorch tree in {parent}, and a torch from pip is not enough.",
        "Clone this checkout inside a PyTorch checkout, and build PyTorch first: python setup.py develop",
    )
    required = RequiredFile(f"{parent}/build/lib/libtorch_cpu.so", no_pytorch)
    return target._replace(traits=target.traits | traits, required_files=(required,))


def _with_submodule(tree: Tree, target: Target) -> Target:
    """Up to 2.0, Bazel runs in a TensorFlow submodule that has to be patched by hand."""
    inner = Tree(f"{tree.root}/{_SUBMODULE}")
    parent = os.path.dirname(tree.root)
    no_submodule = error(
        Error.SUBMODULE_MISSING,
        f"The submodule {_SUBMODULE} is not checked out.",
        f"git submodule update --init --recursive, then {_SCRIPT}",
    )
    no_pytorch = error(
        Error.PYTORCH_TREE,
        f"This release needs PyTorch's source in {parent}, and a torch from pip is not enough.",
        "Clone this checkout inside a PyTorch checkout, or export PYTORCH_SOURCE_PATH.",
    )
    patches = [Patch(diff, inner.root, _SCRIPT) for diff in below(tree.root, "tf_patches/*.diff")]
    patches += [Patch(diff, parent, _SCRIPT) for diff in below(tree.root, "torch_patches/*.diff")]
    rc = inner.rc(".bazelrc")
    traits = rules.traits(inner, rc) if tensorflow.recognise(inner) else _CUDA
    return target._replace(
        rc_name=f"{_SUBMODULE}/.tf_configure.bazelrc",
        rc=rc,
        traits=(target.traits | traits | {Trait.PYTHON_GENRULES}) - {Trait.ROCM, Trait.TENSORRT},
        bazel=inner.bazel(),
        required_files=(
            RequiredFile(f"{inner.root}/WORKSPACE", no_submodule),
            RequiredFile(f"{parent}/torch/csrc", no_pytorch, unless="PYTORCH_SOURCE_PATH"),
        ),
        patches=tuple(patches),
    )
