"""The error that ends a run with a message and exit status 2."""


class Refusal(Exception):
    """A wrong call, or a file that cannot be read or written."""
