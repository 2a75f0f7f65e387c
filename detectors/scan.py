"""What a detector returns, and the loop that all detectors share."""

import os
import threading
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Generic, NamedTuple, Protocol, TypeVar


class FoundVia(Enum):
    """The values are shown to the user."""

    GIVEN = "given"
    VARIABLE = "a variable"
    MODULE = "a module"
    PATH = "PATH"
    PROGRAM_ON_PATH = "its program on PATH"
    LIBRARY_PATH = "LD_LIBRARY_PATH"
    SYSTEM = "system"
    DISTRIBUTION = "distribution"
    STANDARD_PLACE = "standard place"
    ACTIVE_VENV = "active venv"
    ACTIVE_CONDA = "active conda environment"
    CONDA = "conda"
    PYENV = "pyenv"
    PYENV_SELECTED = "pyenv, selected"
    UV = "uv"
    WIZARDS_OWN = "the wizard's own"
    HPC_SDK = "HPC SDK"
    LOADED_HPC_SDK = "NVHPC_ROOT"
    WHEELS = "wheels"
    ANDROID_SDK = "SDK"
    IN_TOOLKIT = "the toolkit's"
    BESIDE_TOOLKIT = "beside the toolkit"
    DOWNLOADED = "downloaded by Bazel"


class How(NamedTuple):
    """How a thing was found. Code asks `via`, and people read `str(how)`."""

    via: FoundVia
    detail: str = ""  # which variable, module or program
    module: str = ""  # the name to load, if it is in an environment module

    def __str__(self) -> str:
        return self.detail or self.via.value


GIVEN = How(FoundVia.GIVEN)


class Place(NamedTuple):
    """A path that is worth a look."""

    path: str
    how: How


class Candidate(Protocol):
    """Something that a detector has found at a path."""

    @property
    def path(self) -> str: ...

    @property
    def how(self) -> How: ...

    @property
    def version(self) -> object: ...

    @property
    def label(self) -> str:
        """A few words for a list."""


Found_co = TypeVar("Found_co", covariant=True)
SomeCandidate = TypeVar("SomeCandidate", bound=Candidate)


class Unusable(NamedTuple):
    """A path that is not the thing asked for."""

    path: str
    reason: str
    broken: bool = False  # it looks like the thing, and misbehaves
    too_slow: bool = False  # it gave no answer in time, so it may well be the thing


class Scan(Generic[Found_co]):
    """What a search found, where it looked, and what went wrong on the way."""

    def __init__(
        self,
        found: Iterable[Found_co] = (),
        searched: Iterable[str] = (),
        problems: Iterable[str] = (),
        unknown: Iterable[Place] = (),
    ) -> None:
        self.found = tuple(found)
        self.searched = tuple(dict.fromkeys(searched))
        self.problems = tuple(problems)
        self.unknown = tuple(unknown)  # what gave no answer in time. An empty path stands for the whole search.


def not_a(what: str, path: str) -> Unusable:
    """For a path that should be a folder or a program."""
    return Unusable(path, f"is not a {what}" if os.path.exists(path) else "does not exist")


def survey(
    places: Iterable[Place],
    inspect: Callable[[str, How], SomeCandidate | Unusable],
    identity: Callable[[str], str] = os.path.realpath,
    searched: Iterable[str] | None = None,
    side_by_side: bool = False,
) -> Scan[SomeCandidate]:
    """Inspects each place once, and keeps their order. Paths with the same `identity` are one place.

    `side_by_side` is for things that have to be run, so that a slow one does not use up the time of the rest.
    """
    unique: dict[str, Place] = {}
    for place in places:
        unique.setdefault(identity(place.path), place)

    found: dict[str, SomeCandidate] = {}
    problems = []
    unknown = []
    if side_by_side:
        results = _in_threads(inspect, list(unique.values()))
    else:
        results = [inspect(*place) for place in unique.values()]
    for place, result in zip(unique.values(), results, strict=True):
        if not isinstance(result, Unusable):
            found.setdefault(identity(result.path), result)
        elif result.broken:
            problems.append(f"{result.path} {result.reason}")
            if result.too_slow:
                unknown.append(place)

    if searched is None:
        searched = [place.path for place in unique.values()]
    return Scan(found.values(), searched, problems, unknown)


def _in_threads(
    inspect: Callable[[str, How], SomeCandidate | Unusable], places: list[Place]
) -> list[SomeCandidate | Unusable]:
    """Daemon threads, since a pool would keep the process alive for one that hangs."""
    results: dict[Place, SomeCandidate | Unusable] = {}
    crashes: list[Exception] = []

    def work(place: Place) -> None:
        try:
            results[place] = inspect(*place)
        except Exception as crash:
            crashes.append(crash)

    threads = [threading.Thread(target=work, args=(place,), daemon=True) for place in places]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if crashes:
        raise crashes[0]
    return [results[place] for place in places]
