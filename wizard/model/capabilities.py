"""Lists of CUDA compute capabilities, in each of their spellings."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wizard.model import nvidia

_SPELLING = re.compile(
    r"(?P<prefix>sm_|compute_)?(?P<major>[0-9]{1,2})\.?(?P<minor>[0-9])(?P<suffix>a?)(?P<ptx>\+ptx)?"
)


class Capability(NamedTuple):
    number: int  # 86 for 8.6
    suffix: str = ""  # "a" for code that runs on this one GPU
    ptx: bool = False  # also as PTX, which the driver can compile for a later GPU

    @property
    def dotted(self) -> str:
        return f"{self.number // 10}.{self.number % 10}{self.suffix}"

    @property
    def name(self) -> str:
        return f"{'compute' if self.ptx else 'sm'}_{self.number}{self.suffix}"

    @property
    def machine_code(self) -> "Capability":
        return self._replace(ptx=False)

    def runs_on(self, gpu: int) -> bool:
        if self.suffix:
            return gpu == self.number
        same_generation = gpu // 10 == self.number // 10
        return gpu >= self.number and (self.ptx or same_generation)


Capabilities = tuple[Capability, ...]


def of(numbers: Iterable[int]) -> Capabilities:
    """Machine code for each, and PTX for the highest."""
    ordered = sorted(set(numbers))
    return tuple(Capability(number, ptx=number == ordered[-1]) for number in ordered)


def parse(text: str) -> Capabilities:
    """Plain numbers get PTX for the highest. Once one is spelt out, each gets PTX unless it starts with sm_.

    One that ends in +PTX always gets it.
    """
    has_ptx: dict[tuple[int, str], bool] = {}
    is_spelt_out = False
    marked: set[int] = set()
    for word in re.findall(r"[^,;\s]+", text):
        match = _SPELLING.fullmatch(word.lower())
        number = int(match["major"] + match["minor"]) if match else 0
        if not match or not _exists(number, match["suffix"]):
            raise ValueError(_not_a_capability(word, number))
        if match["prefix"] or match["suffix"]:
            is_spelt_out = True
        key = (number, match["suffix"])
        has_ptx[key] = has_ptx.get(key, False) or match["prefix"] != "sm_" or bool(match["ptx"])
        if match["ptx"]:
            marked.add(number)
    if not is_spelt_out:
        plain = of(number for number, _ in has_ptx)
        return tuple(item._replace(ptx=item.ptx or item.number in marked) for item in plain)
    return tuple(Capability(number, suffix, ptx) for (number, suffix), ptx in sorted(has_ptx.items()))


def _exists(number: int, suffix: str) -> bool:
    if suffix and number < 90:
        return False
    known = nvidia.gpu_generations()
    return number in known or max(known) < number < 200  # a coming GPU may be newer than our table


def _not_a_capability(word: str, number: int) -> str:
    known = list(nvidia.gpu_generations())
    near = [other for other in known if other // 10 == number // 10]
    allowed = ", ".join(Capability(other).dotted for other in near or known)
    return f"{word} is not a compute capability. Write 8.6, 86, sm_86 or compute_86, with one of {allowed}"


def names(items: Iterable[Capability]) -> str:
    return ",".join(item.name for item in items)


def dotted(items: Iterable[Capability]) -> str:
    return ",".join(item.dotted for item in items)


def shortest(items: Capabilities) -> str:
    """Dotted where that says the same."""
    return dotted(items) if items == of(item.number for item in items) else names(items)
