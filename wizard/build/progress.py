"""How far a Bazel command is, read from what it prints."""

import re
from collections import deque
from typing import NamedTuple

_COUNT = re.compile(r"^\[([\d,]+) / ([\d,]+)\]", re.M)
_STEADY_SECONDS = 120  # Bazel's total keeps growing, and says nothing about the time left until it has stopped
_RECENT_SECONDS = 600


class Status(NamedTuple):
    step: str
    activity: str
    elapsed: float
    done: int = 0
    total: int = 0
    seconds_left: float | None = None


class Progress:
    def __init__(self, step: str, started: float) -> None:
        self._step = step
        self._started = started
        self._activity = "starting"
        self._done = self._total = 0
        self._recent: deque[tuple[float, int]] = deque()  # the time and the count, since the total last changed

    def read(self, output: str, now: float) -> None:
        if counts := _COUNT.findall(output):
            done, total = (int(number.replace(",", "")) for number in counts[-1])
            if total != self._total:
                self._recent.clear()
            self._activity, self._done, self._total = "building", done, total
            if not self._recent or now - self._recent[-1][0] >= 1:
                self._recent.append((now, done))
            while now - self._recent[0][0] > _RECENT_SECONDS:
                self._recent.popleft()
        elif not self._total and ("Analyzing:" in output or "Loading:" in output):
            self._activity = "downloading and planning"

    def status(self, now: float) -> Status:
        return Status(self._step, self._activity, now - self._started, self._done, self._total, self._seconds_left(now))

    def _seconds_left(self, now: float) -> float | None:
        if not self._recent:
            return None
        since, done_then = self._recent[0]
        if now - since < _STEADY_SECONDS or self._done <= done_then:
            return None
        return (self._total - self._done) * (now - since) / (self._done - done_then)
