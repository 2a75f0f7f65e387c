"""What the emitters need to know beyond the choices. `resolve/surroundings.py` looks it up."""

from collections.abc import Sequence
from typing import NamedTuple

from wizard.bazelrc.block import OwnLines


class Surroundings(NamedTuple):
    output: str  # the folder that the files go to
    bazel: str  # as the user would type it
    cxx_driver: str  # the C++ twin of the chosen compiler, if it has one
    lld: str  # the one that goes with the chosen clang, where the release wants it named
    linker_has_mma: bool  # on POWER
    unrunnable_flags: frozenset[str]  # the opt flags whose instructions this CPU lacks
    checkout_rc: str  # the text of .bazelrc, where that has to import ours
    mpi_rules: str  # the text of mpi.bzl, where the release has one
    own_rc_lines: OwnLines = OwnLines()
    own_env_lines: Sequence[str] = ()
    modules: str = ""
