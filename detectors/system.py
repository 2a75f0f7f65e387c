"""The processor, memory, container limits and disks."""

import math
import os
import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from detectors.host import Host, capture, is_under, parent, read

_NETWORK_FILE_SYSTEMS = ("nfs", "nfs4", "cifs", "smb3", "lustre", "gpfs", "fuse.sshfs", "9p", "drvfs")


class Packager(Enum):
    APT = "apt"
    DNF = "dnf"


class System(NamedTuple):
    cpus: int
    memory: int  # bytes, within the container's limit; 0 if unknown
    features: frozenset[str]  # as the kernel names them; empty if unknown
    packager: Packager | None


class Disk(NamedTuple):
    free: int
    network: str  # the type of its file system, if that is a remote one


def find(host: Host) -> System:
    groups = _control_groups(host)
    features = capture(r"^(?:flags|Features)\s*:(.*)", read(f"{host.root}/proc/cpuinfo", 1 << 13))
    return System(_cpus(host, groups), _memory(host, groups), frozenset(features.split()), _packager(host))


def _cpus(host: Host, groups: Iterable[str]) -> int:
    allowed = capture(r"^Cpus_allowed:\s*(\S+)", read(f"{host.root}/proc/self/status")).replace(",", "")
    cpus = int(allowed, 16).bit_count() if allowed else os.cpu_count() or 1
    for group in groups:
        # Both versions of control groups give a quota and then its period.
        limit = read(f"{group}/cpu.max") or read(f"{group}/cpu.cfs_quota_us") + read(f"{group}/cpu.cfs_period_us")
        if numbers := re.match(r"(\d+)\s+([1-9]\d*)", limit):
            quota, period = map(int, numbers.groups())
            cpus = min(cpus, max(1, math.ceil(quota / period)))
    return cpus


def _memory(host: Host, groups: Iterable[str]) -> int:
    limits = []
    if total := capture(r"^MemTotal:\s*(\d+)", read(f"{host.root}/proc/meminfo")):
        limits.append(int(total) * 1024)
    for group in groups:
        for file in ("memory.max", "memory.limit_in_bytes"):
            limit = read(f"{group}/{file}").strip()
            if limit.isdigit():
                limits.append(int(limit))
    return min(limits, default=0)


def _packager(host: Host) -> Packager | None:
    family = " ".join(re.findall(r"^ID(?:_LIKE)?=(.*)", read(f"{host.root}/etc/os-release"), re.M))
    if "debian" in family or "ubuntu" in family:
        return Packager.APT
    if "fedora" in family or "rhel" in family:
        return Packager.DNF
    return None


def disk(host: Host, path: str) -> Disk:
    """The disk that a folder is on, or would be on once it is made."""
    path = _nearest(path)
    space = os.statvfs(path)
    kind = _file_system(host, path)
    return Disk(space.f_bavail * space.f_frsize, kind if kind in _NETWORK_FILE_SYSTEMS else "")


def _file_system(host: Host, path: str) -> str:
    """That of the longest mount point which the path is under."""
    kinds = {}
    for line in read(f"{host.root}/proc/mounts").splitlines():
        fields = line.split()
        if len(fields) > 2:
            point = fields[1].replace("\\040", " ")
            if is_under(path, point):
                kinds[point] = fields[2]
    return kinds[max(kinds, key=len)] if kinds else ""


def can_make(folder: str) -> bool:
    """Whether a folder can be written to, or made."""
    nearest = _nearest(folder)
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK)


def _nearest(path: str) -> str:
    path = os.path.realpath(path)
    while not os.path.exists(path):
        path = parent(path)
    return path


def _control_groups(host: Host) -> list[str]:
    """This process's groups and those above them: a job scheduler sets its limit on a parent."""
    groups: dict[str, None] = {}
    for line in read(f"{host.root}/proc/self/cgroup").splitlines() or ["0::/"]:
        _, controllers, path = line.split(":", 2)
        if not controllers or {"cpu", "memory"} & set(controllers.split(",")):
            parts = path.split("/")
            for depth in range(1, len(parts) + 1):
                groups[f"{host.root}/sys/fs/cgroup/{controllers}{'/'.join(parts[:depth])}"] = None
    return list(groups)
