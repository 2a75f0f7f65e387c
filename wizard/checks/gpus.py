"""GPU targets against what can compile them, and against the GPUs and the driver that are here."""

from collections.abc import Iterator

from packaging.version import Version

from detectors.compilers import Compiler
from detectors.gpus import Gpu
from detectors.registry import NVIDIA_GPUS
from wizard.model import capabilities, nvidia
from wizard.model.alternatives import Accelerator
from wizard.model.capabilities import Capabilities, Capability
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding, error, note, warning
from wizard.model.ids import Error, Notice
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, COMPILER, CUDA_CAPABILITIES, CUDA_COMPILER, CUDA_PATH, CUDA_VERSION
from wizard.wording import listed

_FIRST_CLANG_WITH_SUFFIXES = 18


def check(choices: Choices) -> Iterator[Finding]:
    if choices.cuda and choices.cuda.capabilities:
        one_of_each = {gpu.capability: gpu for gpu in choices.machine.scan(NVIDIA_GPUS).found}
        for gpu in one_of_each.values():
            yield from _runs_on(choices, choices.cuda.capabilities, gpu)
    if choices.value(ACCELERATOR).remembered and choices[ACCELERATOR] is Accelerator.CPU:
        for gpu in choices.machine.scan(NVIDIA_GPUS).found[:1]:
            message = f"The saved build is for the CPU, and {gpu.name} is seen now."
            yield note(Notice.GPU_UNUSED, message, "To use it: --accelerator=cuda", ACCELERATOR)


def fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    for item in cuda.capabilities:
        if reason := _release_obstacle(choices.target, item):
            fix = "Leave it out, or build a release that has it."
            yield error(Error.CAPABILITY_UNSUPPORTED, f"{reason}.", fix, CUDA_CAPABILITIES)
        elif reason := _toolkit_obstacle(cuda, item):
            fix = "Leave it out, or choose another CUDA."
            yield error(Error.CAPABILITY_UNSUPPORTED, f"{reason}.", fix, CUDA_VERSION, CUDA_PATH, CUDA_CAPABILITIES)
    yield from _driver(choices, cuda)


def clang_fit(cuda: Cuda, compiler: Compiler) -> Iterator[Finding]:
    if unknown := [item for item in cuda.capabilities if _clang_lacks(cuda, compiler, item)]:
        message = f"{compiler} ({compiler.how}) cannot compile for {capabilities.dotted(unknown)}."
        fix = f"Let nvcc compile GPU code, or use clang {max(map(_first_clang, unknown))} or later."
        yield error(Error.CAPABILITY_UNSUPPORTED, message, fix, CUDA_COMPILER, COMPILER, CUDA_CAPABILITIES)


def can_build_for(target: Target, cuda: Cuda, compiler: Compiler | None, item: Capability) -> bool:
    if _release_obstacle(target, item) or _toolkit_obstacle(cuda, item):
        return False
    if cuda.cudnn_version and cudnn_needed(cuda.cudnn_version, item):
        return False
    return not (compiler and _clang_lacks(cuda, compiler, item))


def cudnn_needed(cudnn: Version, item: Capability) -> str:
    """The versions that a GPU needs, if this one is not among them."""
    if item.number >= 100 and cudnn < Version("9.7"):
        return "9.7 or later"
    if item.number < 75 and cudnn >= Version("9.11"):
        return "9.10 or earlier"
    if item.number < 50 and cudnn >= Version("8.9"):
        return "8.8 or earlier"
    return ""


def _runs_on(choices: Choices, targets: Capabilities, gpu: Gpu) -> Iterator[Finding]:
    own = Capability(gpu.capability).dotted
    code, here = f"Code for {choices.text(CUDA_CAPABILITIES)}", f"this machine's {gpu.name} ({own})"
    fix = f"Fine if it is for another machine. Otherwise add {own}."
    if not any(item.runs_on(gpu.capability) for item in targets):
        yield warning(Notice.GPU_NOT_COVERED, f"{code} will not run on {here}.", fix, CUDA_CAPABILITIES)
    elif not any(item.machine_code.runs_on(gpu.capability) for item in targets):
        # If it was derived from other GPUs, that is reason enough to derive it again.
        report = warning if choices.value(CUDA_CAPABILITIES).remembered else note
        yield report(
            Notice.GPU_NOT_COVERED, f"{code} is compiled again when it starts on {here}.", fix, CUDA_CAPABILITIES
        )


def _release_obstacle(target: Target, item: Capability) -> str:
    if item.number < target.oldest.capability:
        oldest = Capability(target.oldest.capability)
        return f"{target.title} does not use a GPU of {item.dotted}: it starts at {oldest.dotted}"
    has_unknown_number = item.number >= 100 and not target.has(Trait.CAPABILITY_100)
    has_unknown_suffix = item.suffix and not target.has(Trait.CAPABILITY_90A)
    if has_unknown_number or has_unknown_suffix:
        return f"The CUDA rules of {target.title} do not take {item.dotted}"
    return ""


def _toolkit_obstacle(cuda: Cuda, item: Capability) -> str:
    """An installed nvcc has been asked. For any other, our table has to do."""
    from_nvcc = cuda.toolkit.architectures if cuda.toolkit else frozenset()
    generation = nvidia.gpu_generations().get(item.number)
    if item.number in (from_nvcc or nvidia.architectures(cuda.series)):
        return ""
    if not from_nvcc and not generation:  # newer than the table
        return ""
    history = []
    if generation and generation.since:
        history.append(f"came with {generation.since}")
    if generation and generation.dropped:
        history.append(f"was dropped in {generation.dropped}")
    reason = f"CUDA {cuda.series} cannot compile for {item.dotted}"
    return f"{reason}, which {listed(history)}" if history else reason


def _first_clang(item: Capability) -> int:
    generation = nvidia.gpu_generations().get(item.number)
    first = generation.first_clang if generation else 0
    return max(first, _FIRST_CLANG_WITH_SUFFIXES) if item.suffix else first


def _clang_lacks(cuda: Cuda, compiler: Compiler, item: Capability) -> bool:
    return cuda.by_clang and compiler.is_clang and compiler.version.major < _first_clang(item)


def _driver(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    gpus = choices.machine.scan(NVIDIA_GPUS).found
    driver = gpus[0].driver if gpus else ""
    oldest = nvidia.oldest_driver(cuda.series)
    if driver and oldest and Version(driver) < Version(oldest):
        message = f"CUDA {cuda.series} needs driver {oldest} to run, and this machine has {driver}."
        fix = "Fine if it is for another machine. Otherwise update the driver, or choose an older CUDA."
        yield warning(Notice.DRIVER_TOO_OLD, message, fix, CUDA_VERSION, CUDA_PATH)
