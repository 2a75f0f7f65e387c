"""Small helpers for sentences."""

from collections.abc import Iterable


def listed(items: Iterable[object], joint: str = "and") -> str:
    """As in "a, b and c"."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joint} {words[-1]}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def with_version(name: str, version: object) -> str:
    """The name alone if the version is not known."""
    return f"{name} {version}" if version else name


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about a misspelt word, or nothing."""
    import difflib

    close = difflib.get_close_matches(word[:100], list(known), 1, 0.7)
    return f" Did you mean {close[0]}?" if close else ""
