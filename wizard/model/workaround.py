"""A workaround: something that the wizard does for the user, such as adding a flag or a folder of links."""

from typing import NamedTuple

from wizard.model.ids import WorkaroundId
from wizard.model.option import AnyOption

Links = tuple[tuple[str, str], ...]  # the place and the target of each link; an empty target makes an empty file


class Workaround(NamedTuple):
    id: WorkaroundId
    message: str
    option: AnyOption  # the row that it belongs to
    copts: tuple[str, ...] = ()  # each flag goes to the result and to the build's own tools
    linkopts: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    library_folders: tuple[str, ...] = ()  # for LD_LIBRARY_PATH
    links: Links = ()
    saved_as: str = ""  # its name in the env file, if it can take a trial to find that it is needed
    other_way: str = ""  # what the user can do instead

    @property
    def how_to_turn_off(self) -> str:
        return self.other_way or f"Nothing to do. --ignore={self.id} turns this off."
