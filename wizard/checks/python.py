"""The Python to build for."""

import os
from collections.abc import Iterator

from packaging.version import Version

from detectors.python import Python, Series
from wizard.checks import python_packages, tested
from wizard.checks.advice import install
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note, warning
from wizard.model.ids import Error, Notice
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import PYTHON, PYTHON_LIB, PYTHON_VERSION
from wizard.wording import listed


def check(choices: Choices) -> Iterator[Finding]:
    target, python, wanted = choices.target, choices.python, choices[PYTHON_VERSION]
    if not python and not choices[PYTHON] and target.has(Trait.PYTHON_PATH):
        yield error(Error.PYTHON_MISSING, "No Python is installed.", _get(wanted.number if wanted else None), PYTHON)
    # Where Bazel downloads Python, the version that is asked for counts and not the interpreter's.
    if python and (python.series == wanted or not target.has(Trait.PYTHON_DOWNLOAD)):
        yield from fit(choices, python)
    elif wanted:
        yield from _is_supported(target, wanted)
    if not python:
        return
    if wanted and python.series != wanted:
        yield _other_version(choices, python, wanted)
    site_packages = choices[PYTHON_LIB]
    if site_packages and not os.path.isdir(site_packages):
        fix = "Fine if it is an install target. Otherwise leave it to detection."
        yield warning(Notice.PYTHON_LIB, f"Site-packages {site_packages} does not exist.", fix, PYTHON_LIB)
    yield from python_packages.check(choices, python)


def fit(choices: Choices, python: Python) -> Iterator[Finding]:
    yield from _is_supported(choices.target, python.series)
    if not python.headers and not choices.target.has(Trait.PYTHON_DOWNLOAD):
        package = f"python{python.series}"
        fix = install(choices, f"{package}-dev", f"{package}-devel", f"python={python.series}")
        yield error(Error.PYTHON_HEADERS, f"{python.path} has no Python.h.", fix, PYTHON)


def _other_version(choices: Choices, python: Python, wanted: Series) -> Finding:
    target, fix = choices.target, _get(wanted.number)
    message = f"The build is for Python {wanted}, and {python.path} is {python.series}."
    if PYTHON in choices.chosen or not target.has(Trait.PYTHON_DOWNLOAD):
        return error(Error.PYTHON_VERSION, message, fix, PYTHON_VERSION, PYTHON)
    message += f" Bazel downloads {wanted}, but no Python here could install the wheel."
    # An old packaging script tags the wheel after the interpreter that runs it.
    if PYTHON_VERSION in choices.chosen and not target.has(Trait.PYTHON_SCRIPT):
        return note(Notice.PYTHON_NOT_INSTALLED, message, fix, PYTHON)
    return warning(Notice.PYTHON_NOT_INSTALLED, message, fix, PYTHON)


def _is_supported(target: Target, series: Series) -> Iterator[Finding]:
    if target.pythons and series not in target.pythons:
        message = f"{target.title} has no lock file for Python {series}, only for {listed(target.pythons)}."
        yield error(Error.PYTHON_VERSION, message, _get(target.pythons[-1].number), PYTHON_VERSION, PYTHON)
    elif spans := target.tested.pythons:
        row = tested.Row("Python", spans, 2, (PYTHON,), Notice.PYTHON_UNTESTED, Notice.PYTHON_UNTESTED)
        # A lock file shows that the release supports a version, also one that the table lacks.
        risk = "" if target.pythons else "Each new Python has needed changes in the source."
        yield from tested.compare(target, row, series.number, _get(spans[-1].newest), risk)


def _get(version: Version | None) -> str:
    number = version or 3
    return f"Choose a Python that fits, or install one: conda create -n py{number} python={number}"
