"""The accelerator, Python, ROCm, MPI and Bazel."""

import os

from detectors import wheels
from detectors.host import Host
from detectors.python import Python
from wizard import checks
from wizard.checks import python_packages
from wizard.model.findings import error, listed, note
from wizard.resolve.resolver import Resolver

_ONLY_INSTALLED = ("pyenv", "uv", "conda")
_MEMORY_PER_JOB = 2 << 30


def accelerator(resolver: Resolver) -> None:
    target, machine = resolver.target, resolver.machine
    if resolver.asked("accelerator"):
        resolver.settle("accelerator")
        return
    nvidia = machine.scan("gpus") if target.has("cuda") else None
    amd = machine.scan("amd-gpus").found if target.has("rocm") else ()
    if nvidia and nvidia.found:
        value, reason = "cuda", f"{nvidia.found[0].name} is seen"
    elif amd and machine.scan("rocm").found:
        value, reason = "rocm", f"an AMD GPU ({amd[0]}) and ROCm are seen"
    elif nvidia and nvidia.problems:
        value, reason = "cpu", "the GPU cannot be queried"
        message = f"An NVIDIA GPU may be there and cannot be queried: {nvidia.problems[0]}."
        fix = "Say what to build: --accelerator=cuda with --cuda-capabilities, or --accelerator=cpu."
        resolver.report(error("gpu-unqueryable", message, fix, "accelerator"))
    elif amd:
        value, reason = "cpu", "an AMD GPU is seen, and no ROCm"
        message = f"An AMD GPU ({listed(sorted(set(amd)))}) is seen and ROCm is not, so this is a CPU build."
        resolver.report(note("gpu-unused", message, "To use it, install ROCm.", "accelerator"))
    else:
        value, reason = "cpu", "no GPU is seen" if nvidia else f"{target.title} has no GPU build"
    resolver.settle("accelerator", value, "detected", reason)


def python(resolver: Resolver) -> None:
    choices, target = resolver.choices, resolver.target
    wanted = resolver.asked("python-version")
    found: list[Python] = list(resolver.candidates("python"))
    # Those in use keep their order. Of those that are only installed, the newest is preferred.
    idle = [one for one in found if one.how in _ONLY_INSTALLED]
    found = [one for one in found if one.how not in _ONLY_INSTALLED]
    found += sorted(idle, key=lambda one: one.version, reverse=True)
    matching = [candidate for candidate in found if candidate.series == wanted]
    chosen = resolver.best(matching or found, lambda candidate: checks.python.fit(choices, candidate))
    choices.python = chosen
    if found and chosen and chosen is not found[0] and found[0].how.startswith("active") and not wanted:
        reason = next(checks.python.fit(choices, found[0])).message
        message = f"The {found[0].how} is not used. {reason}"
        resolver.report(note("python-version", message, f"Install the wheel with {chosen.path}.", "python"))
    resolver.record("python", chosen.path if chosen else "", reason=chosen.how if chosen else "")
    version = chosen.series if chosen else ""
    if target.pythons and version not in target.pythons and not resolver.asked("python"):
        newest = [series for series in target.pythons if not series.endswith("-ft")][-1]
        resolver.settle("python-version", newest, reason="the newest that the release has a lock file for")
    else:
        resolver.settle("python-version", version, "detected", "the interpreter's")
    site = resolver.settle("python-lib", chosen.site_packages if chosen else "", "detected", "the interpreter's")
    on_path = resolver.host.folders("PYTHONPATH")
    needed = site in on_path or (chosen and python_packages.needs_shell_path(choices, chosen))
    resolver.settle("python-path", ":".join(on_path) if needed else "", "detected", "PYTHONPATH")


def goal(resolver: Resolver) -> None:
    choices, target = resolver.choices, resolver.target
    library = resolver.settle("goal", "wheel") == "libtensorflow-cc"
    if choices.python and (library or target.has("links-wheel")):
        site = choices["python-lib"] or choices.python.site_packages
        choices.wheel = resolver.machine.ask(_wheel, site, target.wheel)
    if choices.wheel:
        resolver.settle("cxx11-abi", choices.wheel.abi, "detected", f"that of {target.wheel} {choices.wheel.version}")


def _wheel(host: Host, site: str, name: str) -> wheels.Wheel | None:
    return wheels.inspect(site, name)


def rocm(resolver: Resolver) -> None:
    choices = resolver.choices
    if resolver.lock("rocm-path"):
        return
    choices.rocm = resolver.best(resolver.candidates("rocm-path"), lambda found: checks.rocm.fit(choices, found))
    if choices.rocm:
        resolver.record("rocm-path", choices.rocm.path, reason=choices.rocm.how)
    # Left to itself, hipcc compiles for NVIDIA on a machine that also has nvcc.
    resolver.settle("hip-platform", "" if resolver.target.has("rocm-toolkit-path") else "amd")
    if seen := resolver.machine.scan("amd-gpus").found:
        resolver.settle("rocm-targets", ",".join(sorted(set(seen))), "detected", "the GPUs seen")
    else:
        own = resolver.target.rc.evaluate(["rocm"]).value("TF_ROCM_AMDGPU_TARGETS")
        resolver.settle("rocm-targets", ",".join(sorted(own.split(","))), reason="the release's list")


def mpi(resolver: Resolver) -> None:
    if resolver.settle("mpi", "off") == "on" and (found := resolver.candidates("mpi-home")):
        resolver.choices.mpi = found[0]
        resolver.record("mpi-home", found[0].path, reason=found[0].how)


def bazel(resolver: Resolver) -> None:
    choices, system = resolver.choices, resolver.machine.system
    found = sorted(
        resolver.candidates("bazel"), key=lambda one: str(one.version or choices.target.bazel) != choices.target.bazel
    )
    choices.bazel = resolver.best(found, lambda one: checks.bazel.fit(choices, one))
    if choices.bazel:
        resolver.record("bazel", choices.bazel.path, reason=choices.bazel.how)
    jobs = max(1, min(system.cpus, round(system.memory / _MEMORY_PER_JOB) if system.memory else system.cpus))
    resolver.settle("jobs", str(jobs), "detected", f"{system.cpus} cores, {system.memory / 2**30:.0f} GiB")
    resolver.settle("opt-flags", "-Wno-sign-compare")
    compiler = choices.compiler
    if compiler and checks.tools.linker_is_forced(choices):
        folders = [os.path.dirname(compiler.path), *resolver.host.path]
        linker = "" if resolver.host.is_system(compiler.path) else resolver.host.which("ld", folders)
        if linker and not resolver.host.is_system(linker) and choices.heeds("binutils"):
            resolver.settle("binutils", os.path.dirname(linker), "detected", "beside the compiler, or on PATH")
    resolver.settle("action-path", ":".join(checks.tools.folders_off_path(choices)), "detected", "tools on PATH")
