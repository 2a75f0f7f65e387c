"""The files of a checkout. They are read, never run."""

import os
import re
from collections.abc import Mapping

from packaging.version import Version

from detectors.host import capture, names, read
from detectors.python import Series
from wizard.bazelrc.evaluate import Rc, load
from wizard.bazelrc.syntax import Line, parse
from wizard.errors import Refusal
from wizard.model.traits import Trait
from wizard.textfile import SIZE_LIMIT, read_text

# Generated files and the user's own: they are evaluated with the output, not as part of the release.
_NOT_THE_RELEASE = (".tf_configure.bazelrc", "xla_configure.bazelrc", ".jax_configure.bazelrc", ".bazelrc.user")


class Tree:
    def __init__(self, root: str) -> None:
        self.root = root
        self._texts: dict[str, str] = {}  # several rules look at the same file

    def has(self, *paths: str) -> bool:
        return all(os.path.exists(f"{self.root}/{path}") for path in paths)

    def text(self, *paths: str) -> str:
        """The first of these files that has content."""
        for path in paths:
            if path not in self._texts:
                text = read(f"{self.root}/{path}", SIZE_LIMIT).removeprefix("\ufeff")
                self._texts[path] = text.replace("\r\n", "\n") if "\r" in text else text
            if self._texts[path]:
                return self._texts[path]
        return ""

    def require(self, *spellings: str) -> str:
        """The text of a file without which the checkout cannot be understood."""
        text = self.text(*spellings)
        if not text:
            raise Refusal(f"{self.root}/{spellings[0]} is missing or empty. Restore it, for example with git checkout.")
        return text

    def rc(self, *files: str) -> Rc:
        lines: list[Line] = []
        for file in files:
            if self.has(file):
                path = f"{self.root}/{file}"
                lines += parse(read_text(path), path)
        return Rc(load(lines, self.root, leave=[f"{self.root}/{name}" for name in _NOT_THE_RELEASE]))

    def bazel(self) -> Version | None:
        return version_in(r"\A\s*(\d+(?:\.\d+)+)", self.text(".bazelversion"))

    def pythons(self, folder: str = ".") -> tuple[Series, ...]:
        """The versions that have a lock file, oldest first."""
        files = "\n".join(names(f"{self.root}/{folder}"))
        locks = re.findall(r"^requirements_lock_3_(\d+)(_ft)?\.txt$", files, re.M)
        return tuple(sorted(Series(3, int(minor), bool(free_threaded)) for minor, free_threaded in locks))


def version_in(pattern: str, text: str) -> Version | None:
    """The first group of the first match, which has to be numbers and dots."""
    found = capture(pattern, text).strip(".")
    return Version(found) if re.fullmatch(r"\d+(\.\d+)*", found) else None


def marked(text: str, markers: Mapping[Trait, str]) -> set[Trait]:
    """The traits whose marker stands in the text."""
    return {trait for trait, marker in markers.items() if marker in text}


def strings(text: str, variable: str) -> tuple[str, ...]:
    """The string literals of a list that a Python or Starlark file assigns."""
    items = text.partition(f"\n{variable} = [")[2].partition("]")[0]
    return tuple(re.findall(r"""["']([^"'\n]+)["']""", items))
