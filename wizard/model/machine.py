"""What the detectors find. Each runs once, in a thread of its own, when it is first wanted."""

import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import Concatenate, Generic, ParamSpec, TypeVar, cast

from detectors import system
from detectors.host import Host
from detectors.registry import Detector, PathDetector
from detectors.scan import GIVEN, Place, Scan, SomeCandidate, Unusable

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_PROBES_PER_DETECTOR = 4  # a detector may take as long as this many probes that hang
_PATIENCE_WHEN_NAMED = 3  # a tool that was chosen is worth a longer wait than one that is merely found


class Job(Generic[Result]):
    """Work in a thread that can be given up on: a dead network mount blocks without end."""

    def __init__(self, host: Host, work: Callable[[], Result], failed: Callable[[str], Result], limit: float) -> None:
        self._host = host
        self._work = work
        self._failed = failed  # makes the result from the reason why there is none
        self._limit = limit
        self._deadline = time.monotonic() + limit
        self._finished = threading.Event()
        self._results: list[Result] = []  # the first one counts, also if the work ends after all
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self._results.append(self._work())
        except Exception as error:  # one crashed detector must stop nothing else
            import traceback

            self._host.runner.tracebacks.append(traceback.format_exc())
            self._results.append(self._failed(f"failed: {type(error).__name__}: {error}"))
        self._finished.set()

    @property
    def done(self) -> bool:
        return self._finished.is_set() or time.monotonic() > self._deadline

    def result(self) -> Result:
        if not self._results:
            time_left = max(self._deadline - time.monotonic(), 0)
            if not self._finished.wait(time_left):
                self._results.append(self._failed(f"gave no answer in {self._limit:g} s"))
        return self._results[0]


class Machine:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._jobs: dict[object, object] = {}
        self._lock = threading.Lock()

    def job(
        self, key: object, work: Callable[[], Result], failed: Callable[[str], Result], limit: float = 0
    ) -> Job[Result]:
        """Starts the work, unless that of this key has been started."""
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = Job(self.host, work, failed, limit or self.host.limit * _PROBES_PER_DETECTOR)
            return cast("Job[Result]", self._jobs[key])  # a key always stands for the same work

    def start(self, *detectors: Detector[object]) -> None:
        for detector in detectors:
            self._search(detector)

    def is_ready(self, detector: Detector[object]) -> bool:
        return self._search(detector).done

    def scan(self, detector: Detector[Result]) -> Scan[Result]:
        return self._search(detector).result()

    def inspect(self, detector: PathDetector[SomeCandidate], path: str) -> SomeCandidate | Unusable:
        """What a detector makes of one path."""
        return self.start_inspecting(detector, path).result()

    def start_inspecting(self, detector: PathDetector[SomeCandidate], path: str) -> Job[SomeCandidate | Unusable]:
        def failed(problem: str) -> SomeCandidate | Unusable:
            return Unusable(path, f"could not be inspected: that {problem}", broken=True, too_slow=True)

        def work() -> SomeCandidate | Unusable:
            return detector.inspect(self.host.more_patient(_PATIENCE_WHEN_NAMED), path)

        return self.job((detector, path), work, failed)

    def ask(
        self,
        probe: Callable[Concatenate[Host, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result | None:
        """The answer of any other probe, or None if it fails."""
        key = (probe, arguments, *named.items())
        job: Job[Result | None] = self.job(key, lambda: probe(self.host, *arguments, **named), lambda _: None)
        return job.result()

    @cached_property
    def system(self) -> system.System:
        return system.find(self.host)

    def _search(self, detector: Detector[Result]) -> Job[Scan[Result]]:
        def failed(problem: str) -> Scan[Result]:
            return Scan(problems=[f"the search {problem}"], unknown=[Place("", GIVEN)])

        return self.job(detector, lambda: detector.find(self.host), failed)
