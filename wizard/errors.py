"""The error that ends a run with a message and exit status 2."""


class Refusal(Exception):
    """A wrong call, or a file that cannot be read or written."""


class ChangedMeanwhile(Refusal):
    """A file is no longer as it was read, so writing now would lose somebody's change."""
