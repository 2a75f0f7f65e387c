"""The accelerator, the goal, ROCm and MPI."""

from functools import partial

from detectors import wheels
from detectors.registry import AMD_GPUS, NVIDIA_GPUS, ROCM_INSTALLS
from wizard.checks import rocm
from wizard.model.alternatives import Accelerator, Goal, HipPlatform
from wizard.model.findings import error, note
from wizard.model.ids import Error, Notice
from wizard.model.option import Origin
from wizard.model.traits import Trait
from wizard.options.table import (
    ACCELERATOR,
    CXX11_ABI,
    GOAL,
    HIP_PLATFORM,
    MPI,
    MPI_HOME,
    PYTHON_LIB,
    ROCM_PATH,
    ROCM_TARGETS,
)
from wizard.resolve.resolver import Resolver, best
from wizard.wording import listed


def choose_accelerator(resolver: Resolver) -> None:
    if resolver.asked(ACCELERATOR):
        resolver.take(ACCELERATOR)
        return
    accelerator, reason = _follow_the_gpu(resolver)
    resolver.derive(ACCELERATOR, accelerator, reason=reason)


def _follow_the_gpu(resolver: Resolver) -> tuple[Accelerator, str]:
    target, machine = resolver.target, resolver.machine
    if resolver.asked(GOAL) is Goal.TFLITE:
        return Accelerator.CPU, "TensorFlow Lite uses neither CUDA nor ROCm"
    nvidia = machine.scan(NVIDIA_GPUS) if target.has(Trait.CUDA) else None
    if nvidia and nvidia.found:
        return Accelerator.CUDA, f"{nvidia.found[0].name} is seen"
    amd = machine.scan(AMD_GPUS).found if target.has(Trait.ROCM) else ()
    if amd and machine.scan(ROCM_INSTALLS).found:
        return Accelerator.ROCM, f"an AMD GPU ({amd[0]}) and ROCm are seen"
    if nvidia and nvidia.problems:
        message = f"An NVIDIA GPU may be there and cannot be queried: {nvidia.problems[0]}."
        fix = "Say what to build: --accelerator=cuda with --cuda-capabilities, or --accelerator=cpu."
        resolver.report(error(Error.GPU_UNQUERYABLE, message, fix, ACCELERATOR))
        return Accelerator.CPU, "the GPU cannot be queried"
    if amd:
        message = f"An AMD GPU ({listed(sorted(set(amd)))}) is seen and ROCm is not, so this is a CPU build."
        resolver.report(note(Notice.GPU_UNUSED, message, "To use it, install ROCm.", ACCELERATOR))
        return Accelerator.CPU, "an AMD GPU is seen, and no ROCm"
    return Accelerator.CPU, "no GPU is seen" if nvidia else f"{target.title} has no GPU build"


def choose_goal(resolver: Resolver) -> None:
    """A result that is loaded together with an installed wheel gets that wheel's ABI."""
    choices, target = resolver.choices, resolver.target
    resolver.take(GOAL)
    if choices[GOAL] is not Goal.CC_LIBRARY and not target.has(Trait.LINKS_WHEEL):
        return
    if choices.python and target.framework:
        site_packages = choices[PYTHON_LIB] or choices.python.site_packages
        choices.wheel = resolver.machine.ask(wheels.inspect, site_packages, target.framework)
    if wheel := choices.wheel:
        resolver.derive(CXX11_ABI, wheel.abi, reason=f"that of {wheel.name} {wheel.version}")


def choose_rocm(resolver: Resolver) -> None:
    choices = resolver.choices
    if resolver.why_locked(ROCM_PATH):
        return
    choices.rocm = best(resolver.candidates(ROCM_PATH), partial(rocm.fit, choices))
    resolver.record_found(ROCM_PATH, choices.rocm)
    if not resolver.target.has(Trait.ROCM_TOOLKIT_PATH):
        # Left to itself, hipcc compiles for NVIDIA on a machine that also has nvcc.
        resolver.derive(HIP_PLATFORM, HipPlatform.AMD, Origin.DEFAULT)
    if seen := resolver.machine.scan(AMD_GPUS).found:
        resolver.derive(ROCM_TARGETS, tuple(sorted(set(seen))), reason="the GPUs seen")
    else:
        own = resolver.target.rc.evaluate(["rocm"]).value("TF_ROCM_AMDGPU_TARGETS")
        resolver.derive(ROCM_TARGETS, tuple(sorted(filter(None, own.split(",")))), Origin.DEFAULT, "the release's list")


def choose_mpi(resolver: Resolver) -> None:
    choices = resolver.choices
    resolver.take(MPI)
    if choices[MPI]:
        choices.mpi = next(iter(resolver.candidates(MPI_HOME)), None)
        resolver.record_found(MPI_HOME, choices.mpi)
