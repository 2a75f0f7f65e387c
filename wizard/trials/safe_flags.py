"""Which flags a trial may pass on.

A checkout or a preset may be a stranger's, and some flags make a compiler load or run a file.
Configuring never runs such code, so a trial gets only the flags that are known to be harmless.
"""

import os
import re
from collections.abc import Iterable

from detectors.host import is_under

_HARMLESS = re.compile(
    r"-(m|O|g|D|U|std=|stdlib=|W(?![lap],))[\w=,.+-]*"
    r"|-f(?!.*(plugin|use-ld|profile|list))[\w=,.+-]*"  # the excluded ones name a file or a program
    r"|-fuse-ld=(bfd|gold|lld|mold)"
    r"|-w|-pthread|-pedantic|-Qunused-arguments|-static-lib(gcc|stdc\+\+)"
    r"|-l(m|dl|rt|pthread|atomic|stdc\+\+|c\+\+|c\+\+abi)"
    r"|-Wl,(--(no-)?(undefined-version|as-needed)|--no-undefined|--gc-sections|--icf=\w+|-z,\w+)"
)
_NAMES_A_FOLDER = re.compile(r"(?:-I|-L|-Wl,-rpath,|--sysroot=|--gcc-toolchain=|--gcc-install-dir=)(/[^,:]*)")
_VALUE_IS_NEXT_WORD = re.compile(r"-(mllvm|D|U|X[\w-]+)")


def only_harmless(flags: Iterable[str], checkout: str) -> list[str]:
    kept = []
    words = iter(flags)
    for flag in words:
        if _VALUE_IS_NEXT_WORD.fullmatch(flag):
            next(words, None)
        elif _HARMLESS.fullmatch(flag) or _names_a_folder_outside(flag, checkout):
            kept.append(flag)
    return kept


def _names_a_folder_outside(flag: str, checkout: str) -> bool:
    match = _NAMES_A_FOLDER.fullmatch(flag)
    return match is not None and not is_under(os.path.realpath(match[1]), checkout)
