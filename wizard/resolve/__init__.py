"""Gives every option its value: what was asked for, and for the rest what the checks rank best.

An option with a fixed default needs no code here. Any other gets its value in the module of its topic.
"""

from collections.abc import Sequence

from detectors.compilers import Family
from detectors.registry import COMPILERS, PYTHONS, TOOLKITS
from wizard.inputs.layers import Layer
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.machine import Machine
from wizard.model.target import Target
from wizard.options.table import COMPILER, CUDA_PATH, PYTHON
from wizard.resolve import bazel, features, general, python, toolchain
from wizard.resolve.resolver import Resolver


def resolve(target: Target, machine: Machine, request: Layer, avoid: Sequence[FailedToolchain] = ()) -> Choices:
    # The slowest probes start at once, to run beside the rest.
    if COMPILER.content_in(request.values) in (None, *(family.value for family in Family)):
        machine.start(COMPILERS)
    if toolkit := CUDA_PATH.content_in(request.values):
        machine.start_inspecting(TOOLKITS, toolkit)
    if PYTHON not in request.values:
        machine.start(PYTHONS)

    resolver = Resolver(Choices(target, machine), request, avoid)
    general.choose_accelerator(resolver)
    python.choose(resolver)
    general.choose_goal(resolver)
    general.choose_rocm(resolver)
    toolchain.choose(resolver)
    general.choose_mpi(resolver)
    bazel.choose(resolver)
    features.choose(resolver)
    return resolver.finish()
