"""A trial and its outcome, as values. Two equal trials give the same outcome, so the second is not run."""

from typing import NamedTuple

Pairs = tuple[tuple[str, str], ...]


class Trial(NamedTuple):
    id: str  # of the finding, if it fails
    what: str
    files: Pairs  # the name and text of each source file
    commands: tuple[tuple[str, ...], ...]
    environment: Pairs
    blamed: tuple[str, ...] = ("compiler",)
    run: bool = False  # also starts the a.out that it made, with no environment
    cures: tuple[str, ...] = ()  # to try if it fails
    folders: tuple[tuple[str, Pairs], ...] = ()  # folders of links that the rc names, which are not written yet
    basic: bool = False  # if this one fails, the later ones fail for the same reason


class Outcome(NamedTuple):
    trial: Trial
    problem: str = ""
    output: str = ""
    cure: str = ""

    @property
    def was_rejected(self) -> bool:
        """Whether a tool said no. One that was too slow has told us nothing."""
        return self.problem.startswith(("exited", "crashed"))
