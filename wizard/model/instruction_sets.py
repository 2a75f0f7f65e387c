"""The x86 instruction sets that XNNPACK, a library in every release, can be built without."""

from typing import NamedTuple


class InstructionSet(NamedTuple):
    name: str
    flags: tuple[str, ...]  # those that XNNPACK compiles its files with
    instruction: str  # one of its own, to try the assembler with

    @property
    def switch(self) -> str:
        return f"xnn_enable_{self.name}"


# In the order in which XNNPACK got them.
INSTRUCTION_SETS = (
    InstructionSet("avxvnni", ("-mavxvnni",), "{vex} vpdpbusd %ymm0, %ymm1, %ymm2"),
    InstructionSet("avx512amx", ("-mamx-tile", "-mamx-int8"), "tdpbssd %tmm0, %tmm1, %tmm2"),
    InstructionSet("avx512fp16", ("-mavx512fp16",), "vaddph %zmm0, %zmm1, %zmm2"),
    InstructionSet("avxvnniint8", ("-mavxvnniint8",), "vpdpbssd %ymm0, %ymm1, %ymm2"),
)
