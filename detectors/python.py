"""Python interpreters."""

import os
import re
import sys
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.host import Host, below, capture, first, is_program, parent, read
from detectors.scan import GIVEN, FoundVia, How, Place, Scan, Unusable, not_a, survey

# Runs on Python 2.7 too.
_PROBE = (
    "import sys, sysconfig as c; print('python|%d.%d.%d|' % sys.version_info[:3]"
    " + '|'.join([c.get_path('purelib'), c.get_path('include'), getattr(sys, 'abiflags', '')]))"
)


class Series(NamedTuple):
    """A Python version as far as it matters to a build, such as 3.11 or 3.13-ft."""

    major: int
    minor: int
    free_threaded: bool = False

    @property
    def number(self) -> Version:
        return Version(f"{self.major}.{self.minor}")

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}{'-ft' if self.free_threaded else ''}"


class Python(NamedTuple):
    path: str
    version: Version
    how: How
    site_packages: str
    headers: str  # the folder of Python.h, if it is installed
    free_threaded: bool = False

    @property
    def series(self) -> Series:
        return Series(self.version.major, self.version.minor, self.free_threaded)

    @property
    def label(self) -> str:
        return str(self.version)


def find(host: Host) -> Scan[Python]:
    """Those in use come first: the active environment, then PATH. Those that are only installed follow."""
    pyenv = host.folders("PYENV_ROOT") or host.places("~/.pyenv")
    uv = host.folders("UV_PYTHON_INSTALL_DIR") or host.places("~/.local/share/uv/python")
    conda = places.conda(host)

    active = places.at(FoundVia.ACTIVE_VENV, host.folders("VIRTUAL_ENV"))
    active += [place for place in conda if place.how.via is FoundVia.ACTIVE_CONDA]
    installed = []
    for root in pyenv:
        installed += places.at(FoundVia.PYENV, below(root, "versions/*"))
    for root in uv:
        installed += places.at(FoundVia.UV, below(root, "*python-*"))
    installed += places.modules(host, "[Pp]ython*")

    candidates = _interpreters(active) + _on_path(host) + _interpreters(installed + conda)
    searched = [*(place.path for place in active), *host.search_path, *pyenv, *uv]
    scan = survey(candidates, partial(inspect, host), _identity, searched)
    if scan.found:
        return scan
    own = inspect(host, sys.executable, How(FoundVia.WIZARDS_OWN))
    return Scan([own], searched, scan.problems) if isinstance(own, Python) else scan


def inspect(host: Host, path: str, how: How = GIVEN) -> Python | Unusable:
    if os.path.isdir(path):
        path = first([path], "bin/python3", "bin/python") or path
    if not is_program(path):
        return not_a("program", path)
    return _from_files(path, how) or _from_running(host, path, how)


def _on_path(host: Host) -> list[Place]:
    programs = host.programs(r"python(?:[23](?:\.\d+t?)?)?")
    # What `python3` starts comes before the other names in its folder.
    order = {folder: index for index, folder in enumerate(dict.fromkeys(map(parent, programs)))}
    programs.sort(key=lambda path: (order[parent(path)], not path.endswith("/python3")))
    found = []
    for path in programs:
        if path.endswith("/shims/python3"):
            found += _pyenv_selection(host, parent(path, 2))
        elif not parent(path).endswith("/shims") and not _is_own(parent(path, 2)):
            found.append(places.on_path(host, path))
    return found


def _identity(path: str) -> str:
    """A venv's interpreter is a link to its base, and still another Python."""
    real = os.path.realpath(path)
    return f"{parent(path, 2)}:{real}" if _is_in_venv(path) else real


def _is_in_venv(interpreter: str) -> bool:
    return os.path.exists(f"{parent(interpreter, 2)}/pyvenv.cfg")


def _interpreters(prefixes: Iterable[Place]) -> list[Place]:
    found = [Place(first([prefix], "bin/python3", "bin/python"), how) for prefix, how in prefixes]
    return [place for place in found if place.path]


def _is_own(prefix: str) -> bool:
    """The environment that pipx or uv made for the wizard; `uvx` puts it on PATH."""
    if prefix != sys.prefix:
        return False
    return "/uv/" in prefix or bool(first([prefix], "pipx_metadata.json", "uv-receipt.toml"))


def _pyenv_selection(host: Host, root: str) -> list[Place]:
    """What pyenv's shims stand for. Running one takes as long as all other detection."""
    local = ""
    folder = host.env.get("PWD", "/")
    while not local and folder != parent(folder):
        local = read(f"{folder}/.python-version")
        folder = parent(folder)
    selected = host.env.get("PYENV_VERSION", "").replace(":", " ") or local or read(f"{root}/version")
    prefixes = [path for name in selected.split() for path in below(f"{root}/versions", name, f"{name}.*")]
    return _interpreters(places.at(FoundVia.PYENV_SELECTED, prefixes))


def _from_files(path: str, how: How) -> Python | None:
    """None unless it has the usual layout."""
    real = os.path.realpath(path)
    base, name = parent(real, 2), os.path.basename(real)
    series = capture(r"^python(\d\.\d+)t?$", name)
    if not series or not first([base], f"lib/{name}/os.py", f"lib64/{name}/os.py"):
        return None
    if _is_in_venv(path):
        site = first([parent(path, 2)], f"lib/{name}/site-packages")
    else:
        layouts = (f"lib64/{name}/site-packages", f"lib/{name}/site-packages", f"local/lib/{name}/dist-packages")
        site = first([base], *layouts, "lib/python3/dist-packages")
    if not site:
        return None
    headers = parent(first([base], f"include/{name}/Python.h", f"include/{name}m/Python.h"))
    exact = capture(r'PY_VERSION\s+"(\d+\.\d+\.\d+)', read(f"{headers}/patchlevel.h")) if headers else ""
    return Python(path, Version(exact or series), how, site, headers, free_threaded=name.endswith("t"))


def _from_running(host: Host, path: str, how: How) -> Python | Unusable:
    run = host.run(path, "-E", "-c", _PROBE)
    answer = re.search(r"^python\|(\d+\.\d+\.\d+)\|(.*)\|(.*)\|(\w*)$", run.output, re.M)
    if not answer:
        return run.unusable(path, "Python", "gave another answer")
    version, site, headers, abi_flags = answer.groups()
    if not os.path.exists(f"{headers}/Python.h"):
        headers = ""
    return Python(path, Version(version), how, site, headers, free_threaded="t" in abi_flags)
