"""A trial and its outcome, as values. Two equal trials give the same outcome, so the second is not run."""

from typing import NamedTuple

from detectors.process import Ending
from wizard.model.ids import Error
from wizard.model.option import AnyOption
from wizard.model.workaround import Links, Workaround
from wizard.options.table import COMPILER

Pairs = tuple[tuple[str, str], ...]


class Trial(NamedTuple):
    id: Error  # of the finding, if it fails
    what: str
    files: Pairs  # the name and text of each source file
    commands: tuple[tuple[str, ...], ...]
    environment: Pairs
    blamed: tuple[AnyOption, ...] = (COMPILER,)
    run: bool = False  # also starts the a.out that it made, with no environment
    workarounds: tuple[Workaround, ...] = ()  # to try if it fails
    folders: tuple[tuple[str, Links], ...] = ()  # folders of links that the rc names, which are not written yet
    basic: bool = False  # if this one fails, the later ones fail for the same reason

    def is_same_test(self, other: "Trial") -> bool:
        """Whether both compile the same thing, if with other flags."""
        return (self.id, self.files) == (other.id, other.files)


class Outcome(NamedTuple):
    trial: Trial
    ending: Ending = Ending.SUCCESS
    problem: str = ""
    output: str = ""
    workaround: Workaround | None = None  # the one that made it pass

    @property
    def passed(self) -> bool:
        return self.ending is Ending.SUCCESS

    @property
    def was_rejected(self) -> bool:
        """Whether a tool said no. One that was too slow has told us nothing."""
        return self.ending is Ending.FAILURE
