"""Whether a diff has been applied to a tree."""

from enum import Enum

from detectors.host import Host


class PatchState(Enum):
    APPLIED = "applied"
    NOT_APPLIED = "not applied"
    DOES_NOT_FIT = "does not fit"
    UNKNOWN = "unknown"


def patch_state(host: Host, diff: str, folder: str) -> PatchState:
    program = host.which("patch", host.search_path)
    if not program:
        return PatchState.UNKNOWN
    command = (program, "-d", folder, "-p1", "-l", "-s", "-f", "--dry-run", "-i", diff)
    # Reversed first: a diff that only adds lines can also apply a second time.
    if host.run(*command, "-R").ok:
        return PatchState.APPLIED
    if host.run(*command).ok:
        return PatchState.NOT_APPLIED
    return PatchState.DOES_NOT_FIT
