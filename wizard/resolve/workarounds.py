"""Which workarounds a configuration needs.

To add one, give it an id in `model/ids.py`, yield it here, and call `draft.apply` with that id in an emitter.
"""

import os
import re
from collections.abc import Iterable, Iterator

from detectors.mpi import Flavour
from detectors.registry import NVIDIA_GPUS
from wizard.model.alternatives import Accelerator, CudaCompiler
from wizard.model.choices import Choices
from wizard.model.ids import WorkaroundId
from wizard.model.option import AnyOption
from wizard.model.traits import Trait
from wizard.model.workaround import Workaround
from wizard.options.table import ACCELERATOR, BAZEL, COMPILER, CUDA_COMPILER, CUDA_PATH, MPI, MPI_HOME, PYTHON
from wizard.resolve import flag_workarounds
from wizard.resolve.toolkit_links import toolkit_links
from wizard.wording import listed


def needed(choices: Choices, learned: Iterable[Workaround]) -> list[Workaround]:
    """`learned` are those that trials have found. Those that the user has turned off are left out."""
    found = [
        *flag_workarounds.for_compiler(choices, learned),
        *_compiler(choices),
        *_cuda(choices),
        *_mpi(choices),
        *_python_for_actions(choices),
        *_bazelisk(choices),
    ]
    return [workaround for workaround in found if choices.allows(workaround.id)]


def _compiler(choices: Choices) -> Iterator[Workaround]:
    compiler = choices.compiler
    if compiler and compiler.wrapper:
        yield Workaround(
            WorkaroundId.COMPILER_CACHE,
            f"{compiler.wrapper} is a compiler cache, which fails in Bazel's sandbox. {compiler.path} is used.",
            COMPILER,
            other_way="Use --cache for caching, or --ignore=compiler-cache.",
        )
    if compiler and compiler.runtime:
        message = f"The compiler has a libstdc++ of its own, so the build gets an rpath to {compiler.runtime}."
        yield _rpath(WorkaroundId.COMPILER_RUNTIME, message, COMPILER, compiler.runtime)


def _cuda(choices: Choices) -> Iterator[Workaround]:
    toolkit = choices.toolkit
    if not toolkit:
        return
    if links := toolkit_links(choices):
        message = f"The rules cannot use {toolkit.path} as it is laid out, so they get a folder of links to it."
        yield Workaround(WorkaroundId.CUDA_LINKS, message, CUDA_PATH, links=links)
    stubs = toolkit.layout.stubs
    if stubs and choices.target.has(Trait.LINKS_DRIVER) and not choices.machine.scan(NVIDIA_GPUS).found:
        message = "Tools of this build load libcuda.so.1, and no GPU is seen, so they get the toolkit's stub."
        yield Workaround(WorkaroundId.DRIVER_STUB, message, CUDA_PATH, links=(("libcuda.so.1", f"{stubs}/libcuda.so"),))


def _mpi(choices: Choices) -> Iterator[Workaround]:
    mpi = choices.mpi
    if not mpi or not choices.target.has(Trait.MPI_CODE):
        return
    if mpi.flavour is Flavour.OPEN_MPI:
        message = "Open MPI's C++ bindings are left out: the build cannot see their headers."
        yield Workaround(WorkaroundId.MPI_CXX, message, MPI, copts=("-DOMPI_SKIP_MPICXX=1",))
    if not mpi.on_loader_path:
        folder = os.path.dirname(mpi.library)
        message = f"{folder} is off the loader's path, so the build gets an rpath to it. The wheel keeps that rpath."
        yield _rpath(WorkaroundId.MPI_LIBRARY, message, MPI_HOME, folder)


def _rpath(id: WorkaroundId, message: str, option: AnyOption, folder: str) -> Workaround:
    """The rpath serves what Bazel links. Tools that come ready-made need the library path too."""
    return Workaround(id, message, option, linkopts=(f"-Wl,-rpath,{folder}",), library_folders=(folder,))


def _python_for_actions(choices: Choices) -> Iterator[Workaround]:
    names = _missing_interpreters(choices)
    if names and choices.python:
        message = (
            f"Build steps start {listed(names)}, which the system's folders lack, so they get a link to your Python."
        )
        links = tuple((name, choices.python.path) for name in names)
        yield Workaround(WorkaroundId.PYTHON_FOR_ACTIONS, message, PYTHON, links=links)


def _missing_interpreters(choices: Choices) -> list[str]:
    """The names under which build steps start Python, where the system has no fit one."""
    target, host = choices.target, choices.host
    has_wrapper = choices[ACCELERATOR] is Accelerator.ROCM or choices[CUDA_COMPILER] is CudaCompiler.NVCC
    has_old_wrapper = has_wrapper and target.has(Trait.WRAPPER_PYTHON2)
    python = host.which("python", host.system_path)
    # The old compiler wrapper imports the pipes module, which Python 3.13 has dropped.
    is_too_new = has_old_wrapper and re.search(r"3\.(1[3-9]|[2-9]\d)t?$", os.path.realpath(python))
    names = []
    if (has_old_wrapper or target.has(Trait.PYTHON_GENRULES)) and (not python or is_too_new):
        names.append("python")
    if (has_wrapper or target.has(Trait.PYTHON_DOWNLOAD)) and not host.which("python3", host.system_path):
        names.append("python3")
    return names


def _bazelisk(choices: Choices) -> Iterator[Workaround]:
    """With no .bazelversion, Bazelisk starts the newest Bazel. It is also what we advise where Bazel is missing."""
    target = choices.target
    is_bazelisk = not choices.bazel or not choices.bazel.version
    if is_bazelisk and target.has(Trait.UNPINNED_BAZEL) and target.bazel:
        message = (
            f"{target.title} does not tell Bazelisk which Bazel to start, "
            f"so the build command sets USE_BAZEL_VERSION={target.bazel}."
        )
        yield Workaround(WorkaroundId.BAZELISK_VERSION, message, BAZEL)
