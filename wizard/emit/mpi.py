"""MPI: part of the build where the release has MPI code, and otherwise only a variable."""

import re

from detectors.mpi import Flavour
from wizard.emit.draft import Draft
from wizard.model.choices import Choices
from wizard.model.ids import WorkaroundId
from wizard.model.traits import Trait
from wizard.options.table import MPI, MPI_HOME

MPI_FOLDER = "third_party/mpi"
_OPEN_MPI_HEADERS = ("mpi.h", "mpi_portable_platform.h")
_MPICH_HEADERS = ("mpi.h", "mpio.h", "mpicxx.h")


def emit(draft: Draft, choices: Choices) -> None:
    draft.write(MPI_HOME)
    if not choices.target.has(Trait.MPI_CODE):
        return
    if draft.in_checkout:
        _links(draft, choices)
    if choices.mpi:
        draft.flag(MPI, "define", "with_mpi_support=true")
        draft.apply(WorkaroundId.MPI_CXX, WorkaroundId.MPI_LIBRARY)


def _links(draft: Draft, choices: Choices) -> None:
    """The release reaches MPI through links in its own tree, and has a switch for which headers to expect."""
    mpi, folder = choices.mpi, f"{choices.target.root}/{MPI_FOLDER}"
    is_open_mpi = not mpi or mpi.flavour is Flavour.OPEN_MPI  # the release ships with the switch on
    for name in ("libmpi.so", *_OPEN_MPI_HEADERS, *_MPICH_HEADERS):
        draft.links[f"{folder}/{name}"] = ""
    if mpi:
        draft.links[f"{folder}/libmpi.so"] = mpi.library
        for name in _OPEN_MPI_HEADERS if is_open_mpi else _MPICH_HEADERS:
            draft.links[f"{folder}/{name}"] = f"{mpi.include}/{name}"
    text = draft.surroundings.mpi_rules
    switched = re.sub(r"(MPI_LIB_IS_OPENMPI ?= ?)(True|False)", rf"\g<1>{is_open_mpi}", text)
    if switched != text:
        draft.files[f"{folder}/mpi.bzl"] = switched
