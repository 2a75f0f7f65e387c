"""MPI: part of the build where the release has MPI code, and otherwise only a variable."""

import os
import re

from wizard.emit.sheet import Sheet
from wizard.model.choices import Choices
from wizard.model.findings import error
from wizard.textfile import read_text

_FOLDER = "third_party/mpi"
_HEADERS = {True: ("mpi.h", "mpi_portable_platform.h"), False: ("mpi.h", "mpio.h", "mpicxx.h")}  # by "is Open MPI"


def emit(sheet: Sheet, choices: Choices) -> None:
    mpi = choices.mpi
    if choices["mpi-home"]:
        sheet.action_env("mpi-home", "MPI_HOME", choices["mpi-home"])
    if not choices.target.has("mpi-code"):
        return
    if sheet.inside:
        _links(sheet, choices)
    elif mpi:
        message = f"MPI needs links in the checkout's {_FOLDER}, and the output goes elsewhere."
        sheet.notes.append(
            error("output-elsewhere", message, "Run the wizard in the checkout, without --output.", "mpi")
        )
    if not mpi:
        return
    sheet.flag("mpi", "define", "with_mpi_support=true")
    if mpi.name == "Open MPI" and sheet.cure(
        "mpi-cxx", "Open MPI's C++ bindings are left out: the build cannot see their headers.", "mpi"
    ):
        sheet.both("mpi", "copt", "-DOMPI_SKIP_MPICXX=1")
    folder = os.path.dirname(mpi.library)
    message = f"{folder} is off the loader's path, so the build gets an rpath to it. The wheel keeps that rpath."
    if not mpi.on_loader_path and sheet.cure("mpi-library", message, "mpi-home"):
        sheet.both("mpi-home", "linkopt", f"-Wl,-rpath,{folder}")
        sheet.libraries.append(folder)


def _links(sheet: Sheet, choices: Choices) -> None:
    mpi, folder = choices.mpi, f"{choices.target.root}/{_FOLDER}"
    is_open = not mpi or mpi.name == "Open MPI"  # the release ships with the switch on
    sheet.links |= {f"{folder}/{name}": "" for name in ("libmpi.so", *_HEADERS[True], *_HEADERS[False])}
    if mpi:
        sheet.links |= {f"{folder}/{name}": f"{mpi.include}/{name}" for name in _HEADERS[is_open]}
        sheet.links[f"{folder}/libmpi.so"] = mpi.library
    text = read_text(f"{folder}/mpi.bzl")
    switched = re.sub(r"(MPI_LIB_IS_OPENMPI ?= ?)(True|False)", rf"\g<1>{is_open}", text)
    if switched != text:
        sheet.files[f"{folder}/mpi.bzl"] = switched
