"""The env file: each value under stock configure's name where that understands it, and otherwise under our own."""

import os
import shlex
from collections.abc import Sequence

from detectors.compilers import Family
from wizard.emit.surroundings import Surroundings
from wizard.inputs.env_file import ENV_FORMAT, ENV_HEADER, Bookkeeping, compiler_key
from wizard.inputs.shell_file import assignment
from wizard.inputs.stock_names import spellings
from wizard.model.alternatives import Accelerator, CudaCompiler
from wizard.model.choices import Choices
from wizard.model.option import AnyOption, Origin, Value
from wizard.model.traits import Trait
from wizard.model.workaround import Workaround
from wizard.options.table import ACCELERATOR, COMPILER, CUDA_COMPILER, CUDA_SEARCH_PATHS, CUDNN_PATH, SYCL
from wizard.textfile import checksum


def render(choices: Choices, workarounds: Sequence[Workaround], surroundings: Surroundings) -> str:
    values = {option: value for option, value in choices.values.items() if value.text}
    values |= _for_stock_configure(choices)
    variables: dict[str, str] = {}
    for option, value in values.items():
        variables |= _variables(choices, option, value)
    # Stock configure must not see a choice that does not apply, so it goes under our own name.
    variables |= {option.variable: value.text for option, value in choices.resting.items()}
    values |= choices.resting
    if choices[SYCL]:
        variables["TF_NEED_COMPUTECPP"] = "0"

    saved_names = [workaround.saved_as for workaround in workarounds if workaround.saved_as]
    notes = {
        Bookkeeping.FORMAT: str(ENV_FORMAT),
        Bookkeeping.RELEASE: choices.target.release,
        Bookkeeping.CHOSEN: _chosen(choices),
        Bookkeeping.CHECKSUMS: " ".join(f"{option.name}:{checksum(value.text)}" for option, value in values.items()),
    }
    if saved_names:
        notes[Bookkeeping.WORKAROUNDS] = shlex.join(saved_names)
        notes[Bookkeeping.WORKAROUNDS_FOR] = compiler_key(choices)
    if surroundings.modules:
        notes[Bookkeeping.MODULES] = surroundings.modules
    paths = [value.text for option, value in values.items() if option.form.holds_paths]
    if surroundings.output == choices.target.root and any(f"{surroundings.output}/" in path for path in paths):
        notes[Bookkeeping.FOLDER] = surroundings.output
    variables |= {name.value: text for name, text in notes.items()}

    lines = [assignment(name, text) for name, text in variables.items()]
    return "\n".join([ENV_HEADER, *lines, *surroundings.own_env_lines, ""])


def _for_stock_configure(choices: Choices) -> dict[AnyOption, Value]:
    """It must have no question left open, and has to find a toolkit in any layout."""
    values = {}
    for option in choices.locked:
        if option.is_switch and spellings(option, choices.target):
            values[option] = Value(False, "off", Origin.DEFAULT)
    toolkit = choices.toolkit
    if toolkit and choices.target.has(Trait.CUDA_ROOTS) and not choices[CUDA_SEARCH_PATHS]:
        roots = [toolkit.path, *map(os.path.dirname, toolkit.layout.include_folders), choices[CUDNN_PATH]]
        distinct = tuple(dict.fromkeys(root for root in roots if root))
        values[CUDA_SEARCH_PATHS] = CUDA_SEARCH_PATHS.value(distinct, Origin.DETECTED)
    return values


def _chosen(choices: Choices) -> str:
    words = []
    for option, asked in choices.chosen.items():
        words.append(option.name if asked.text == choices.text(option) else f"{option.name}={asked.text}")
    return " ".join([*words, *(option.name for option in choices.resting)])


def _variables(choices: Choices, option: AnyOption, value: Value) -> dict[str, str]:
    stock = spellings(option, choices.target)
    if option is ACCELERATOR:
        found = dict.fromkeys(("TF_NEED_CUDA", *stock), _digit(value.content is Accelerator.CUDA))
        return found | {"TF_NEED_ROCM": _digit(value.content is Accelerator.ROCM)}
    if option is COMPILER:
        return _compiler_variables(choices, value.text)
    if option is CUDA_COMPILER:
        return {"TF_CUDA_CLANG": _digit(value.content is CudaCompiler.CLANG)}
    if not stock:
        return {option.variable: value.text}
    return {stock[0]: _digit(value.is_set) if option.is_switch else value.text}


def _compiler_variables(choices: Choices, path: str) -> dict[str, str]:
    """Stock configure knows only some pairs of host compiler and CUDA compiler."""
    family = choices.local_compiler.family if choices.local_compiler else None
    own = {COMPILER.variable: path}
    if choices[ACCELERATOR] is Accelerator.CUDA:
        if family is Family.CLANG and choices[CUDA_COMPILER] is CudaCompiler.CLANG:
            return {"CLANG_CUDA_COMPILER_PATH": path}
        if family is Family.GCC and choices[CUDA_COMPILER] is CudaCompiler.NVCC:
            return {"GCC_HOST_COMPILER_PATH": path}
        return own
    if not choices.target.has(Trait.PREFERS_CLANG):
        return own
    if family is Family.CLANG:
        return {"TF_NEED_CLANG": "1", "CLANG_COMPILER_PATH": path}
    return {"TF_NEED_CLANG": "0", **own}


def _digit(is_on: bool) -> str:
    return "1" if is_on else "0"
