"""The workarounds that a trial can show to be needed. The env file keeps their names, for runs with no trials."""

from collections.abc import Iterable, Iterator, Sequence

from wizard.checks import linker
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices
from wizard.model.ids import WorkaroundId
from wizard.model.instruction_sets import INSTRUCTION_SETS, InstructionSet
from wizard.model.traits import Trait
from wizard.model.workaround import Workaround
from wizard.options.table import ACCELERATOR, COMPILER
from wizard.wording import listed

_LIBRARY_PATH = "library-path="
_OFFSETOF = "The vendored upb defines a type within offsetof, which this clang rejects unless told not to."

OFFSETOF_GNU = Workaround(
    WorkaroundId.OFFSETOF, _OFFSETOF, COMPILER, copts=("-Wno-gnu-offsetof-extensions",), saved_as="offsetof-gnu"
)
OFFSETOF_C23 = Workaround(
    WorkaroundId.OFFSETOF, _OFFSETOF, COMPILER, copts=("-Wno-c23-extensions",), saved_as="offsetof-c23"
)
VARIADIC = Workaround(
    WorkaroundId.CLANG_CUB,
    "CUB of CUDA 12 declares variadic device functions, which clang before 17 rejects unless told not to.",
    COMPILER,
    copts=("-Xclang", "-fcuda-allow-variadic-functions"),
    saved_as="variadic",
)
UNUSED_CUDA_PATH = Workaround(
    WorkaroundId.UNUSED_CUDA_PATH,
    "Added -Qunused-arguments. Without it, this clang rejects the CUDA path in C files that do not use it.",
    COMPILER,
    copts=("-Qunused-arguments",),
    saved_as="unused-cuda-path",
)
UNDEFINED_VERSION = Workaround(
    WorkaroundId.VERSION_SCRIPT,
    "Added -Wl,--undefined-version. Without it, this lld cannot link the Python extensions of this release.",
    COMPILER,
    linkopts=("-Wl,--undefined-version",),
    saved_as="undefined-version",
)


def without_instructions(instructions: InstructionSet) -> Workaround:
    return Workaround(
        WorkaroundId.INSTRUCTION_SET,
        f"This toolchain cannot assemble {instructions.name}, so XNNPACK is built without it.",
        COMPILER,
        defines=(f"{instructions.switch}=false",),
        saved_as=f"no-{instructions.name}",
    )


def with_library_folders(folders: Sequence[str]) -> Workaround:
    return Workaround(
        WorkaroundId.COMPILER_LIBRARIES,
        f"The compiler runs only with {listed(folders)} on its library path.",
        COMPILER,
        library_folders=tuple(folders),
        saved_as=_LIBRARY_PATH + ":".join(folders),
    )


KNOWN = (
    OFFSETOF_GNU,
    OFFSETOF_C23,
    VARIADIC,
    UNUSED_CUDA_PATH,
    UNDEFINED_VERSION,
    *map(without_instructions, INSTRUCTION_SETS),
)


def from_saved_names(saved_names: Sequence[str]) -> list[Workaround]:
    found = [workaround for workaround in KNOWN if workaround.saved_as in saved_names]
    for name in saved_names:
        if name.startswith(_LIBRARY_PATH):
            found.append(with_library_folders(name.removeprefix(_LIBRARY_PATH).split(":")))
    return found


def for_compiler(choices: Choices, learned: Iterable[Workaround]) -> list[Workaround]:
    """Those that the versions foretell and those `learned` from trials: each once, and in a fixed order."""
    lld = linker.lld_in_use(choices) if choices.target.has(Trait.PYTHON2_EXPORTS) else ""
    found = {*_foreseen(choices, lld), *learned}
    # What was learned with other choices may not suit these.
    if not gets_cuda_path(choices):
        found.discard(UNUSED_CUDA_PATH)
    if not lld:
        found.discard(UNDEFINED_VERSION)  # GNU ld before 2.40 rejects that flag
    with_folders = sorted(found.difference(KNOWN), key=lambda workaround: workaround.saved_as)
    return [workaround for workaround in KNOWN if workaround in found] + with_folders


def gets_cuda_path(choices: Choices) -> bool:
    """A release's CUDA toolchain passes --cuda-path to a local clang for every file, also under nvcc."""
    compiler = choices.local_compiler
    return compiler is not None and compiler.is_clang and choices[ACCELERATOR] is Accelerator.CUDA


def _foreseen(choices: Choices, lld: str) -> Iterator[Workaround]:
    if lld and (linker.lld_major(choices, lld) or 0) >= 17:
        yield UNDEFINED_VERSION
    compiler, cuda = choices.compiler, choices.cuda
    if not compiler or not compiler.is_clang or compiler.apple:
        return
    major = compiler.version.major
    if choices.target.has(Trait.OLD_UPB) and major >= 16:
        yield OFFSETOF_GNU if major < 19 else OFFSETOF_C23
    if cuda and cuda.by_clang and cuda.version.major >= 12 and major < 17:
        yield VARIADIC
    if gets_cuda_path(choices) and major >= 17:
        yield UNUSED_CUDA_PATH
