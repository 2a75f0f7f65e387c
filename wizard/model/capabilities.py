"""Lists of CUDA compute capabilities, in each of their spellings."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wizard.model import nvidia


class Capability(NamedTuple):
    number: int  # 86 for 8.6
    suffix: str = ""  # "a" for code that runs on this one GPU
    ptx: bool = False

    @property
    def dotted(self) -> str:
        return f"{self.number // 10}.{self.number % 10}{self.suffix}"

    @property
    def name(self) -> str:
        return f"{'compute' if self.ptx else 'sm'}_{self.number}{self.suffix}"

    def runs_on(self, gpu: int) -> bool:
        if self.suffix:
            return gpu == self.number
        return gpu >= self.number and (self.ptx or gpu // 10 == self.number // 10)


def of(numbers: Iterable[int]) -> tuple[Capability, ...]:
    """Machine code for each, and PTX for the highest."""
    ordered = sorted(set(numbers))
    return tuple(Capability(number, ptx=number == ordered[-1]) for number in ordered)


def parse(text: str) -> tuple[Capability, ...]:
    found: dict[tuple[int, str], bool] = {}
    named = False
    for word in re.findall(r"[^,;\s]+", text):
        match = re.fullmatch(r"(sm_|compute_)?([0-9]{1,2})\.?([0-9])(a?)(\+ptx)?", word.lower())
        number = int(match[2] + match[3]) if match else 0
        known = nvidia.capabilities()
        # A GPU of the next generations may be newer than our table.
        if not match or not (number in known or max(known) < number < 200) or (match[4] and number < 90):
            allowed = ", ".join(
                Capability(number).dotted for number in [n for n in known if n // 10 == number // 10] or known
            )
            raise ValueError(
                f"{word} is not a compute capability. Write 8.6, 86, sm_86 or compute_86, with one of {allowed}"
            )
        named = named or bool(match[1] or match[4])
        key = (number, match[4])
        found[key] = found.get(key, False) or match[1] != "sm_"
    if not named:
        return of(number for number, _ in found)
    return tuple(Capability(*key, ptx) for key, ptx in sorted(found.items()))


def names(items: Iterable[Capability]) -> str:
    return ",".join(item.name for item in items)


def dotted(items: Iterable[Capability]) -> str:
    return ",".join(item.dotted for item in items)


def shortest(items: tuple[Capability, ...]) -> str:
    """Dotted where that says the same."""
    return dotted(items) if items == of(item.number for item in items) else names(items)
