"""Turns what people type into an option's one canonical text. Empty text means "not chosen"."""

import os
import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

from wizard.bazelrc.syntax import LONG_FORMS
from wizard.errors import suggestion
from wizard.model import capabilities
from wizard.model.findings import listed
from wizard.options.option import Option
from wizard.targets.target import VERSION

NO_FLAGS = " "  # stock configure's spelling: empty would mean the default
LENGTH_LIMIT = 1 << 15


class Place(NamedTuple):
    """What relative paths and `~` start from."""

    folder: str
    home: str


def parse(option: Option, text: str, place: Place) -> str:
    """Raises ValueError, with the reason and what is allowed."""
    if len(text) > LENGTH_LIMIT:
        raise ValueError(f"the value is longer than the limit of {LENGTH_LIMIT} characters")
    if option.kind == "names":
        text = text.replace("\n", " ")  # packagers list one name to a line
    text = text.strip(" \t\xa0")
    if re.search(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]", text):
        raise ValueError("a value cannot hold a line break or another control character")
    if option.kind == "flags":
        return _compiler_flags(text)
    if not text or text.lower() == "auto":
        return ""
    if option.kind == "choice":
        return _choice(text, option.choices)
    if option.kind in _PATHS:
        return _PATHS[option.kind](text, place)
    return _WORDS[option.kind](text)


def switch(text: str) -> str:
    word = text.strip().lower()
    if word in ("1", "t", "true", "y", "yes", "on"):
        return "on"
    if word in ("0", "f", "false", "n", "no", "off"):
        return "off"
    raise ValueError(f"{text} is neither on (1, true, yes) nor off (0, false, no)")


def path(text: str, place: Place) -> str:
    if text == "~" or text.startswith("~/"):
        if not place.home:
            raise ValueError(f"{text} starts with ~, and HOME is not set")
        text = place.home + text[1:]
    elif re.match(r"[A-Za-z]:[/\\]", text):
        return text  # of a Windows machine; joining it to a folder would only hide that
    return os.path.normpath(os.path.join(place.folder, os.path.expanduser(text)))


def _choice(text: str, choices: tuple[str, ...]) -> str:
    word = text.lower().replace("_", "-")
    if word not in choices:
        raise ValueError(f"{text} is not one of {listed(choices, 'or')}.{suggestion(word, choices)}")
    return word


def _program(text: str, place: Place) -> str:
    """A bare name stays a name, to be looked for on each machine."""
    if text.lower() in ("hermetic", "clang", "gcc"):
        return text.lower()
    return path(text, place) if "/" in text or text[0] in "~." else text


def _paths(separator: str) -> Callable[[str, Place], str]:
    def parse_list(text: str, place: Place) -> str:
        entries = (path(entry.strip(), place) for entry in text.split(separator) if entry.strip())
        return separator.join(dict.fromkeys(entries))

    return parse_list


def _cache(text: str, place: Place) -> str:
    scheme = re.match(r"(\w+)://", text)
    if not scheme:
        return path(text, place)
    if scheme[1].lower() not in ("http", "https", "grpc", "grpcs") or text == scheme[0]:
        raise ValueError("a cache is a folder, or an address that starts with http, https, grpc or grpcs")
    if re.match(r"[^/]*@", text[scheme.end() :]):
        raise ValueError(
            "a password in the address would end up in presets and reports. Keep it in ~/.netrc, which Bazel reads"
        )
    return scheme[1].lower() + text[len(scheme[1]) :]


def _version(text: str) -> str:
    if not re.fullmatch(VERSION, text):
        raise ValueError(f"{text} is not a version such as 12, 12.8 or 12.8.1")
    return text


def _python_version(text: str) -> str:
    match = re.fullmatch(r"([23]\.[0-9]{1,2})(?:\.[0-9]+)?(-ft|t)?", text.lower())
    if not match:
        raise ValueError(f"{text} is not a Python version such as 3.11 or 3.13-ft")
    return match[1] + "-ft" * bool(match[2])


def _number(text: str) -> str:
    if not re.fullmatch(r"[0-9]{1,4}", text) or not 1 <= int(text) <= 5000:
        raise ValueError(f"{text} is not a whole number from 1 to 5000")
    return str(int(text))


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise ValueError(f"{text} has a quote that is not closed") from None


def _compiler_flags(text: str) -> str:
    # Old scripts put Bazel's flags here, which stock configure wraps a second time.
    words = [word.removeprefix("--copt=") for word in _split(text) if word and word != "--config=cuda"]
    if words and not words[0].startswith("-"):
        raise ValueError(f"{words[0]} is not a compiler flag such as -O2 or -march=native")
    return shlex.join(words) or NO_FLAGS


def _bazel_flags(text: str) -> str:
    found: list[str] = []
    for word in _split(text):
        if re.fullmatch(r"--[\w@/][^\s=]*(=.*)?|-[a-z]", word):
            found.append(word)
        elif spaced := re.fullmatch(r"(--[\w-]+|-[cj]) +(.+)", word):
            found.append(f"{LONG_FORMS.get(spaced[1], spaced[1])}={spaced[2]}")
        elif found and "=" not in found[-1] and word:
            found[-1] = f"{LONG_FORMS.get(found[-1], found[-1])}={word}"
        else:
            raise ValueError(f"{word or 'an empty word'} is not a Bazel flag such as --config=monolithic")
    if "--config=" in found:
        raise ValueError("--config needs a name, as in --config=monolithic")
    return shlex.join(found)


def _words(text: str, pattern: str, example: str) -> list[str]:
    words = re.findall(r"[^,;\s]+", text.lower())
    for word in words:
        if not re.fullmatch(pattern, word):
            raise ValueError(f"{word} is not {example}")
    return sorted(set(words))


def _ids(text: str) -> str:
    from wizard.model.catalog import catalog

    words = _words(text, r".+", "")
    for word in words:
        if word not in catalog():
            raise ValueError(f"{word} is not the id of a finding.{suggestion(word, catalog())}")
    return " ".join(words)


_PATHS: dict[str, Callable[[str, Place], str]] = {
    "path": path,
    "program": _program,
    "path-list": _paths(":"),
    "root-list": _paths(","),
    "cache": _cache,
}
_WORDS: dict[str, Callable[[str], str]] = {
    "switch": switch,
    "version": _version,
    "python-version": _python_version,
    "number": _number,
    "text": str,
    "capabilities": lambda text: capabilities.shortest(capabilities.parse(text)),
    "gfx": lambda text: ",".join(_words(text, r"gfx[1-9][0-9a-f]{2,3}", "an AMD GPU target such as gfx90a")),
    "names": lambda text: ",".join(_words(text, r"[\w.-]+", "the name of a library")),
    "bazel-flags": _bazel_flags,
    "ids": _ids,
}
