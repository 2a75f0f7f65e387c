"""Opt flags against this machine's processor."""

import re
from collections.abc import Iterator

from detectors.system import System
from wizard.model.choices import Choices
from wizard.model.findings import Finding, warning
from wizard.model.ids import Notice
from wizard.options.table import OPT_FLAGS
from wizard.wording import listed

# The extensions that compilers use unasked. Virtual machines hide others that do not matter.
# Some tuning flags, such as -mavx256-split-unaligned-load, only look like one.
_INSTRUCTIONS = re.compile(r"avx(2|512\w+|_?vnni\w*|_?ifma)?|sse4_[12]|ssse3|fma|f16c|bmi[12]|amx_\w+|sve2?")


def check(choices: Choices) -> Iterator[Finding]:
    for flag in choices[OPT_FLAGS]:
        if missing := instructions_lacking(choices.system, flag):
            message = f"{flag} uses {listed(missing[:4])}, which this CPU lacks: the result will not run here."
            fix = "Fine if it is for another machine. For this one, use --opt-flags=-march=native."
            yield warning(Notice.CPU_FLAGS, message, fix, OPT_FLAGS)


def instructions_lacking(system: System, flag: str) -> list[str]:
    """Those that a compiler flag turns on, and that this CPU does not have."""
    if not flag.startswith("-m") or flag == "-march=native" or not system.features:
        return []
    if flag.startswith("-march="):
        wanted = _of_architecture(flag.removeprefix("-march="))
    else:
        wanted = {re.sub(r"[.-]", "_", flag.removeprefix("-m"))}
    present = {feature.replace("_", "") for feature in system.features}  # the kernel has avx512_vnni for -mavx512vnni
    return sorted(name for name in wanted if _INSTRUCTIONS.fullmatch(name) and name.replace("_", "") not in present)


def _of_architecture(name: str) -> set[str]:
    import archspec.cpu

    for target in archspec.cpu.TARGETS.values():
        spellings = {entry.get("name", target.name) for entry in target.compilers.get("gcc", [])[:1]}
        if name in spellings or name.replace("-", "_") == target.name:
            return set(target.features)
    return set()
