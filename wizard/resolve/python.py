"""The Python to build for."""

from collections.abc import Sequence
from functools import partial

from detectors.python import Python
from detectors.scan import FoundVia
from wizard.checks import python, python_packages
from wizard.model.findings import note
from wizard.model.ids import Notice
from wizard.model.option import Origin
from wizard.options.table import PYTHON, PYTHON_LIB, PYTHON_PATH, PYTHON_VERSION
from wizard.resolve.resolver import Resolver, best

_ONLY_INSTALLED = (FoundVia.PYENV, FoundVia.UV, FoundVia.CONDA)
_ACTIVE = (FoundVia.ACTIVE_VENV, FoundVia.ACTIVE_CONDA)


def choose(resolver: Resolver) -> None:
    choices = resolver.choices
    found = _in_order_of_preference(resolver.candidates(PYTHON))
    wanted = resolver.asked(PYTHON_VERSION)
    matching = [candidate for candidate in found if candidate.series == wanted]
    choices.python = best(matching or found, partial(python.fit, choices))
    resolver.record_found(PYTHON, choices.python)
    if choices.python and not wanted:
        _report_unused_environment(resolver, found[0], choices.python)
    _choose_version(resolver, choices.python)
    _choose_paths(resolver, choices.python)


def _in_order_of_preference(found: Sequence[Python]) -> list[Python]:
    """Those in use keep their order. Of those that are only installed, the newest is preferred."""
    in_use = [one for one in found if one.how.via not in _ONLY_INSTALLED]
    installed = [one for one in found if one.how.via in _ONLY_INSTALLED]
    return in_use + sorted(installed, key=lambda one: one.version, reverse=True)


def _report_unused_environment(resolver: Resolver, first: Python, used: Python) -> None:
    if first is not used and first.how.via in _ACTIVE:
        objection = next(python.fit(resolver.choices, first))
        message = f"The {first.how} is not used. {objection.message}"
        resolver.report(note(Notice.PYTHON_SKIPPED, message, f"Install the wheel with {used.path}.", PYTHON))


def _choose_version(resolver: Resolver, interpreter: Python | None) -> None:
    supported = resolver.target.pythons
    series = interpreter.series if interpreter else None
    if supported and series not in supported and not resolver.asked(PYTHON):
        newest = max(supported, key=lambda one: (not one.free_threaded, one))
        resolver.derive(PYTHON_VERSION, newest, Origin.DEFAULT, "the newest that the release has a lock file for")
    else:
        resolver.derive(PYTHON_VERSION, series, reason="the interpreter's")


def _choose_paths(resolver: Resolver, interpreter: Python | None) -> None:
    choices = resolver.choices
    resolver.derive(PYTHON_LIB, interpreter.site_packages if interpreter else None, reason="the interpreter's")
    from_shell = tuple(resolver.host.folders("PYTHONPATH"))
    is_needed = choices[PYTHON_LIB] in from_shell
    if interpreter and python_packages.needs_shell_path(choices, interpreter):
        is_needed = True
    resolver.derive(PYTHON_PATH, from_shell if is_needed else (), reason="PYTHONPATH")
