"""How a planned file differs from the one on disk."""

import difflib
import re

from wizard.output import files


def changes(path: str, text: str) -> list[str]:
    """The lines of a unified diff, without its heading."""
    before = (files.current(path) or b"").decode(errors="surrogateescape")
    return list(difflib.unified_diff(_readable(before), _readable(text), lineterm="", n=1))[2:]


def _readable(text: str) -> list[str]:
    """Checksums tell a person nothing."""
    return re.sub(r"(: checksum |_CHECKSUMS=).*", r"\1…", text).splitlines()
