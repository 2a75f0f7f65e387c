"""Asks NVML about the GPUs. It runs as a child process, because a bad driver hangs its caller."""

import json
import os
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def query() -> dict[str, object]:
    import pynvml

    def optional(call: Callable[[], T]) -> T | None:
        try:
            return call()
        except pynvml.NVMLError:
            return None

    def describe(index: int) -> tuple[str, int, int]:
        device = pynvml.nvmlDeviceGetHandleByIndex(index)
        major, minor = pynvml.nvmlDeviceGetCudaComputeCapability(device)
        memory = optional(lambda: pynvml.nvmlDeviceGetMemoryInfo(device).total)
        name = optional(lambda: pynvml.nvmlDeviceGetName(device))
        return name or "NVIDIA GPU", major * 10 + minor, memory or 0

    gpus: list[tuple[str, int, int]] = []
    answer: dict[str, object] = {"gpus": gpus}
    try:
        pynvml.nvmlInit()
        answer["driver"] = optional(pynvml.nvmlSystemGetDriverVersion)
        count = pynvml.nvmlDeviceGetCount()
    except pynvml.NVMLError as error:
        return {**answer, "error": error.value}
    for index in range(count):
        try:
            gpus.append(describe(index))
        except pynvml.NVMLError as error:
            answer["error"] = error.value
    return answer


if __name__ == "__main__":
    # CUDA's stub library prints a banner from C, so the answer gets a channel of its own.
    with os.fdopen(os.dup(1), "w") as channel, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
        json.dump(query(), channel)
