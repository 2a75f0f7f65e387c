"""Facts about CUDA releases and GPUs that cannot be asked of what is installed. They are in `nvidia.json`."""

import os
from functools import cache
from typing import NamedTuple

from packaging.version import Version

from detectors.compilers import Family
from wizard.data_files import Table, read_own_json


class Generation(NamedTuple):
    """The GPUs of one compute capability."""

    cards: str
    since: Version | None  # the first CUDA that compiles for it
    dropped: Version | None  # the first that no longer does
    first_clang: int


@cache
def gpu_generations() -> dict[int, Generation]:
    generations = {}
    for number, facts in _table()["capabilities"].items():
        since, dropped = (Version(facts[key]) if key in facts else None for key in ("since", "dropped"))
        generations[int(number)] = Generation(facts["cards"], since, dropped, facts.get("clang", 0))
    return generations


@cache
def architectures(cuda: Version) -> frozenset[int]:
    """The compute capabilities that a CUDA release compiles for."""
    found = set()
    for number, (_, since, dropped, _) in gpu_generations().items():
        if (not since or since <= cuda) and (not dropped or cuda < dropped):
            found.add(number)
    return frozenset(found)


def newest_host(cuda: Version, family: Family) -> int | None:
    """The newest major version of a compiler that its nvcc accepts."""
    limit: int | None = _toolkit(cuda).get(family.value)
    return limit


def oldest_driver(cuda: Version) -> str:
    """As NVIDIA writes it. From CUDA 11 on, one driver runs every release of the same major version."""
    return str(_table()["driver floors"].get(str(cuda.major)) or _toolkit(cuda).get("driver", ""))


def _toolkit(cuda: Version) -> Table:
    return dict(_table()["toolkits"].get(f"{cuda.major}.{cuda.minor}", {}))


def _table() -> Table:
    return read_own_json(f"{os.path.dirname(__file__)}/nvidia.json")
