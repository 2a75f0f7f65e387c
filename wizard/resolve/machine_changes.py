"""Saved values that nobody chose follow the machine: a GPU that has appeared, or a node with more cores."""

from detectors.registry import AMD_GPUS, NVIDIA_GPUS, ROCM_INSTALLS
from wizard.inputs.layers import Layer
from wizard.model import capabilities
from wizard.model.alternatives import Accelerator
from wizard.model.machine import Machine
from wizard.model.option import AnyOption
from wizard.options.table import ACCELERATOR, CUDA_CAPABILITIES, JOBS, ROCM_TARGETS


def without_outdated(request: Layer, machine: Machine) -> Layer:
    """Where no GPU is seen the saved ones stay, since builds often run on a node or in a container without one."""
    remembered = {option for option, value in request.values.items() if value.remembered}
    if not remembered:
        return request
    outdated: list[AnyOption] = [JOBS]
    if not remembered.isdisjoint((ACCELERATOR, CUDA_CAPABILITIES, ROCM_TARGETS)):
        outdated += _behind_the_gpus(request, machine)
    return request.without(remembered.intersection(outdated))


def _behind_the_gpus(request: Layer, machine: Machine) -> list[AnyOption]:
    nvidia = capabilities.of(gpu.capability for gpu in machine.scan(NVIDIA_GPUS).found)
    amd = tuple(sorted(set(machine.scan(AMD_GPUS).found)))
    outdated: list[AnyOption] = []
    has_usable_gpu = nvidia or (amd and machine.scan(ROCM_INSTALLS).found)
    if has_usable_gpu and ACCELERATOR.content_in(request.values) is Accelerator.CPU:
        outdated.append(ACCELERATOR)
    if nvidia and nvidia != CUDA_CAPABILITIES.content_in(request.values):
        outdated.append(CUDA_CAPABILITIES)
    if amd and amd != ROCM_TARGETS.content_in(request.values):
        outdated.append(ROCM_TARGETS)
    return outdated
