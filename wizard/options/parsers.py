"""Turns what people type into values. Each parser raises ValueError, with the reason and what is allowed."""

import itertools
import os
import re
import shlex
from collections.abc import Sequence
from enum import Enum
from typing import TypeVar

from packaging.version import Version

from detectors.python import Series
from wizard.bazelrc.syntax import LONG_FORMS
from wizard.model.ids import RETIRED_IDS, Id, all_ids
from wizard.model.option import PathContext
from wizard.model.target import VERSION_PATTERN
from wizard.wording import listed, suggestion

Choice = TypeVar("Choice", bound=Enum)

LENGTH_LIMIT = 1 << 15
COMPILER_KEYWORDS = ("hermetic", "clang", "gcc")
CACHE_SCHEMES = ("http", "https", "grpc", "grpcs")

# What web pages and chat programs make of a space, and of a dash or a quote.
_PASTED_SPACE = "[\xa0\u2000-\u200a\u202f\u205f\u3000]"
_PASTED_SIGN = r"(?:^|\s|^--\w*opt=)-?([\u2010-\u2015\u2212])|([\u2018\u2019\u201c\u201d])"
_INVISIBLE = "[\u200b-\u200f\u2060\ufeff\xad]"
# The values of these flags may hold spaces and dashes of their own.
_TAKES_COMMAND = r"--(\w+_env|\w+_command|\w+_args?|define|run_under)="
_COMMON_FLAG = r"--(\w*(opt|_env|_cache)=|(config|define|jobs)=|verbose_failures|keep_going)"


def cleaned(text: str) -> str:
    """What holds for a value of any kind."""
    if len(text) > LENGTH_LIMIT:
        raise ValueError(f"the value is longer than the limit of {LENGTH_LIMIT} characters")
    text = text.strip(" \t")
    if not text.isascii():
        text = re.sub(f"^(?:{_PASTED_SPACE}|{_INVISIBLE}| )+|(?:{_PASTED_SPACE}|{_INVISIBLE}| )$", "", text)
    if not text.isprintable() and re.search(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]", text):
        raise ValueError("a value cannot hold a line break or another control character")
    return text


def switch(text: str) -> bool:
    word = text.strip().lower()
    if word in ("1", "t", "true", "y", "yes", "on"):
        return True
    if word in ("0", "f", "false", "n", "no", "off"):
        return False
    raise ValueError(f"{text} is neither on (1, true, yes) nor off (0, false, no)")


def choice(text: str, alternatives: type[Choice], shown: Sequence[str]) -> Choice:
    word = text.lower().replace("_", "-")
    if word not in shown:
        raise ValueError(f"{text} is not one of {listed(shown, 'or')}.{suggestion(word, shown)}")
    return alternatives(word)


def number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", text) or not 1 <= int(text) <= 5000:
        raise ValueError(f"{text} is not a whole number from 1 to 5000")
    return int(text)


def version(text: str) -> Version:
    if not re.fullmatch(VERSION_PATTERN, text):
        raise ValueError(f"{text} is not a version such as 12, 12.8 or 12.8.1")
    return Version(text)


def python_series(text: str) -> Series:
    match = re.fullmatch(r"([23])\.([0-9]{1,2})(?:\.[0-9]+)?(-ft|t)?", text.lower())
    if not match:
        raise ValueError(f"{text} is not a Python version such as 3.11 or 3.13-ft")
    return Series(int(match[1]), int(match[2]), free_threaded=bool(match[3]))


def path(text: str, context: PathContext) -> str:
    if text == "~" or text.startswith("~/"):
        if not context.home:
            raise ValueError(f"{text} starts with ~, and HOME is not set")
        text = context.home + text[1:]
    elif re.match(r"[A-Za-z]:[/\\]", text):
        return text  # of a Windows machine; joining it to a folder would only hide that
    return os.path.normpath(os.path.join(context.folder, os.path.expanduser(text)))


def paths(text: str, context: PathContext, separator: str) -> tuple[str, ...]:
    entries = [entry.strip() for entry in text.split(separator)]
    return tuple(dict.fromkeys(path(entry, context) for entry in entries if entry))


def program(text: str, context: PathContext) -> str:
    """A bare name stays a name, to be looked for on each machine."""
    if text.lower() in COMPILER_KEYWORDS:
        return text.lower()
    if re.search(r"\s-\w", text) and not os.path.exists(os.path.join(context.folder, text)):
        raise ValueError(f"{text} has arguments. Name the program alone, and give compiler flags with --opt-flags")
    if "/" in text or text.startswith(("~", ".")):
        return path(text, context)
    return text


