"""The folder of links that gives any toolkit the one layout that the rules can use."""

import os
from collections.abc import Sequence

from detectors.cuda import Toolkit
from detectors.cuda_libraries import Library
from detectors.host import first
from detectors.nvml_header import Header
from detectors.places import Packaging
from wizard.model.choices import Choices
from wizard.model.traits import Trait
from wizard.model.workaround import Links

# The rules demand the header of each library that they see.
_HEADER_OF = {"libnvJitLink": "nvJitLink.h", "libnvrtc": "nvrtc.h"}
# Where each header folder is in CCCL's own source tree.
_CCCL_PLACES = {"thrust": "thrust", "cub": "cub", "cuda": "libcudacxx/include", "nv": "libcudacxx/include"}


def toolkit_links(choices: Choices) -> Links:
    """Nothing, if no folder is needed."""
    target, cuda = choices.target, choices.cuda
    if not cuda or not cuda.toolkit:
        return ()
    libraries = [library for library in (cuda.cudnn, choices.nccl, choices.tensorrt) if library]
    if not target.has(Trait.CUDA_DOWNLOAD) and _is_usable_as_it_is(cuda.toolkit, cuda.nvml, libraries):
        return ()

    layout = cuda.toolkit.layout
    unwanted = tuple(library for library, header in _HEADER_OF.items() if header not in layout.headers)
    # bin/ is a real folder: through one link, nvcc would take headers from beside its target.
    found = {f"bin/{name}": path for name, path in layout.programs.items()}
    found |= {f"include/{name}": path for name, path in layout.headers.items()}
    found |= {f"lib/{name}": path for name, path in layout.libraries.items() if not name.startswith(unwanted)}
    for library in libraries:
        found |= library.files
    found |= {"lib64": "lib", "lib/stubs": layout.stubs, "nvvm": layout.nvvm}
    if cuda.nvml:
        found["include/nvml.h"] = cuda.nvml.path
    if not target.has(Trait.CUDA_ROOTS) and not target.has(Trait.CUDA_DOWNLOAD):
        found |= {"extras/CUPTI/include": "../../include", "extras/CUPTI/lib64": "../../lib"}
    if target.has(Trait.LOCAL_CCCL):
        for name, folder in _CCCL_PLACES.items():  # from CUDA 13 a toolkit has these under include/cccl
            found[f"cccl/{folder}/{name}"] = first(layout.include_folders, f"cccl/{name}", name)

    links = [(place, path) for place, path in found.items() if path]
    if target.has(Trait.LOCAL_CCCL):
        links.append(("nvml/.keep", ""))  # those rules want that folder too, and it may be empty
    return tuple(links)


def _is_usable_as_it_is(toolkit: Toolkit, nvml: Header | None, libraries: Sequence[Library]) -> bool:
    """NVIDIA's own layout, with everything under its root and a cuDNN that the rules can be pointed at."""
    root, layout = toolkit.path, toolkit.layout
    parts = [*layout.headers.values(), *layout.libraries.values()]
    if nvml:
        parts.append(nvml.path)
    return (
        layout.packaging is Packaging.VENDOR
        and all(path.startswith(f"{root}/") for path in parts)
        and os.path.exists(f"{root}/include/cuda.h")
        and os.path.exists(f"{root}/lib64/stubs/libcuda.so")
        and not any("/targets/" in path for library in libraries for path in library.libraries.values())
    )
