"""The names of stock configure's variables, and which of them a release reads."""

from wizard.model.option import AnyOption
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import OPTIONS

# Those with no option of their own. They are translated by hand, or are of no consequence once the rest is known.
WITHOUT_AN_OPTION = [
    "TF_NEED_CLANG",
    "TF_NVCC_CLANG",
    "CUDA_NVCC",
    "TF_DOWNLOAD_CLANG",
    "TF_NEED_COMPUTECPP",
    "TF_CUDA_CONFIG_REPO",
    "HOST_C_COMPILER",
    "HOST_CXX_COMPILER",
    "NCCL_HDR_PATH",
    "USE_DEFAULT_PYTHON_LIB_PATH",
    "TF_IGNORE_MAX_BAZEL_VERSION",
    "ANDROID_NDK_VERSION",
    "TF_ENABLE_MLIR_GENERATED_GPU_KERNELS",
    "COMPUTECPP_TOOLKIT_PATH",
    "TF_ROCM_CLANG",
]
STOCK_VARIABLES = frozenset(
    [*WITHOUT_AN_OPTION, *(name for option in OPTIONS for name in option.facts.stock.every_name)]
)


def spellings(option: AnyOption, target: Target) -> tuple[str, ...]:
    """The stock variables in which this release reads an option's very value. The first is the one to write."""
    if option in target.variables:
        return (target.variables[option],)
    stock = option.facts.stock
    if stock.by_hand:
        return ()
    if any(trait and not target.has(trait) for trait in (option.facts.needs, stock.needs)):
        return ()
    if stock.if_downloading and target.has(Trait.CUDA_DOWNLOAD):
        return stock.if_downloading
    return stock.names
