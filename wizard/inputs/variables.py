"""Reads options from variables: stock configure's, and the wizard's own.

The environment, the env file and an rc that is taken over are all read through here.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from wizard.inputs.layers import Layer
from wizard.inputs.stock_names import STOCK_VARIABLES, WITHOUT_AN_OPTION, spellings
from wizard.model.alternatives import Accelerator, CudaCompiler
from wizard.model.findings import Finding, error, note, remark, warning
from wizard.model.ids import Error, Notice
from wizard.model.option import AnyOption, Option, Origin, PathContext, Value
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.parsers import switch
from wizard.options.table import (
    ACCELERATOR,
    BAZEL_FLAGS,
    COMPILER,
    CUDA_COMPILER,
    IGNORE,
    NCCL_PATH,
    NCCL_VERSION,
    OPTIONS,
)
from wizard.wording import listed

T = TypeVar("T")

_OUR_PREFIXES = ("TF_CU", "TF_N", "TF_PY", "TF_RO", "TF_SY", "TF_TE", "HERMETIC_", "LOCAL_", "CONFIGURE_WIZARD_")
# Other software sets these too, so it says nothing if a release does not read one.
_COMMON_NAMES = ("PREFIX", "LIBDIR", "INCLUDEDIR", "MPI_HOME", "ROCM_PATH", "ANDROID_NDK_HOME", "ANDROID_SDK_HOME")


class Setting(NamedTuple):
    text: str
    source: str  # its name, or its file and line


Settings = Mapping[str, Setting]


def decode(settings: Settings, target: Target, origin: Origin, context: PathContext, any_release: bool) -> Layer:
    """With `any_release` every spelling counts, as in saved choices. Otherwise only those that this release reads."""
    reader = _Reader(settings, target, origin, context)
    # The first variable that is read for an option wins.
    for option in OPTIONS:
        reader.take(option, option.variable)
    _accelerator(reader)
    _compilers(reader)
    _without_an_option(reader)
    for option in OPTIONS:
        names = spellings(option, target)
        if any_release and not option.facts.stock.by_hand:
            names += option.facts.stock.every_name
        for name in names:
            reader.take(option, name)
    nccl = NCCL_VERSION.content_in(reader.values)
    if nccl and nccl.major == 1:  # how 1.12 asks for the download
        del reader.values[NCCL_VERSION]
    _nccl_path_without_version(reader)
    return Layer(reader.values, [*reader.findings, *_unread(reader, any_release)])


def rules_take_only_gcc(values: Mapping[AnyOption, Value], target: Target) -> bool:
    """Stock configure asks for clang also for ROCm, in releases whose ROCm rule never reads the answer."""
    return ACCELERATOR.content_in(values) is Accelerator.ROCM and not target.has(Trait.ROCM_CLANG)


class _Reader:
    def __init__(self, settings: Settings, target: Target, origin: Origin, context: PathContext) -> None:
        self.settings = {name: setting for name, setting in settings.items() if setting.text}
        self.target = target
        self.origin = origin
        self.context = context
        self.values: dict[AnyOption, Value] = {}
        self.findings: list[Finding] = []

    @property
    def accelerator(self) -> Accelerator | None:
        return ACCELERATOR.content_in(self.values)

    def take(self, option: AnyOption, variable: str) -> None:
        """Gives an option the value of a variable, if that is set."""
        setting = self.settings.get(variable)
        if setting and option not in self.values:
            try:
                self.values[option] = option.read(setting.text, self.context, self.origin, setting.source)
            except ValueError as reason:
                self._report_bad(variable, reason, option)

    def imply(self, option: Option[T], variable: str, content: T) -> None:
        """Gives an option the value that a variable stands for, if that is set."""
        setting = self.settings.get(variable)
        if setting and option not in self.values:
            self.values[option] = option.value(content, self.origin, setting.source, chosen=True)

    def switch(self, variable: str) -> bool | None:
        if variable not in self.settings:
            return None
        try:
            return switch(self.settings[variable].text)
        except ValueError as reason:
            self._report_bad(variable, reason)
            return None

    def _report_bad(self, variable: str, reason: ValueError, *options: AnyOption) -> None:
        message = f"{self.settings[variable].source}: {str(reason).rstrip('.')}."
        found = error(Error.BAD_VALUE, message, "Correct it, or unset it.", *options)
        if found not in self.findings:
            self.findings.append(found)


def _accelerator(reader: _Reader) -> None:
    cuda_variables = ["TF_NEED_CUDA"]
    if own := reader.target.variables.get(ACCELERATOR):
        cuda_variables.insert(0, own)
    cuda_on = [name for name in cuda_variables if reader.switch(name)]
    rocm_on = reader.switch("TF_NEED_ROCM")
    if cuda_on and rocm_on:
        sources = " and ".join(reader.settings[name].source for name in (cuda_on[-1], "TF_NEED_ROCM"))
        message = f"{sources} are both on, and a build has CUDA or ROCm, not both."
        reader.findings.append(
            error(Error.CHOICES_CONFLICT, message, "Turn one off, or use --accelerator.", ACCELERATOR)
        )
    elif cuda_on:
        reader.imply(ACCELERATOR, cuda_on[-1], Accelerator.CUDA)
    elif rocm_on:
        reader.imply(ACCELERATOR, "TF_NEED_ROCM", Accelerator.ROCM)
    else:
        for name in cuda_variables:
            if reader.switch(name) is False:
                reader.imply(ACCELERATOR, name, Accelerator.CPU)


def _compilers(reader: _Reader) -> None:
    """Stock configure has one set of compiler variables for a CUDA build, and another for the rest."""
    cuda_by_clang = reader.switch("TF_CUDA_CLANG")
    wants_clang = reader.switch("TF_NEED_CLANG")
    if reader.accelerator is Accelerator.CUDA or (not reader.accelerator and cuda_by_clang is not None):
        _cuda_compilers(reader, cuda_by_clang)
        return
    if rules_take_only_gcc(reader.values, reader.target):
        reader.take(COMPILER, "GCC_HOST_COMPILER_PATH")
        if wants_clang or (wants_clang is None and "CLANG_COMPILER_PATH" in reader.settings):
            message = f"The answer for clang has no effect: the ROCm rules of {reader.target.title} use gcc."
            reader.findings.append(remark(Notice.VARIABLE_UNREAD, message))
        return
    if reader.switch("TF_NEED_OPENCL_SYCL"):
        reader.take(COMPILER, "HOST_C_COMPILER")
    if wants_clang is not False:
        reader.take(COMPILER, "CLANG_COMPILER_PATH")
    if reader.accelerator is Accelerator.ROCM and not wants_clang:
        reader.take(COMPILER, "GCC_HOST_COMPILER_PATH")
    if wants_clang is not None and reader.target.has(Trait.PREFERS_CLANG):
        reader.imply(COMPILER, "TF_NEED_CLANG", "clang" if wants_clang else "gcc")


def _cuda_compilers(reader: _Reader, by_clang: bool | None) -> None:
    nvcc_with_clang = reader.switch("TF_NVCC_CLANG")
    for name in ("TF_NVCC_CLANG", "CUDA_NVCC"):
        if reader.switch(name):
            reader.imply(CUDA_COMPILER, name, CudaCompiler.NVCC)
    if by_clang is not None:
        reader.imply(CUDA_COMPILER, "TF_CUDA_CLANG", CudaCompiler.CLANG if by_clang else CudaCompiler.NVCC)

    host_is_gcc = by_clang is False and not nvcc_with_clang
    if not host_is_gcc:
        reader.take(COMPILER, "CLANG_CUDA_COMPILER_PATH")
    if not by_clang:
        reader.take(COMPILER, "GCC_HOST_COMPILER_PATH")
    if host_is_gcc:
        reader.imply(COMPILER, "TF_CUDA_CLANG", "gcc")


def _nccl_path_without_version(reader: _Reader) -> None:
    """The rules that search for CUDA look for an installed NCCL only if they are given its version."""
    path = reader.settings.get("NCCL_INSTALL_PATH")
    if not path or not reader.target.has(Trait.CUDA_SEARCH) or NCCL_VERSION in reader.values:
        return
    if NCCL_PATH.variable not in reader.settings and NCCL_PATH in reader.values:
        del reader.values[NCCL_PATH]
        message = f"{path.source} has no effect without TF_NCCL_VERSION, so Bazel builds NCCL itself."
        fix = "To use an installed NCCL, name it with --nccl-path."
        if reader.accelerator is not Accelerator.CPU:
            reader.findings.append(note(Notice.VARIABLE_UNREAD, message, fix))


def _without_an_option(reader: _Reader) -> None:
    target = reader.target
    reader.imply(IGNORE, "TF_IGNORE_MAX_BAZEL_VERSION", (Notice.BAZEL_VERSION,))
    if reader.switch("TF_DOWNLOAD_CLANG") and not target.has(Trait.PREFERS_CLANG):
        reader.imply(BAZEL_FLAGS, "TF_DOWNLOAD_CLANG", ("--config=download_clang", "--action_env=TF_DOWNLOAD_CLANG=1"))
    mlir_kernels = "TF_ENABLE_MLIR_GENERATED_GPU_KERNELS"
    if reader.accelerator is Accelerator.ROCM and reader.switch(mlir_kernels):
        reader.imply(BAZEL_FLAGS, mlir_kernels, ("--define=tensorflow_enable_mlir_generated_gpu_kernels=1",))

    wants_sycl = target.has(Trait.SYCL) and reader.switch("TF_NEED_OPENCL_SYCL")
    if wants_sycl and reader.switch("TF_NEED_COMPUTECPP") is not False:
        message = "SYCL through ComputeCpp is not supported: its maker has withdrawn it."
        fix = "Set TF_NEED_COMPUTECPP=0 for triSYCL, or turn SYCL off."
        reader.findings.append(error(Error.UNSUPPORTED, message, fix))
    searches_for_cuda = reader.accelerator is Accelerator.CUDA and target.has(Trait.CUDA_SEARCH)
    if searches_for_cuda and "TF_CUDA_CONFIG_REPO" in reader.settings:
        message = "TF_CUDA_CONFIG_REPO makes the rules take a ready-made configuration, and ignore every CUDA choice."
        fix = "Unset it, or if that is what you want: --ignore=unsupported"
        reader.findings.append(error(Error.UNSUPPORTED, message, fix))


def _unread(reader: _Reader, any_release: bool) -> Iterator[Finding]:
    """The variables that look as if they were meant for the build, and have no effect."""
    known = {*WITHOUT_AN_OPTION, *_COMMON_NAMES}
    for option in OPTIONS:
        known.update(spellings(option, reader.target), [option.variable])
        if any_release or option.facts.stock.by_hand:
            known.update(option.facts.stock.every_name)
    unread = []
    for name, setting in reader.settings.items():
        if name in known or setting.text.lower() in ("0", "false", "no", "n"):
            continue
        if name in STOCK_VARIABLES or name.startswith("TF_NEED_"):
            unread.append(name)
        elif name.startswith(_OUR_PREFIXES):
            import difflib

            for close in difflib.get_close_matches(name, sorted(known), 1, 0.92):
                message = f"{setting.source} means nothing to the build."
                yield warning(Notice.VARIABLE_MISSPELT, message, f"Did you mean {close}?")
    if unread:
        yield remark(Notice.VARIABLE_UNREAD, f"{reader.target.title} does not read {listed(unread, 'or')}.")
