"""Gives every option its value: what was asked for, and for the rest what the checks rank best."""

from collections.abc import Sequence

from wizard.inputs.layers import Layer
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.machine import Machine
from wizard.resolve import features, general, toolchain
from wizard.resolve.resolver import Resolver
from wizard.targets.target import Target


def resolve(target: Target, machine: Machine, request: Layer, avoid: Sequence[FailedToolchain] = ()) -> Choices:
    resolver = Resolver(Choices(target, machine), request, avoid)
    machine.start(
        scan for scan, option in (("python", "python"), ("compilers", "compiler")) if option not in request.values
    )
    resolver.settle("ignore")
    general.accelerator(resolver)
    general.python(resolver)
    general.goal(resolver)
    general.rocm(resolver)
    toolchain.choose(resolver)
    general.mpi(resolver)
    general.bazel(resolver)
    features.settle(resolver)
    return resolver.finish()