def cache(text: str, context: PathContext) -> str:
    scheme, is_address, rest = text.partition("://")
    if re.match(r"unix:|[\w.-]+:\d+(/|$)", text):
        raise ValueError(
            f"{text} looks like an address with no scheme. Start it with grpcs://, grpc://, https:// or http://, "
            "or with ./ if it is a folder. For a socket, use --bazel-flag=--remote_cache=unix:PATH"
        )
    if not is_address or not scheme.isalnum():
        return path(text, context)
    if scheme.lower() not in CACHE_SCHEMES or not rest:
        raise ValueError("a cache is a folder, or an address that starts with http, https, grpc or grpcs")
    if re.match(r"[^/]*@", rest):
        raise ValueError(
            "a password in the address would end up in presets and reports. Keep it in ~/.netrc, which Bazel reads"
        )
    return f"{scheme.lower()}://{rest}"


def compiler_flags(text: str) -> tuple[str, ...]:
    # Old scripts put Bazel's flags here, which stock configure wraps a second time.
    words = [word.removeprefix("--copt=") for word in _split(text) if word and word != "--config=cuda"]
    if words and not words[0].startswith("-"):
        raise ValueError(f"{words[0]} is not a compiler flag such as -O2 or -march=native")
    return tuple(words)


def bazel_flags(text: str) -> tuple[str, ...]:
    """Each flag becomes one word, joined to its value with `=`."""
    found: list[str] = []
    for word in (one for given in _split(text) for one in _separate_flags(given)):
        if re.fullmatch(r"--[\w@/][^\s=]*(=.*)?|-[a-z]", word):
            found.append(word)
        elif spaced := re.fullmatch(r"(--[\w-]+|-[cj]) +(.+)", word):
            found.append(_joined(spaced[1], spaced[2]))
        elif word and found and "=" not in found[-1]:
            found[-1] = _joined(found[-1], word)
        else:
            raise ValueError(f"{word or 'an empty word'} is not a Bazel flag such as --config=monolithic")
    if "--config=" in found:
        raise ValueError("--config needs a name, as in --config=monolithic")
    return tuple(found)


def words(text: str, pattern: str, example: str) -> tuple[str, ...]:
    """Sorted, and each once."""
    found = re.findall(r"[^,;\s]+", text.lower())
    for word in found:
        if not re.fullmatch(pattern, word):
            raise ValueError(f"{word} is not {example}")
    return tuple(sorted(set(found)))


def ids(text: str) -> tuple[Id, ...]:
    known = all_ids()
    found = [word for word in words(text, r".+", "") if word not in RETIRED_IDS]
    for word in found:
        if word not in known:
            raise ValueError(f"{word} is not the id of a finding.{suggestion(word, known)}")
    return tuple(known[word] for word in found)


def _separate_flags(word: str) -> list[str]:
    """One word may hold several flags, as in --bazel-flag "--verbose_failures --keep_going"."""
    next_flag = _COMMON_FLAG if re.match(_TAKES_COMMAND, word) else r"--[\w@/]"
    starts = [0, *(match.end() for match in re.finditer(rf"\s(?={next_flag})", word)), len(word)]
    if len(starts) == 2:
        return [word]
    pieces = (word[start:end].strip() for start, end in itertools.pairwise(starts))
    return [piece for piece in pieces if piece]


def _as_if_typed(text: str) -> str:
    """Flags that were pasted from a web page. A space is plainly a space, but a long dash may be - or --."""
    if text.isascii():
        return text
    text = re.sub(_INVISIBLE, "", re.sub(_PASTED_SPACE, " ", text))
    if sign := re.search(_PASTED_SIGN, text.replace("'", " ").strip()):
        what = "a long dash" if sign[1] else "a curly quote"
        raise ValueError(f"{text} has {what} ({sign[1] or sign[2]}), as text from a web page does. Type it again")
    return text


def _joined(flag: str, value: str) -> str:
    return f"{LONG_FORMS.get(flag, flag)}={value}"


def _split(text: str) -> list[str]:
    text = _as_if_typed(text)
    try:
        return shlex.split(text)
    except ValueError:
        raise ValueError(f"{text} has a quote that is not closed") from None
