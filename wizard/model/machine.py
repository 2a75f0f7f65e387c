"""What the detectors find. Each runs once, in a thread of its own, when it is first wanted."""

import threading
import time
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from detectors import android, bazel, compilers, cuda, cuda_libraries, gpus, mpi, nvml_header, python, rocm, system
from detectors.host import Host
from detectors.scan import Scan, Unusable


def _library(name: str) -> tuple[Callable[[Host], Scan[Any]], Callable[[Host, str], Any]]:
    return (lambda host: cuda_libraries.find(host, name), lambda host, path: cuda_libraries.inspect(host, name, path))


_PATH_DETECTORS: dict[str, tuple[Callable[[Host], Scan[Any]], Callable[..., Any]]] = {
    "python": (python.find, python.inspect),
    "compilers": (compilers.find, compilers.inspect),
    "cuda": (cuda.find, cuda.inspect),
    "nvml": (nvml_header.find, nvml_header.inspect),
    **{name: _library(name) for name in cuda_libraries.KINDS},
    "rocm": (rocm.find, rocm.inspect),
    "mpi": (mpi.find, mpi.inspect),
    "bazel": (bazel.find, bazel.inspect),
    "sdk": (android.find_sdks, android.inspect_sdk),
    "ndk": (android.find_ndks, android.inspect_ndk),
}
SCANS: dict[str, Callable[[Host], Scan[Any]]] = {
    **{name: find for name, (find, _) in _PATH_DETECTORS.items()},
    "gpus": gpus.find,
    "amd-gpus": rocm.gpus,
}
_PATIENCE = 4  # a detector may take as long as this many probes that hang


class Job:
    """Work in a thread that can be given up on: a dead network mount blocks without end."""

    def __init__(self, work: Callable[[], Any], failed: Callable[[str], Any], limit: float) -> None:
        self._work, self._failed, self._limit = work, failed, limit
        self._deadline = time.monotonic() + limit
        self._finished = threading.Event()
        self._results: list[Any] = []
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self._results.append(self._work())
        except Exception as error:  # one crashed detector must stop nothing else
            self._results.append(self._failed(f"failed: {type(error).__name__}: {error}"))
        self._finished.set()

    @property
    def done(self) -> bool:
        return self._finished.is_set() or time.monotonic() > self._deadline

    def result(self) -> Any:
        if not self._results and not self._finished.wait(max(self._deadline - time.monotonic(), 0)):
            self._results.append(self._failed(f"gave no answer in {self._limit:g} s"))
        return self._results[0]


class Machine:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._jobs: dict[object, Job] = {}
        self._lock = threading.Lock()

    def job(self, key: object, work: Callable[[], Any], failed: Callable[[str], Any], limit: float = 0) -> Job:
        """Starts the work, unless that of this key has been started."""
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = Job(work, failed, limit or self.host.limit * _PATIENCE)
            return self._jobs[key]

    def start(self, names: Iterable[str]) -> None:
        for name in names:
            self._scan(name)

    def ready(self, name: str) -> bool:
        return self._scan(name).done

    def scan(self, name: str) -> Scan[Any]:
        scan: Scan[Any] = self._scan(name).result()
        return scan

    def inspect(self, name: str, path: str, *more: object) -> Any:
        """What a detector makes of one path: a candidate, or `Unusable`."""
        return self.job(
            (name, path, more),
            lambda: _PATH_DETECTORS[name][1](self.host, path, *more),
            lambda problem: Unusable(path, f"could not be inspected: that {problem}", broken=True),
        ).result()

    def ask(self, probe: Callable[..., Any], *arguments: object) -> Any:
        """The answer of any other probe, or None if it fails."""
        return self.job((probe, arguments), lambda: probe(self.host, *arguments), lambda _: None).result()

    @cached_property
    def system(self) -> system.System:
        return system.find(self.host)

    def _scan(self, name: str) -> Job:
        return self.job(name, lambda: SCANS[name](self.host), lambda problem: Scan(problems=[f"the search {problem}"]))
