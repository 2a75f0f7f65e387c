"""The Python to build for."""

import os
from collections.abc import Iterator

from packaging.version import Version

from detectors.python import Python
from wizard.checks import python_packages, tested
from wizard.checks.advice import install
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, listed, note, warning


def check(choices: Choices) -> Iterator[Finding]:
    target, python, version = choices.target, choices.python, choices["python-version"]
    downloads = target.has("python-download")
    if not python:
        if not choices["python"] and target.has("python-path"):
            yield error("python-missing", "No Python is installed.", _get(choices, version), "python")
        yield from _series(choices, version)
        return
    if python.series == version or not downloads:
        yield from fit(choices, python)
    else:
        yield from _series(choices, version)
    if python.series != version:
        message = f"The build is for Python {version}, and {python.path} is {python.series}."
        if not downloads or choices.values["python"].chosen:
            yield error("python-version", message, _get(choices, version), "python-version", "python")
        else:
            # An old packaging script tags the wheel after the interpreter that runs it.
            harmless = choices.values["python-version"].chosen and not target.has("python-script")
            message += f" Bazel downloads {version}, but no Python here could install the wheel."
            yield (note if harmless else warning)("python-version", message, _get(choices, version), "python")
    if (site := choices["python-lib"]) and not os.path.isdir(site):
        fix = "Fine if it is an install target. Otherwise leave it to detection."
        yield warning("python-lib", f"Site-packages {site} does not exist.", fix, "python-lib")
    yield from python_packages.check(choices, python)


def fit(choices: Choices, python: Python) -> Iterator[Finding]:
    yield from _series(choices, python.series)
    if not python.headers and not choices.target.has("python-download"):
        package = f"python{python.series}"
        fix = install(choices, f"{package}-dev", f"{package}-devel", f"python={python.series}")
        yield error("python-headers", f"{python.path} has no Python.h.", fix, "python")


def _series(choices: Choices, series: str) -> Iterator[Finding]:
    target = choices.target
    if not series:
        return
    if target.pythons and series not in target.pythons:
        message = f"{target.title} has no lock file for Python {series}, only for {listed(target.pythons)}."
        yield error("python-version", message, _get(choices, target.pythons[-1]), "python-version", "python")
        return
    versions = target.tested.get("python", "")
    row = tested.Row("Python", versions, 2, "python-version", "python-version", ("python",))
    # A lock file shows that the release supports a version, also one that the table lacks.
    risk = "" if target.pythons else "Each new Python has needed changes in the source."
    fix = _get(choices, versions.rpartition("-")[2])
    yield from tested.compare(target, row, Version(series.removesuffix("-ft")), fix, risk)


def _get(choices: Choices, series: str) -> str:
    series = series.removesuffix("-ft") or "3"
    return f"Choose a Python that fits, or install one: conda create -n py{series} python={series}"
