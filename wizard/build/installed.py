"""Checks the installed framework: that it imports, that it is what was configured, and that it computes."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from detectors.host import read
from detectors.process import Run
from detectors.registry import AMD_GPUS, NVIDIA_GPUS
from wizard.errors import Refusal
from wizard.model import capabilities
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error
from wizard.model.ids import Error
from wizard.model.recipe import Recipe
from wizard.options.table import ACCELERATOR, CUDA_CAPABILITIES, PYTHON

_SECONDS = 600  # the driver may have to compile PTX first
_RIGHT_TOTAL = 512  # of the product of two 8 by 8 matrices of ones
_INSTALL_AGAIN = "Install the wheel that you built, with --force-reinstall if pip says that it is there already."
# From what a failed run printed, to its likely cause and the fix. The first that matches counts.
_CAUSES = (
    (
        r"Illegal instruction|was compiled to use \w+ instructions",
        "It was built for instructions that this CPU lacks.",
        "Build again without -march or -mavx flags in --opt-flags.",
    ),
    (
        r"NumPy 1\.x|_ARRAY_API not found|numpy\.core\S* failed to import|numpy\.dtype size changed",
        "It was built for NumPy 1, and a newer one is installed.",
        "Install an older one: {python} -m pip install 'numpy<2'",
    ),
    (
        r"GLIBCXX_[\d.]+' not found|CXXABI_[\d.]+' not found",
        "This Python loads an older C++ library than the compiler's.",
        "In a conda environment, run: conda install -c conda-forge libstdcxx-ng",
    ),
    (
        r"cannot open shared object file|file too short|invalid ELF",
        "A library that it needs is missing or damaged.",
        "If the library is its own, install the wheel again. Otherwise add the library's folder to LD_LIBRARY_PATH.",
    ),
    (
        r"undefined symbol",
        "Its files, or the libraries that they load, come from different builds.",
        "Uninstall every copy of it, and install the wheel again.",
    ),
    (
        r"INVALID_PTX|UNSUPPORTED_PTX|no kernel image",
        "It has no code that this GPU and its driver can run.",
        "Build again with this GPU in --cuda-capabilities.",
    ),
    (r"No module named '{module}'", "It is not installed in this Python.", "Install the wheel that you built."),
    (r"No module named", "A package that it needs is missing.", "See which: {python} -m pip check"),
)


class Installed(NamedTuple):
    version: str
    devices: list[str]  # those on which it computed the right result
    findings: list[Finding]


def examine(choices: Choices, recipe: Recipe) -> Installed:
    python = choices[PYTHON]
    if not recipe.module:
        raise Refusal("The goal of this configuration is not a Python wheel, so there is no install to check.")
    if not python:
        raise Refusal("No Python is chosen. Name the one that it is installed in with --python.")
    # From an empty folder, since in the checkout Python would import the source in place of the install.
    source = read(f"{os.path.dirname(__file__)}/installed_probe.py")
    run = choices.host.runner.run([python, "-c", source, recipe.module], choices.host.env, _SECONDS)
    said = [json.loads(line) for line in re.findall(r"(?m)^configure-wizard:(\{.*\})$", run.output)]
    build = said[0] if said else {}
    computed = [facts for facts in said[1:] if facts["total"] == _RIGHT_TOTAL]

    findings = list(_differences(choices, build)) if build else []
    if not run.ok:
        findings.append(_failure(run, python, recipe.module, has_imported=bool(build)))
    elif wrong := [facts["device"] for facts in said[1:] if facts not in computed]:
        message = f"It computes a wrong result on {wrong[0]}."
        findings.append(error(Error.INSTALL_BROKEN, message, "Build again with the default --opt-flags."))
    elif not findings and _gpu_is_expected(choices) and not any(facts["is_gpu"] for facts in computed):
        findings.append(_unseen_gpu(run, recipe))
    return Installed(build.get("version", ""), [facts["device"] for facts in computed], findings)


def _differences(choices: Choices, build: dict[str, str]) -> Iterator[Finding]:
    target, accelerator = choices.target, str(choices[ACCELERATOR])
    installed = tuple(map(int, re.findall(r"\d+", build["version"])[:2]))
    if target.version and installed != target.version.release[:2]:
        message = f"Version {build['version']} is installed, and the checkout is {target.title}."
    elif build.get("accelerator", accelerator) != accelerator:
        message = f"The installed build is for {build['accelerator']}, and you chose {accelerator}."
    elif build.get("capabilities") and _numbers(build["capabilities"]) != _numbers(choices.text(CUDA_CAPABILITIES)):
        chosen = capabilities.names(choices[CUDA_CAPABILITIES])
        message = f"The installed build is for the GPUs {build['capabilities']}, and you chose {chosen}."
    else:
        return
    yield error(Error.INSTALL_DIFFERS, message, _INSTALL_AGAIN)


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", text.replace(".", "")))


def _failure(run: Run, python: str, module: str, has_imported: bool) -> Finding:
    errors = re.findall(r"(?m)^[\w.]*Error: .*\S", run.output)
    own_words = errors[0] if errors else f"Python {run.problem}"
    what = "It fails to compute" if has_imported else f"`import {module}` fails in {python}"
    for pattern, cause, fix in _CAUSES:
        if re.search(pattern.replace("{module}", module), f"{run.output}\n{run.problem}"):
            advice = f"Likely cause: {cause} {fix.format(python=shlex.quote(python))}"
            return error(Error.INSTALL_BROKEN, f"{what}: {own_words}", advice)
    advice = f"The cause is not known. To see all of it, run in an empty folder: {python} -c 'import {module}'"
    return error(Error.INSTALL_BROKEN, f"{what}: {own_words}", advice)


def _gpu_is_expected(choices: Choices) -> bool:
    if choices[ACCELERATOR] is Accelerator.CUDA:
        return bool(choices.machine.scan(NVIDIA_GPUS).found)
    return choices[ACCELERATOR] is Accelerator.ROCM and bool(choices.machine.scan(AMD_GPUS).found)


def _unseen_gpu(run: Run, recipe: Recipe) -> Finding:
    reason = re.search(
        r"(Cannot dlopen|Could not (load|find)|Ignoring visible gpu|failed call to cuInit).*", run.output
    )
    message = f"This machine has a GPU, and it does not use it. {reason[0][:300] if reason else ''}".strip()
    if recipe.extra:
        fix = f"Install the wheel with [{recipe.extra}] after its name, which brings the GPU libraries."
    else:
        fix = "Add the folders of the GPU libraries to LD_LIBRARY_PATH."
    return error(Error.INSTALL_BROKEN, message, f"{fix} Also see that CUDA_VISIBLE_DEVICES does not hide the GPU.")
