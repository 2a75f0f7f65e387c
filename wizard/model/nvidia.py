"""Facts about CUDA releases and GPUs that cannot be asked of what is installed."""

import json
import os
from functools import cache
from typing import Any

from packaging.version import Version


@cache
def _table() -> dict[str, dict[str, Any]]:
    with open(os.path.join(os.path.dirname(__file__), "nvidia.json"), "rb") as file:
        return dict(json.load(file))


def toolkit(cuda: Version) -> dict[str, Any]:
    """The newest `gcc` and `clang` that it takes, and its own `driver`. Empty for an unknown release."""
    return dict(_table()["toolkits"].get(f"{cuda.major}.{cuda.minor}", {}))


def oldest_driver(cuda: Version) -> str:
    return str(_table()["driver floors"].get(str(cuda.major)) or toolkit(cuda).get("driver", ""))


@cache
def capabilities() -> dict[int, dict[str, Any]]:
    return {int(number): facts for number, facts in _table()["capabilities"].items()}


@cache
def architectures(cuda: Version) -> frozenset[int]:
    return frozenset(
        number
        for number, facts in capabilities().items()
        if Version(facts.get("since", "0")) <= cuda < Version(facts.get("dropped", "999"))
    )
