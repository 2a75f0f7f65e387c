"""The Android SDK and NDK."""

import os
import re
from functools import partial
from typing import NamedTuple

from detectors import places
from detectors.host import Host, below, capture, names, read
from detectors.scan import GIVEN, FoundVia, How, Scan, Unusable, survey


class Sdk(NamedTuple):
    path: str
    how: How
    api_levels: tuple[int, ...]  # oldest first
    build_tools: tuple[str, ...]

    @property
    def version(self) -> None:
        return None

    @property
    def label(self) -> str:
        return "SDK"


class Ndk(NamedTuple):
    path: str
    how: How
    version: int
    api_levels: tuple[int, ...]  # empty in NDKs that have no platforms folder

    @property
    def label(self) -> str:
        return str(self.version)


def find_sdks(host: Host) -> Scan[Sdk]:
    candidates = places.variables(host, "ANDROID_HOME", "ANDROID_SDK_ROOT")
    candidates += places.known(host, FoundVia.STANDARD_PLACE, "~/Android/Sdk", "~/Library/android/sdk")
    return survey(candidates, partial(inspect_sdk, host))


def find_ndks(host: Host) -> Scan[Ndk]:
    candidates = places.variables(host, "ANDROID_NDK_ROOT")
    for sdk in find_sdks(host).found:
        candidates += places.at(FoundVia.ANDROID_SDK, below(sdk.path, "ndk-bundle", "ndk/*"))
    return survey(candidates, partial(inspect_ndk, host))


def inspect_sdk(host: Host, path: str, how: How = GIVEN) -> Sdk | Unusable:
    if not os.path.exists(path):
        return Unusable(path, "does not exist")
    api_levels = _api_levels(path)
    build_tools = sorted(names(f"{path}/build-tools"), key=_numbers_in)
    if not api_levels or not build_tools:
        return Unusable(path, "lacks platforms or build-tools")
    return Sdk(path, how, api_levels, tuple(build_tools))


def inspect_ndk(host: Host, path: str, how: How = GIVEN) -> Ndk | Unusable:
    if not os.path.exists(path):
        return Unusable(path, "does not exist")
    version = capture(r"Pkg.Revision\s*=\s*(\d+)", read(f"{path}/source.properties"))
    if not version:
        return Unusable(path, "has no source.properties")
    return Ndk(path, how, int(version), _api_levels(path))


def _api_levels(root: str) -> tuple[int, ...]:
    levels = [capture(r"^android-(\d+)$", name) for name in names(f"{root}/platforms")]
    return tuple(sorted(int(level) for level in levels if level))


def _numbers_in(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]
