"""The folder of links that gives any toolkit the one layout that the rules can use."""

import os

from detectors.cuda_layout import Layout
from detectors.cuda_libraries import Library
from detectors.host import first
from wizard.model.choices import Choices, Cuda

# The rules demand the header of each library that they see.
_HEADER_OF = {"libnvJitLink": "nvJitLink.h", "libnvrtc": "nvrtc.h"}


def entries(choices: Choices) -> dict[str, str]:
    """Each link's place and target; an empty target makes an empty file. Nothing, if no folder is needed."""
    cuda = choices.cuda
    if not cuda or not cuda.toolkit or (not choices.target.has("cuda-download") and _usable_as_it_is(choices, cuda)):
        return {}
    layout = cuda.toolkit.layout
    unwanted = tuple(library for library, header in _HEADER_OF.items() if header not in layout.headers)
    # bin/ is a real folder: through one link, nvcc would take headers from beside its target.
    found = {f"bin/{name}": path for name, path in layout.programs.items()}
    found |= {f"include/{name}": path for name, path in layout.headers.items()}
    found |= {f"lib/{name}": path for name, path in layout.libraries.items() if not name.startswith(unwanted)}
    for library in (cuda.cudnn, choices.nccl, choices.tensorrt):
        found |= of_library(library) if library else {}
    found |= {"lib64": "lib", "lib/stubs": layout.stubs, "nvvm": layout.nvvm}
    found["include/nvml.h"] = cuda.nvml.path if cuda.nvml else layout.headers.get("nvml.h", "")
    if not choices.target.has("cuda-roots") and not choices.target.has("cuda-download"):
        found |= {"extras/CUPTI/include": "../../include", "extras/CUPTI/lib64": "../../lib"}
    found = {place: path for place, path in found.items() if path}
    return found | _cccl(layout) if choices.target.has("local-cccl") else found


def of_library(library: Library) -> dict[str, str]:
    headers = {f"include/{name}": path for name, path in library.headers.items()}
    return headers | {f"lib/{name}": path for name, path in library.libraries.items()}


def _usable_as_it_is(choices: Choices, cuda: Cuda) -> bool:
    """NVIDIA's own layout, with everything under its root and a cuDNN that the rules can be pointed at."""
    assert cuda.toolkit
    root, layout = cuda.toolkit.path, cuda.toolkit.layout
    parts = [*layout.headers.values(), *layout.libraries.values(), *([cuda.nvml.path] if cuda.nvml else [])]
    libraries = filter(None, (cuda.cudnn, choices.nccl, choices.tensorrt))
    return (
        layout.kind == "nvidia"
        and all(path.startswith(f"{root}/") for path in parts)
        and os.path.exists(f"{root}/include/cuda.h")
        and os.path.exists(f"{root}/lib64/stubs/libcuda.so")
        and not any("/targets/" in path for library in libraries for path in library.libraries.values())
    )


def _cccl(layout: Layout) -> dict[str, str]:
    """As in CCCL's own source tree. From CUDA 13 a toolkit has these under include/cccl."""
    places = {"thrust": "thrust", "cub": "cub", "cuda": "libcudacxx/include", "nv": "libcudacxx/include"}
    found = {
        f"cccl/{folder}/{name}": first(layout.include_folders, f"cccl/{name}", name) for name, folder in places.items()
    }
    return {place: path for place, path in found.items() if path} | {"nvml/.keep": ""}
