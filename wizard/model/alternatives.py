"""The answers of the options that have a fixed few."""

from enum import Enum


class Alternative(Enum):
    def __str__(self) -> str:
        return str(self.value)


class Accelerator(Alternative):
    CPU = "cpu"
    CUDA = "cuda"
    ROCM = "rocm"


class Goal(Alternative):
    WHEEL = "wheel"
    CC_LIBRARY = "libtensorflow-cc"
    TFLITE = "tflite"


class CudaSource(Alternative):
    LOCAL = "local"
    DOWNLOADED = "hermetic"


class CudaCompiler(Alternative):
    NVCC = "nvcc"
    CLANG = "clang"


class HipPlatform(Alternative):
    AMD = "amd"
    HCC = "hcc"
    NVIDIA = "nvidia"
