"""Every detector, with the type of what it finds."""

from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

from detectors import android, bazel, compilers, cuda, cuda_libraries, gpus, mpi, nvml_header, python, rocm
from detectors.cuda import Toolkit
from detectors.cuda_libraries import Library, LibraryKind
from detectors.host import Host
from detectors.scan import GIVEN, Candidate, Found_co, Scan, Unusable

Candidate_co = TypeVar("Candidate_co", bound=Candidate, covariant=True)


class Detector(Generic[Found_co]):
    def __init__(self, name: str, find: Callable[[Host], Scan[Found_co]]) -> None:
        self.name = name  # its key in the JSON document
        self.find = find


class PathDetector(Detector[Candidate_co]):
    """One that can also say what a given path is."""

    def __init__(
        self,
        name: str,
        find: Callable[[Host], Scan[Candidate_co]],
        inspect: Callable[[Host, str], Candidate_co | Unusable],
    ) -> None:
        super().__init__(name, find)
        self.inspect = inspect


def _library(kind: LibraryKind) -> PathDetector[Library]:
    return PathDetector(
        kind.key,
        lambda host: cuda_libraries.find(host, kind),
        lambda host, path: cuda_libraries.inspect(host, kind, path),
    )


PYTHONS = PathDetector("python", python.find, python.inspect)
COMPILERS = PathDetector("compilers", compilers.find, compilers.inspect)
TOOLKITS = PathDetector("cuda", cuda.find, cuda.inspect)
NVML_HEADERS = PathDetector("nvml", nvml_header.find, nvml_header.inspect)
CUDNN_COPIES = _library(cuda_libraries.CUDNN_LIBRARY)
NCCL_COPIES = _library(cuda_libraries.NCCL_LIBRARY)
TENSORRT_COPIES = _library(cuda_libraries.TENSORRT_LIBRARY)
ROCM_INSTALLS = PathDetector("rocm", rocm.find, rocm.inspect)
MPI_INSTALLS = PathDetector("mpi", mpi.find, mpi.inspect)
BAZELS = PathDetector("bazel", bazel.find, bazel.inspect)
ANDROID_SDKS = PathDetector("sdk", android.find_sdks, android.inspect_sdk)
ANDROID_NDKS = PathDetector("ndk", android.find_ndks, android.inspect_ndk)
NVIDIA_GPUS = Detector("gpus", gpus.find)
AMD_GPUS = Detector("amd-gpus", rocm.gpus)

DETECTORS: tuple[Detector[object], ...] = (
    PYTHONS,
    COMPILERS,
    TOOLKITS,
    NVML_HEADERS,
    CUDNN_COPIES,
    NCCL_COPIES,
    TENSORRT_COPIES,
    ROCM_INSTALLS,
    MPI_INSTALLS,
    BAZELS,
    ANDROID_SDKS,
    ANDROID_NDKS,
    NVIDIA_GPUS,
    AMD_GPUS,
)


@cache
def toolkits_completed_from(roots: tuple[str, ...]) -> PathDetector[Toolkit]:
    """Like TOOLKITS, but a toolkit that is given may take the parts that it lacks from these folders."""
    if not roots:
        return TOOLKITS
    return PathDetector(TOOLKITS.name, cuda.find, lambda host, path: cuda.inspect(host, path, GIVEN, roots))
