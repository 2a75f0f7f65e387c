"""GPU targets against what can compile them, and against the GPUs and the driver that are here."""

from collections.abc import Iterator

from packaging.version import Version

from detectors.compilers import Compiler
from wizard.model import capabilities, nvidia
from wizard.model.capabilities import Capability
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding, error, listed, note, warning


def check(choices: Choices) -> Iterator[Finding]:
    targets = choices.cuda.capabilities if choices.cuda else ()
    for gpu in {gpu.capability: gpu for gpu in choices.machine.scan("gpus").found}.values() if targets else ():
        own = Capability(gpu.capability).dotted
        code, here = f"Code for {choices['cuda-capabilities']}", f"this machine's {gpu.name} ({own})"
        fix = f"Fine if it is for another machine. Otherwise add {own}."
        if not any(item.runs_on(gpu.capability) for item in targets):
            yield warning("gpu-not-covered", f"{code} will not run on {here}.", fix, "cuda-capabilities")
        elif not any(item._replace(ptx=False).runs_on(gpu.capability) for item in targets):
            # If it was derived from other GPUs, that is reason enough to derive it again.
            severity = warning if choices.values["cuda-capabilities"].remembered else note
            yield severity(
                "gpu-not-covered", f"{code} is compiled again when it starts on {here}.", fix, "cuda-capabilities"
            )
    accelerator = choices.values["accelerator"]
    if accelerator.remembered and accelerator.text == "cpu" and (gpus := choices.machine.scan("gpus").found):
        message = f"The saved build is for the CPU, and {gpus[0].name} is seen now."
        yield note("gpu-unused", message, "To use it: --accelerator=cuda", "accelerator")


def fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    for item in cuda.capabilities:
        if reason := _release_obstacle(choices, item):
            fix = "Leave it out, or build a release that has it."
            yield error("capability-unsupported", f"{reason}.", fix, "cuda-capabilities")
        elif reason := _toolkit_obstacle(cuda, item):
            blamed = ("cuda-version", "cuda-path", "cuda-capabilities")
            yield error("capability-unsupported", f"{reason}.", "Leave it out, or choose another CUDA.", *blamed)
    yield from _driver(choices, cuda)


def clang_fit(cuda: Cuda, compiler: Compiler) -> Iterator[Finding]:
    if unknown := [item for item in cuda.capabilities if _clang_lacks(cuda, compiler, item)]:
        needed = max(map(_first_clang, unknown))
        message = f"{compiler} ({compiler.how}) cannot compile for {capabilities.dotted(unknown)}."
        fix = f"Let nvcc compile GPU code, or use clang {needed} or later."
        yield error("capability-unsupported", message, fix, "cuda-compiler", "compiler", "cuda-capabilities")


def obstacle(choices: Choices, cuda: Cuda, compiler: Compiler | None, item: Capability) -> bool:
    return bool(
        _release_obstacle(choices, item)
        or _toolkit_obstacle(cuda, item)
        or cudnn_obstacle(cuda.cudnn_version, item)
        or (compiler and _clang_lacks(cuda, compiler, item))
    )


def cudnn_obstacle(version: str, item: Capability) -> str:
    cudnn = Version(version or "0")
    if item.number >= 100 and version and cudnn < Version("9.7"):
        return "9.7 or later"
    if item.number < 75 and cudnn >= Version("9.11"):
        return "9.10 or earlier"
    return "8.8 or earlier" if item.number < 50 and cudnn >= Version("8.9") else ""


def _release_obstacle(choices: Choices, item: Capability) -> str:
    target = choices.target
    if Version(item.dotted.rstrip("a")) < Version(oldest := target.oldest.get("capability", "0")):
        return f"{target.title} does not use a GPU of {item.dotted}: it starts at {oldest}"
    if (item.number >= 100 and not target.has("capability-100")) or (item.suffix and not target.has("capability-90a")):
        return f"The CUDA rules of {target.title} do not take {item.dotted}"
    return ""


def _toolkit_obstacle(cuda: Cuda, item: Capability) -> str:
    asked = cuda.toolkit.architectures if cuda.toolkit else None
    facts = nvidia.capabilities().get(item.number)
    if item.number in (asked or nvidia.architectures(cuda.series)) or not (asked or facts):
        return ""
    span = [
        f"{word} {facts[key]}"
        for word, key in (("came with", "since"), ("was dropped in", "dropped"))
        if facts and key in facts
    ]
    return f"CUDA {cuda.series} cannot compile for {item.dotted}" + (f", which {listed(span)}" if span else "")


def _first_clang(item: Capability) -> int:
    return max(int(nvidia.capabilities().get(item.number, {}).get("clang", 0)), 18 * bool(item.suffix))


def _clang_lacks(cuda: Cuda, compiler: Compiler, item: Capability) -> bool:
    return cuda.compiler == compiler.family == "clang" and compiler.version.major < _first_clang(item)


def _driver(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    driver = next((gpu.driver for gpu in choices.machine.scan("gpus").found), "")
    floor = nvidia.oldest_driver(cuda.series)
    if driver and floor and Version(driver) < Version(floor):
        message = f"CUDA {cuda.series} needs driver {floor} to run, and this machine has {driver}."
        fix = "Fine if it is for another machine. Otherwise update the driver, or choose an older CUDA."
        yield warning("driver-too-old", message, fix, "cuda-version", "cuda-path")
