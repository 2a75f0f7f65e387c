"""Opt flags against this machine's processor."""

import re
import shlex
from collections.abc import Iterator

from wizard.model.choices import Choices
from wizard.model.findings import Finding, listed, warning

# The extensions that compilers use unasked. Virtual machines hide others that do not matter.
_INSTRUCTIONS = re.compile(r"avx\w*|sse4_[12]|ssse3|fma|f16c|bmi[12]|amx_\w+|sve2?")


def check(choices: Choices) -> Iterator[Finding]:
    for flag in opt_flags(choices):
        if missing := lacks(choices, flag):
            message = f"{flag} uses {listed(missing[:4])}, which this CPU lacks: the result will not run here."
            fix = "Fine if it is for another machine. For this one, use --opt-flags=-march=native."
            yield warning("cpu-flags", message, fix, "opt-flags")


def opt_flags(choices: Choices) -> list[str]:
    return shlex.split(choices["opt-flags"])


def lacks(choices: Choices, flag: str) -> list[str]:
    if not flag.startswith("-m") or flag == "-march=native" or not (features := choices.machine.system.features):
        return []
    wanted = _of_architecture(flag[7:]) if flag.startswith("-march=") else {re.sub(r"[.-]", "_", flag[2:])}
    present = {feature.replace("_", "") for feature in features}  # the kernel writes avx512_vnni for -mavx512vnni
    return sorted(name for name in wanted if _INSTRUCTIONS.fullmatch(name) and name.replace("_", "") not in present)


def _of_architecture(name: str) -> set[str]:
    import archspec.cpu

    for target in archspec.cpu.TARGETS.values():
        spellings = {entry.get("name", target.name) for entry in target.compilers.get("gcc", [])[:1]}
        if name in spellings or name.replace("-", "_") == target.name:
            return set(target.features)
    return set()
