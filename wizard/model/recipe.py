"""How a goal is built, what comes out, and what is worth building first to see that the toolchain works."""

from typing import NamedTuple


class Canary(NamedTuple):
    """A few cheap targets of the real build. They fail early where the whole build would fail late."""

    what: str
    targets: tuple[str, ...]
    only_compile: bool = True  # or else Bazel compiles each file of a library twice


class Recipe(NamedTuple):
    """Paths are relative to the folder in which Bazel runs."""

    words: tuple[str, ...]  # what follows `bazel build`
    results: tuple[str, ...] = ()  # patterns; of several files that match one, the newest counts
    packaging: tuple[str, ...] = ()  # a command that runs after Bazel
    script: tuple[str, ...] = ()  # a Python script that calls Bazel itself; it runs in place of `bazel build`
    module: str = ""  # what Python imports, if the results are wheels
    extra: str = ""  # pip's extra for the last wheel, which brings the GPU libraries
    also_install: tuple[str, ...] = ()
    canaries: tuple[Canary, ...] = ()

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if not word.startswith("-"))

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if word.startswith("-"))
