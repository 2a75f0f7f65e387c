"""Reads an rc that somebody else wrote or edited: its choices, and the lines to keep."""

from collections.abc import Sequence
from typing import NamedTuple

from wizard.bazelrc import block
from wizard.bazelrc.evaluate import Flag
from wizard.bazelrc.syntax import Line, parse
from wizard.inputs import variables
from wizard.inputs.layers import Layer, Value
from wizard.inputs.stock_lines import Reader
from wizard.inputs.variables import Setting
from wizard.options import Place
from wizard.options.parsers import NO_FLAGS
from wizard.targets.target import Target


class Takeover(NamedTuple):
    layer: Layer = Layer()
    kept: tuple[str, ...] = ()
    foreign: bool = False  # it has no generated block
    removed: frozenset[str] = frozenset()  # the checksums of generated lines that were changed or deleted
    broken: str = ""  # why its choices cannot be told
    dropped: tuple[Flag, ...] = ()


def read(text: str, path: str, target: Target, place: Place, record: Layer) -> Takeover:
    """`record` is the env file's. Without one, the generated lines are all that is known of the choices."""
    lines = parse(text, path)
    begin, end = block.markers(lines)
    if begin is not None and end is not None and begin < end:
        return _ours(block.separate(lines, begin, end), target, place, record)
    if begin is not None or end is not None:
        theirs = [*lines[: begin or 0], *lines[len(lines) if end is None else end + 1 :]]
        reason = f"{path}: one of the two marker comments is gone, so your lines cannot be told from generated ones."
        return Takeover(kept=tuple(line.text for line in theirs) if None in (begin, end) else (), broken=reason)
    if target.has("shared-rc"):
        return Takeover(kept=tuple(line.text for line in lines))
    reader = Reader()
    for line in _readable(lines):
        reader.read(line)
    layer = _choices(reader, target, place, path)
    return Takeover(layer, tuple(reader.kept), True, frozenset(), _defect(lines), tuple(reader.dropped))


def _ours(parts: block.Parts, target: Target, place: Place, record: Layer) -> Takeover:
    reader = Reader()
    # The opt flags are the plain ones before the first line of build:opt. Edited or not, they are read as one value.
    last = next((index for index, line in enumerate(parts.inside) if line.config == "opt"), 0)
    opt = {line for line in parts.inside[:last] if "".join(line.words[:1]).startswith(("--copt", "--host_copt"))}
    readable = _readable(parts.inside)
    for line in readable if parts.edited or parts.removed or not record.complete else ():
        if line in opt:
            reader.read(line._replace(config="opt"))
        elif line not in parts.edited and not record.complete:
            reader.read(line, generated=True)
    for line in readable:
        if line in parts.edited and line not in opt:
            reader.read(line)
    if last and (parts.removed or not record.complete):
        reader.settings.setdefault("CC_OPT_FLAGS", Setting(NO_FLAGS, parts.inside[last].place))
    layer = _choices(reader, target, place, "")
    values = dict(layer.values)
    if "opt-flags" in values and values["opt-flags"].text == record.values.get("opt-flags", Value("", "")).text:
        del values["opt-flags"]
    return Takeover(
        layer._replace(values=values),
        (*reader.kept, *(line.text for line in parts.outside)),
        False,
        parts.removed,
        _defect(parts.inside),
        tuple(one for one in reader.dropped if one.line in parts.edited or one.name != "host_copt"),
    )


def _readable(lines: Sequence[Line]) -> list[Line]:
    """The rest of a value with an open quote stands on the next line, where it is no line of an rc."""
    cut = {line.number + step for line in lines if line.unclosed for step in (0, 1)}
    return [
        line for line in lines if line.number not in cut or (line.command in ("build", "test") and not line.unclosed)
    ]


def _defect(lines: Sequence[Line]) -> str:
    for line in lines:
        if line.unclosed:
            return f"{line.place}: a quote is not closed, so Bazel cuts the value there. Join it with the next line."
        if any("\xa0" in word.partition("=")[0] for word in (line.command, line.config, *line.words)):
            return f"{line.place}: there is a no-break space, which Bazel does not take for a space. Type it again."
    return ""


def _choices(reader: Reader, target: Target, place: Place, foreign: str) -> Layer:
    """`foreign` is the path of a file that a stock script wrote, in which an answer of no leaves no line."""
    settings = reader.settings
    if foreign and settings:
        settings.setdefault("TF_NEED_CUDA", Setting("0", foreign))
        if (
            "PYTHON_BIN_PATH" in settings
            and "CLANG_COMPILER_PATH" not in settings
            and not target.has("compiler-download")
        ):
            settings.setdefault("TF_NEED_CLANG", Setting("0", foreign))
        declined = {one.line.config for one in reader.dropped}  # a config is defined, and not selected
        if "xla" in declined or target.lines.get("xla=on") == ("build --config=xla",):
            settings.setdefault("TF_ENABLE_XLA", Setting("0", foreign))
        if "ignite" in declined:
            settings.setdefault("TF_NEED_IGNITE", Setting("0", foreign))
    layer = variables.decode(settings, target, "saved", place, any_release=True)
    values = dict(layer.values)
    for name in ("CC", "GCC_HOST_COMPILER_PATH"):
        if name in settings and values.get("compiler", Value("gcc", "")).text == "gcc":
            values["compiler"] = Value(settings[name].text, "saved", settings[name].source, True)
    if foreign and "python-lib" in values:  # stock configure derives it too, so it goes on following Python
        values["python-lib"] = values["python-lib"]._replace(chosen=False)
    return layer._replace(values=values)
