"""Makes a folder of links."""

import os

from wizard.model.workaround import Links

_NOT_A_PACKAGE = "DONT_FOLLOW_SYMLINKS_WHEN_TRAVERSING_THIS_DIRECTORY_VIA_A_RECURSIVE_TARGET_PATTERN"


def make(folder: str, links: Links) -> None:
    """A link with no target is an empty file. `bazel build //...` follows none of the links."""
    for inner in sorted({"", *(os.path.dirname(place) for place, _ in links)}):
        os.makedirs(f"{folder}/{inner}", exist_ok=True)
        open(f"{folder}/{inner}/{_NOT_A_PACKAGE}", "w").close()
    for place, target in links:
        if target:
            os.symlink(target, f"{folder}/{place}")
        else:
            open(f"{folder}/{place}", "w").close()


def is_whole(folder: str, links: Links) -> bool:
    """Also false for a copy that followed the links, or dropped them."""
    try:
        return all(os.readlink(f"{folder}/{place}") == target for place, target in links if target)
    except OSError:
        return False
