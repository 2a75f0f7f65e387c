"""Looks up what the emitters need to know beyond the choices, so that they need no I/O."""

import os

from packaging.version import Version

from detectors.compilers import cxx_driver
from detectors.host import Host, capture, is_program
from wizard.checks import cpu, linker
from wizard.emit.mpi import MPI_FOLDER
from wizard.emit.surroundings import Surroundings
from wizard.model.choices import Choices
from wizard.model.traits import Trait
from wizard.options.table import BAZEL, COMPILER, OPT_FLAGS
from wizard.textfile import read_if_there, read_text

_LINKER_WITH_MMA = Version("2.35")


def look_around(choices: Choices, output: str) -> Surroundings:
    target, compiler = choices.target, choices.text(COMPILER)
    in_checkout = output == target.root
    cxx = cxx_driver(compiler)
    checkout_rc = mpi_rules = ""
    if in_checkout and target.has(Trait.IMPORT_LINE):
        checkout_rc = read_if_there(f"{target.root}/.bazelrc")
    if in_checkout and target.has(Trait.MPI_CODE):
        mpi_rules = read_text(f"{target.root}/{MPI_FOLDER}/mpi.bzl")
    return Surroundings(
        output=output,
        bazel=_as_typed(choices.host, choices[BAZEL] or "bazel"),
        cxx_driver=cxx if cxx != compiler and is_program(cxx) else "",
        lld=linker.lld_for(choices, compiler) if target.has(Trait.PREFERS_LLD) else "",
        linker_has_mma=choices.host.arch == "ppc64le" and bool(choices.machine.ask(_linker_has_mma)),
        unrunnable_flags=frozenset(
            flag for flag in choices[OPT_FLAGS] if cpu.instructions_lacking(choices.system, flag)
        ),
        checkout_rc=checkout_rc,
        mpi_rules=mpi_rules,
    )


def _as_typed(host: Host, program: str) -> str:
    """Its bare name, if that finds it."""
    name = os.path.basename(program)
    return name if host.which(name) == program else program


def _linker_has_mma(host: Host) -> bool:
    banner = host.run(host.which("ld", host.search_path) or "ld", "--version").output
    return Version(capture(r" (\d+\.\d+)", banner) or "0") >= _LINKER_WITH_MMA
