"""Python interpreters."""

import os
import re
import sys
from typing import NamedTuple

from packaging.version import Version

from detectors import places
from detectors.host import Host, below, capture, first, is_program, names, parent, read
from detectors.scan import Scan, Unusable, survey

# Runs on Python 2.7 too.
_PROBE = (
    "import sys, sysconfig as c; print('python|%d.%d.%d|' % sys.version_info[:3]"
    " + '|'.join([c.get_path('purelib'), c.get_path('include'), getattr(sys, 'abiflags', '')]))"
)


_FINDER = (
    "import os, sys; print(['found|%s|' % name for name in sys.argv[1:] for folder in sys.path"
    " if os.path.exists(os.path.join(folder, name))])"
)


class Python(NamedTuple):
    path: str
    version: Version
    how: str
    site_packages: str
    headers: str  # the folder of Python.h, if it is installed
    free_threaded: bool = False

    @property
    def series(self) -> str:
        return f"{self.version.major}.{self.version.minor}{'-ft' * self.free_threaded}"


def find(host: Host) -> Scan[Python]:
    pyenv = host.folders("PYENV_ROOT") or host.places("~/.pyenv")
    uv = host.folders("UV_PYTHON_INSTALL_DIR") or host.places("~/.local/share/uv/python")
    conda = places.conda(host)
    active = [(path, "active venv") for path in host.folders("VIRTUAL_ENV")]
    active += [place for place in conda if place[1] != "conda"]
    candidates = _interpreters(active)
    on_path = host.programs(r"python(?:[23](?:\.\d+t?)?)?")
    # What `python3` starts comes before the other names in its folder.
    order = {folder: index for index, folder in enumerate(dict.fromkeys(map(parent, on_path)))}
    on_path.sort(key=lambda path: (order[parent(path)], not path.endswith("/python3")))
    for path in on_path:
        if parent(path).endswith("/shims"):
            candidates += _pyenv_selection(host, parent(path, 2)) if path.endswith("/python3") else []
        elif not _is_own(parent(path, 2)):
            candidates.append((path, "system" if host.is_system(path) else "PATH"))
    others = [(prefix, "pyenv") for root in pyenv for prefix in below(root, "versions/*")]
    others += [(prefix, "uv") for root in uv for prefix in below(root, "*python-*")]
    candidates += _interpreters(others + conda)
    searched = [*(path for path, _ in active), *host.search_path, *pyenv, *uv]
    scan = survey(candidates, lambda path, how: inspect(host, path, how), identity, searched)
    own = None if scan.found else inspect(host, sys.executable, "the wizard's own")
    return Scan([own], searched, scan.problems) if isinstance(own, Python) else scan


def inspect(host: Host, path: str, how: str = "given") -> Python | Unusable:
    if os.path.isdir(path):
        path = first([path], "bin/python3", "bin/python") or path
    if not is_program(path):
        return Unusable(path, "is not a program" if os.path.exists(path) else "does not exist")
    return _from_files(path, how) or _from_running(host, path, how)


def identity(path: str) -> str:
    """A venv's interpreter is a link to its base, and still another Python."""
    real = os.path.realpath(path)
    return f"{parent(path, 2)}:{real}" if os.path.exists(f"{parent(path, 2)}/pyvenv.cfg") else real


def _interpreters(prefixes: places.Places) -> places.Places:
    return [(path, how) for prefix, how in prefixes if (path := first([prefix], "bin/python3", "bin/python"))]


def _is_own(prefix: str) -> bool:
    """The environment that pipx or uv made for the wizard; `uvx` puts it on PATH."""
    managed = "/uv/" in prefix or first([prefix], "pipx_metadata.json", "uv-receipt.toml")
    return prefix == sys.prefix and bool(managed)


def _pyenv_selection(host: Host, root: str) -> places.Places:
    """What pyenv's shims stand for. Running one takes as long as all other detection."""
    local = ""
    folder = host.env.get("PWD", "/")
    while not local and folder != parent(folder):
        local, folder = read(f"{folder}/.python-version"), parent(folder)
    selected = host.env.get("PYENV_VERSION", "").replace(":", " ") or local or read(f"{root}/version")
    prefixes = [path for name in selected.split() for path in below(f"{root}/versions", name, f"{name}.*")]
    return _interpreters([(prefix, "pyenv, selected") for prefix in prefixes])


def _from_files(path: str, how: str) -> Python | None:
    real = os.path.realpath(path)
    named = re.fullmatch(r"python(\d\.\d+)(t?)", os.path.basename(real))
    base = parent(real, 2)
    if not named or not first([base], f"lib/{named[0]}/os.py", f"lib64/{named[0]}/os.py"):
        return None
    if os.path.exists(f"{parent(path, 2)}/pyvenv.cfg"):
        site = first([parent(path, 2)], f"lib/{named[0]}/site-packages")
    else:
        layouts = ("lib64/{}/site-packages", "lib/{}/site-packages", "local/lib/{}/dist-packages")
        site = first([base], *(layout.format(named[0]) for layout in layouts), "lib/python3/dist-packages")
    header = first([base], f"include/{named[0]}/Python.h", f"include/{named[0]}m/Python.h")
    version = header and capture(r'PY_VERSION\s+"(\d+\.\d+\.\d+)', read(f"{parent(header)}/patchlevel.h"))
    return Python(path, Version(version or named[1]), how, site, parent(header), bool(named[2])) if site else None


def _from_running(host: Host, path: str, how: str) -> Python | Unusable:
    run = host.run(path, "-E", "-c", _PROBE)
    answer = re.search(r"^python\|(\d+\.\d+\.\d+)\|(.*)\|(.*)\|(\w*)$", run.output, re.M)
    if not answer:
        return Unusable(path, f"is not a working Python: it {run.problem or 'gave another answer'}", broken=True)
    headers = answer[3] if os.path.exists(f"{answer[3]}/Python.h") else ""
    return Python(path, Version(answer[1]), how, answer[2], headers, "t" in answer[4])


def missing_modules(host: Host, python: Python, modules: tuple[str, ...], path: tuple[str, ...]) -> list[str]:
    """Those that the interpreter cannot find with `path` as its PYTHONPATH. None of them is imported."""
    unseen = [name for name in modules if not first([python.site_packages, *path], name, f"{name}.py")]
    if not unseen:
        return []
    run = host.run(python.path, "-c", _FINDER, *unseen, env={"PYTHONPATH": ":".join(path)})
    return [name for name in unseen if f"found|{name}|" not in run.output]


def installed_version(host: Host, python: Python, package: str, path: tuple[str, ...]) -> Version | None:
    """From the name of its record in site-packages or on `path`. None if it has none there."""
    for folder in (*path, python.site_packages):
        for name in names(folder):
            version = capture(rf"(?i)^{package}-(\d+(?:\.\d+)*).*\.(?:dist|egg)-info$", name)
            if version:
                return Version(version)
    return None
