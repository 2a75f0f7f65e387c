"""The wizard's own canaries: a tool and a GPU kernel, built with the checkout's real toolchain."""

import contextlib
from collections.abc import Iterator

from wizard.model.file_names import STATE_FOLDER
from wizard.model.recipe import Canary
from wizard.output import files

_PACKAGE = f"{STATE_FOLDER}/canaries"

TOOL = Canary("a tool that the build makes and runs", (f"//{_PACKAGE}/tool:ran",), only_compile=False)
KERNEL = Canary("a GPU kernel", (f"//{_PACKAGE}/kernel:kernel",))

_FILES = {
    "tool/BUILD": """\
cc_binary(name = "tool", srcs = ["tool.cc"], tags = ["manual"])

genrule(name = "ran", outs = ["ran.txt"], cmd = "$(location :tool) > $@", tags = ["manual"], tools = [":tool"])
""",
    "tool/tool.cc": """\
#include <iostream>
#include <memory>
#include <string>

int main() { std::cout << *std::make_shared<std::string>("ok") << std::endl; }
""",
    "kernel/BUILD": """\
load("@local_config_cuda//cuda:build_defs.bzl", "cuda_default_copts")

cc_library(
    name = "kernel",
    srcs = ["kernel.cu.cc"],
    copts = cuda_default_copts(),
    tags = ["manual"],
    deps = ["@local_config_cuda//cuda:cuda_headers"],
)
""",
    "kernel/kernel.cu.cc": """\
#include <memory>
#include <string>

#if __has_include("cub/block/block_reduce.cuh")
#include "cub/block/block_reduce.cuh"
__global__ void sum(float* values) {
  using Reduce = cub::BlockReduce<float, 32>;
  __shared__ Reduce::TempStorage storage;
  *values = Reduce(storage).Sum(values[threadIdx.x]);
}
#else
__global__ void sum(float* values) { atomicAdd(values, values[threadIdx.x]); }
#endif

std::shared_ptr<std::string> launch(float* values) {
  sum<<<1, 32>>>(values);
  return std::make_shared<std::string>("ok");
}
""",
}


@contextlib.contextmanager
def placed_in(workspace: str) -> Iterator[None]:
    """They are there only while they are built, so that //... never includes them."""
    folder = f"{workspace}/{_PACKAGE}"
    files.remove(folder)
    try:
        files.replace({f"{folder}/{name}": text.encode() for name, text in _FILES.items()})
        yield
    finally:
        files.remove(folder)
