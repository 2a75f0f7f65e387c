"""The packages that a Python has. None of them is imported."""

from packaging.version import Version

from detectors.host import Host, capture, first, names
from detectors.python import Python

_FINDER = (
    "import os, sys; print(['found|%s|' % name for name in sys.argv[1:] for folder in sys.path"
    " if os.path.exists(os.path.join(folder, name))])"
)


def missing_modules(host: Host, python: Python, modules: tuple[str, ...], path: tuple[str, ...]) -> list[str]:
    """Those that the interpreter cannot find with `path` as its PYTHONPATH."""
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
