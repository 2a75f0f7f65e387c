"""Copies of nvml.h, which is packaged apart from the rest of a toolkit."""

import os
from functools import partial
from typing import NamedTuple

from detectors import cuda, places
from detectors.host import Host, capture, first, read
from detectors.scan import GIVEN, FoundVia, How, Scan, Unusable

_FOLDERS = ("", "include/", "targets/*/include/", "nvml_dev/include/", "include/nvidia/gdk/")


class Header(NamedTuple):
    path: str
    version: int  # NVML's API version, which is the major version of its CUDA
    how: How

    @property
    def is_in_toolkit(self) -> bool:
        return self.how.via is FoundVia.IN_TOOLKIT

    @property
    def label(self) -> str:
        return f"for CUDA {self.version}"


def find(host: Host) -> Scan[Header]:
    return cuda.search(host, partial(inspect, host), *places.known(host, FoundVia.SYSTEM, "/usr/local"))


def inspect(host: Host, path: str, how: How = GIVEN) -> Header | Unusable:
    if not os.path.exists(path):
        return Unusable(path, "does not exist")
    file = path
    if os.path.isdir(path):
        file = first([path], *(f"{folder}nvml.h" for folder in _FOLDERS))
    if not os.path.isfile(file):
        return Unusable(path, "holds no nvml.h")
    version = capture(r"define\s+NVML_API_VERSION\s+(\d+)", read(file, 1 << 15))
    if not version:
        return Unusable(path, "is not nvml.h")
    return Header(os.path.realpath(file), int(version), how)
