"""NVIDIA GPUs and their driver."""

import json
import os
import sys
from typing import NamedTuple

from detectors.host import Host, capture, first, parent, read
from detectors.scan import Scan

_LIBRARY = "libnvidia-ml.so.1"
_OFF_PATH = ("/usr/lib/wsl/lib", "/usr/local/nvidia/lib64", "/run/opengl-driver/lib", "/.singularity.d/libs")
_FAILURES = {
    4: "this user may not open the NVIDIA devices",
    9: "the NVIDIA kernel module is not loaded",
    12: "the driver's NVML library cannot be loaded",
    13: "the driver is too old to be queried",
    15: "a GPU has fallen off the bus",
    18: "the driver's library and kernel module differ in version, which a reboot usually fixes",
}


class Gpu(NamedTuple):
    name: str
    capability: int  # 86 for 8.6
    memory: int
    driver: str  # as NVIDIA writes it, such as 580.65.06; empty if unknown


def find(host: Host) -> Scan[Gpu]:
    """A problem means that a GPU may be there and could not be queried."""
    searched = [*host.folders("LD_LIBRARY_PATH"), *host.system_libraries, *(host.root + f for f in _OFF_PATH)]
    folders = [folder for folder in host.folders("LD_LIBRARY_PATH") + host.places(*_OFF_PATH) if _has_driver(folder)]
    if not (folders or first(host.system_libraries, _LIBRARY) or _LIBRARY in host.loader_cache):
        return Scan([], searched, _unreachable_hardware(host))

    script = f"{parent(__file__)}/nvml_query.py"
    run = host.run(sys.executable, "-I", script, env={"LD_LIBRARY_PATH": ":".join(folders)})
    if not run.ok:
        return Scan([], searched, [f"the NVIDIA driver {run.problem}"])

    answer = json.loads(run.output[run.output.find("{") :])
    driver = capture(r"^(\d+(?:\.\d+)*)", answer.get("driver") or "")
    gpus = [Gpu(name, capability, memory, driver) for name, capability, memory in answer["gpus"]]
    problems = []
    if error := answer.get("error"):
        problems.append(_FAILURES.get(error, f"NVML failed with error {error}"))
    return Scan(gpus, searched, problems)


def _has_driver(folder: str) -> bool:
    """A toolkit's stub has the same name, and is no driver."""
    library = first([folder], _LIBRARY)
    return bool(library) and "/stubs/" not in os.path.realpath(library)


def _unreachable_hardware(host: Host) -> list[str]:
    if host.places("/etc/nv_tegra_release"):
        return ["this Jetson's GPU cannot be queried through NVML"]
    if loaded := capture(r"\s(\d+\.\d+[.\d]*)\s", read(f"{host.root}/proc/driver/nvidia/version")):
        return [f"driver {loaded} is loaded, but its NVML library is missing (a container without --gpus?)"]
    for device in host.places("/sys/bus/pci/devices/*"):
        if read(f"{device}/vendor").strip() == "0x10de" and read(f"{device}/class").startswith("0x03"):
            return ["an NVIDIA GPU is on the PCI bus, but no driver is installed"]
    return []
