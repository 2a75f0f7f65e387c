"""The kinds of value that an option can have: how each is read from text, and how it is spelt."""

import shlex
from collections.abc import Callable
from typing import TypeVar

from packaging.version import Version

from detectors.python import Series
from wizard.model import capabilities
from wizard.model.capabilities import Capabilities
from wizard.model.ids import Id
from wizard.model.option import AUTO, Form, Kind, PathContext, Shape
from wizard.options import parsers
from wizard.options.parsers import Choice

T = TypeVar("T")
Words = tuple[str, ...]

NO_FLAGS = " "  # stock configure's spelling: empty would mean the default


def _with_paths(parse: Callable[[str, PathContext], T]) -> Callable[[str, PathContext], T | None]:
    """Empty text and `auto` are no value."""

    def read(text: str, context: PathContext) -> T | None:
        text = parsers.cleaned(text)
        if not text or text.lower() == AUTO:
            return None
        return parse(text, context)

    return read


def _plain(parse: Callable[[str], T]) -> Callable[[str, PathContext], T | None]:
    return _with_paths(lambda text, context: parse(text))


def one_of(alternatives: type[Choice], offers_auto: bool = False) -> Kind[Choice]:
    shown = tuple(alternative.value for alternative in alternatives)
    if offers_auto:
        shown = (AUTO, *shown)
    form = Form(Shape.CHOICE, "|".join(shown), shown)
    return Kind(form, _plain(lambda text: parsers.choice(text, alternatives, shown)))


def _path_list(separator: str) -> Kind[Words]:
    form = Form(Shape.LIST, "LIST", separator=separator, is_path_list=True)
    return Kind(form, _with_paths(lambda text, context: parsers.paths(text, context, separator)), separator.join)


def _read_compiler_flags(text: str, context: PathContext) -> Words | None:
    """Here empty text is a value: no flags at all."""
    text = parsers.cleaned(text)
    return None if text.lower() == AUTO else parsers.compiler_flags(text)


def _read_library_names(text: str, context: PathContext) -> Words | None:
    read = _plain(lambda text: parsers.words(text, r"[\w.-]+", "the name of a library"))
    return read(text.replace("\n", " "), context)  # packagers list one name to a line


def _more_bazel_flags(earlier: Words, later: Words) -> Words:
    """Bazel's flags keep their order and their repeats. But asking for the same again adds nothing."""
    if earlier[-len(later) :] == later:
        return earlier
    return earlier + later


def _more_ids(earlier: tuple[Id, ...], later: tuple[Id, ...]) -> tuple[Id, ...]:
    return tuple(sorted({*earlier, *later}, key=str))


SWITCH: Kind[bool] = Kind(
    Form(Shape.SWITCH, "", ("on", "off")), _plain(parsers.switch), lambda is_on: "on" if is_on else "off"
)
NUMBER: Kind[int] = Kind(Form(Shape.NUMBER, "N"), _plain(parsers.number))
TEXT: Kind[str] = Kind(Form(Shape.TEXT, "TEXT"), _plain(str))
VERSION: Kind[Version] = Kind(Form(Shape.VERSION, "V"), _plain(parsers.version))
PYTHON_SERIES: Kind[Series] = Kind(Form(Shape.TEXT, "X.Y"), _plain(parsers.python_series))
PATH: Kind[str] = Kind(Form(Shape.PATH, "PATH"), _with_paths(parsers.path))
PROGRAM: Kind[str] = Kind(Form(Shape.PROGRAM, "PATH"), _with_paths(parsers.program))
FOLDER_OR_ADDRESS: Kind[str] = Kind(Form(Shape.PATH, "DIR_OR_URL"), _with_paths(parsers.cache))
SEARCH_PATH = _path_list(":")
PREFIXES = _path_list(",")
LIBRARY_NAMES: Kind[Words] = Kind(Form(Shape.LIST, "LIST", separator=","), _read_library_names, ",".join)
CAPABILITIES: Kind[Capabilities] = Kind(
    Form(Shape.GPU_LIST, "LIST", separator=","), _plain(capabilities.parse), capabilities.shortest
)
AMD_TARGETS: Kind[Words] = Kind(
    Form(Shape.GPU_LIST, "LIST", separator=","),
    _plain(lambda text: parsers.words(text, r"gfx[1-9][0-9a-f]{2,3}", "an AMD GPU target such as gfx90a")),
    ",".join,
)
COMPILER_FLAGS: Kind[Words] = Kind(
    Form(Shape.FLAGS, "FLAGS", separator=" "), _read_compiler_flags, lambda flags: shlex.join(flags) or NO_FLAGS
)
BAZEL_FLAG_LIST: Kind[Words] = Kind(
    Form(Shape.FLAGS, "FLAG", separator=" "), _plain(parsers.bazel_flags), shlex.join, _more_bazel_flags
)
IDS: Kind[tuple[Id, ...]] = Kind(
    Form(Shape.LIST, "ID", separator=" "), _plain(parsers.ids), lambda ids: " ".join(map(str, ids)), _more_ids
)
