"""The packages that a release's build takes from the chosen Python."""

import re
import shlex
from collections.abc import Iterator, Sequence

from packaging.version import Version

from detectors.python import Python
from detectors.python_packages import installed_version, missing_modules
from wizard.model.alternatives import Goal
from wizard.model.choices import Choices
from wizard.model.findings import Finding, warning
from wizard.model.ids import Notice
from wizard.options.table import GOAL, PYTHON, PYTHON_PATH
from wizard.wording import listed

_SETUPTOOLS_THAT_MAKES_WHEELS = Version("70.1")


def check(choices: Choices, python: Python) -> Iterator[Finding]:
    path = choices[PYTHON_PATH]
    requirements = _by_name(choices)
    if missing := _missing(choices, python, tuple(requirements), path):
        message = f"The build imports {listed(missing)}, which {python.path} lacks."
        yield warning(Notice.PYTHON_MODULES, message, _pip(python, [requirements[name] for name in missing]), PYTHON)
    if missing := _missing_for_packaging(choices, python):
        message = f"The last step of the build, which makes the wheel, needs {listed(missing)}. {python.path} lacks it."
        yield warning(Notice.PYTHON_MODULES, message, _pip(python, missing), PYTHON)
    for name, requirement in requirements.items():
        bounds = requirement.removeprefix(name)
        version = choices.machine.ask(installed_version, python, name, path) if bounds else None
        if version and not _meets(version, bounds):
            message = f"{choices.target.title} asks for {requirement}, and {python.path} has {name} {version}."
            yield warning(Notice.PYTHON_PACKAGE_VERSION, message, _pip(python, [requirement]), PYTHON)


def needs_shell_path(choices: Choices, python: Python) -> bool:
    """Whether modules that the build imports come from the shell's PYTHONPATH, as on many clusters."""
    path, modules = tuple(choices.host.folders("PYTHONPATH")), tuple(_by_name(choices))
    return bool(path) and _missing(choices, python, modules, path) != _missing(choices, python, modules, ())


def _by_name(choices: Choices) -> dict[str, str]:
    return {re.split(r"[<>=~!]", requirement)[0]: requirement for requirement in choices.target.python_packages}


def _missing(choices: Choices, python: Python, modules: tuple[str, ...], path: tuple[str, ...]) -> list[str]:
    if not modules:
        return []
    return list(choices.machine.ask(missing_modules, python, modules, path) or [])


def _missing_for_packaging(choices: Choices, python: Python) -> list[str]:
    if choices[GOAL] is not Goal.WHEEL:
        return []
    path = tuple(choices.host.folders("PYTHONPATH"))  # that step runs in the user's shell
    missing = _missing(choices, python, choices.target.packaging_modules, path)
    if missing == ["wheel"]:
        setuptools = choices.machine.ask(installed_version, python, "setuptools", path)
        if setuptools and setuptools >= _SETUPTOOLS_THAT_MAKES_WHEELS:
            return []
    return missing


def _meets(version: Version, bounds: str) -> bool:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        return version in SpecifierSet(bounds)
    except InvalidSpecifier:
        return True  # a checkout's own typo says nothing about this Python


def _pip(python: Python, requirements: Sequence[str]) -> str:
    return shlex.join([python.path, "-m", "pip", "install", *requirements])
