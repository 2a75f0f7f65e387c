"""The machine as detectors see it: an environment, a file system root and a command runner."""

import fnmatch
import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from detectors.process import Run, Runner

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_PROBE_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "HOME", "PYENV_ROOT", "PYENV_VERSION", "JAVA_HOME", "TMPDIR")


class Host:
    """`root` prefixes the well-known places only; every path that a detector returns is a real one."""

    def __init__(
        self,
        env: Mapping[str, str],
        root: str = "",
        system: str = "",
        arch: str = "",
        limit: float = 5,
        runner: Runner | None = None,
    ) -> None:
        self.env = env
        self.root = root
        self.system = system or os.uname().sysname
        self.arch = arch or os.uname().machine
        self.limit = limit
        self.runner = runner or Runner()

    def forgetting_all(self) -> "Host":
        """The same machine, with nothing remembered about it."""
        return Host(self.env, self.root, self.system, self.arch, self.limit, self.runner)

    def more_patient(self, times: float) -> "Host":
        """The same machine, whose probes may take longer."""
        patient = self.forgetting_all()
        vars(patient).update(vars(self), limit=self.limit * times)
        return patient

    @property
    def is_linux(self) -> bool:
        return self.system == "Linux"

    @property
    def is_macos(self) -> bool:
        return self.system == "Darwin"

    def run(self, *command: str, env: Mapping[str, str] | None = None) -> Run:
        passed = {name: self.env[name] for name in _PROBE_VARIABLES if name in self.env}
        return self.runner.run(command, {**passed, "LC_ALL": "C", **(env or {})}, self.limit)

    def places(self, *patterns: str) -> list[str]:
        """What exists of well-known places. `~/` is the home folder, and `*` matches."""
        found = []
        for pattern in patterns:
            base = self.home if pattern.startswith("~/") else self.root or "/"
            if base:
                found += below(base, pattern.lstrip("~/"))
        return found

    def folders(self, variable: str) -> list[str]:
        """A search path's absolute entries. Relative ones could lead into the checkout."""
        entries = self.env.get(variable, "").split(":")
        return list(dict.fromkeys(os.path.normpath(entry) for entry in entries if entry.startswith("/")))

    def which(self, name: str, folders: Iterable[str] | None = None) -> str:
        """The first program of a name in some folders, or on PATH."""
        if folders is None:
            folders = self.path
        return next(filter(is_program, (f"{folder}/{name}" for folder in folders)), "")

    def programs(self, pattern: str) -> list[str]:
        """Every program on PATH, then in the system's folders, whose whole name matches."""
        wanted = re.compile(f"^(?:{pattern})$", re.M)
        paths = (f"{folder}/{match[0]}" for folder, text in self._listings.items() for match in wanted.finditer(text))
        return list(filter(is_program, paths))

    def is_system(self, path: str) -> bool:
        """Whether a program is where an action with no PATH finds it."""
        return os.path.dirname(path) in self.system_path

    def on_loader_path(self, library: str) -> bool:
        """Whether the loader finds this very file with no help from the environment."""
        real = os.path.realpath(library)
        folder, name = os.path.split(real)
        if folder in map(os.path.realpath, self.system_libraries):
            return True
        # Other folders count only through the cache, which is stale until somebody runs ldconfig.
        stem = f"/{name.partition('.so')[0]}.so"
        cached = [entry for entry in self.loader_cache.split("\0") if stem in entry]
        return any(os.path.realpath(path) == real for path in cached)

    @cached_property
    def home(self) -> str:
        return self.env.get("HOME", "")

    @cached_property
    def path(self) -> list[str]:
        return self.folders("PATH")

    @cached_property
    def system_path(self) -> list[str]:
        return [self.root + folder for folder in SYSTEM_PATH]

    @property
    def search_path(self) -> list[str]:
        """Where programs are looked for: PATH, then the system's folders."""
        return [*self.path, *self.system_path]

    @cached_property
    def triplet(self) -> str:
        return f"{self.arch.replace('ppc', 'powerpc')}-linux-gnu"

    @cached_property
    def system_libraries(self) -> list[str]:
        return self.places(f"/usr/lib/{self.triplet}", "/usr/lib64", "/usr/lib")

    @cached_property
    def loader_cache(self) -> str:
        return read(f"{self.root}/etc/ld.so.cache", 1 << 22)

    @cached_property
    def _listings(self) -> dict[str, str]:
        folders: dict[str, str] = {}
        for folder in self.search_path:
            folders.setdefault(os.path.realpath(folder), folder)
        return {folder: "\n".join(names(folder)) for folder in folders.values()}


def is_program(path: str) -> bool:
    return os.access(path, os.X_OK) and os.path.isfile(path)


def names(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def below(folder: str, *patterns: str) -> list[str]:
    """What exists under a folder. Unlike glob, this never takes the folder's own name for a pattern."""
    found: list[str] = []
    for pattern in patterns:
        paths = [folder.rstrip("/")]
        for part in pattern.split("/"):
            if "*" in part:
                paths = [f"{path}/{name}" for path in paths for name in fnmatch.filter(names(path or "/"), part)]
            else:
                paths = [f"{path}/{part}" for path in paths]
        found += filter(os.path.exists, paths)
    return found


def first(folders: Iterable[str], *patterns: str) -> str:
    return next((path for folder in folders for path in below(folder, *patterns)), "")


def read(path: str, size: int = 1 << 18) -> str:
    """The start of a file, or nothing if it cannot be read. A pipe in its place does not block."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            return (file.read(size) or b"").decode(errors="replace")
    except OSError:
        return ""


def capture(pattern: str, text: str) -> str:
    """The first group of the first match, or nothing."""
    match = re.search(pattern, text, re.M)
    return match[1] if match else ""


def macros(text: str, *wanted: str) -> str:
    """The numbers that a header defines for some names, joined with dots."""
    defined = dict(re.findall(r"define[ \t]+(\w+)[ \t]+(\d+)", text))
    if wanted[0] not in defined:
        return ""
    return ".".join(defined[name] for name in wanted if name in defined)


def is_under(path: str, folder: str) -> bool:
    """Whether a path is a folder or is inside it, by their text alone."""
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def parent(path: str, levels: int = 1) -> str:
    for _ in range(levels):
        path = os.path.dirname(path)
    return path
