"""Reads an rc that somebody else wrote or edited: its choices, and the lines to keep."""

from collections.abc import Sequence
from typing import NamedTuple

from wizard.bazelrc import block
from wizard.bazelrc.evaluate import Flag
from wizard.bazelrc.syntax import Line, parse
from wizard.inputs import variables
from wizard.inputs.layers import Layer
from wizard.inputs.stock_lines import LineReader
from wizard.inputs.variables import Setting
from wizard.model.findings import Finding
from wizard.model.option import AnyOption, Origin, PathContext, Value
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.kinds import NO_FLAGS
from wizard.options.table import COMPILER, OPT_FLAGS, PYTHON_LIB


class Takeover(NamedTuple):
    layer: Layer = Layer()
    kept: tuple[str, ...] = ()
    foreign: bool = False  # it has no generated block
    removed: frozenset[str] = frozenset()  # the checksums of generated lines that were changed or deleted
    broken: str = ""  # why its choices cannot be told
    dropped: tuple[Flag, ...] = ()


def read(text: str, path: str, target: Target, context: PathContext, record: Layer) -> Takeover:
    """`record` is the env file's. Without one, the generated lines are all that is known of the choices."""
    lines = parse(text, path)
    begin, end = block.markers(lines)
    if begin is not None and end is not None and begin < end:
        return _ours(block.separate(lines, begin, end), target, context, record)
    if begin is not None or end is not None:
        return _with_damaged_markers(lines, begin, end, path)
    if target.has(Trait.SHARED_RC):  # the file is the user's own, and the block is yet to be added
        return Takeover(kept=tuple(line.text for line in lines))

    reader = LineReader()
    for line in _readable(lines):
        reader.read(line)
    if reader.settings:
        _add_answers_of_no(reader, target, path)
    values, findings = _choices(reader, target, context)
    if PYTHON_LIB in values:  # stock configure derives it too, so it goes on following Python
        values[PYTHON_LIB] = values[PYTHON_LIB]._replace(chosen=False)
    return Takeover(
        Layer(values, findings), tuple(reader.kept), True, frozenset(), _defect(lines), tuple(reader.dropped)
    )


def _with_damaged_markers(lines: Sequence[Line], begin: int | None, end: int | None, path: str) -> Takeover:
    surely_theirs: Sequence[Line] = ()
    if end is None:
        surely_theirs = lines[:begin]
    elif begin is None:
        surely_theirs = lines[end + 1 :]
    reason = f"{path}: one of the two marker comments is gone, so your lines cannot be told from generated ones."
    return Takeover(kept=tuple(line.text for line in surely_theirs), broken=reason)


def _ours(parts: block.Parts, target: Target, context: PathContext, record: Layer) -> Takeover:
    reader = LineReader()
    readable = _readable(parts.inside)
    # The opt flags are the plain ones before the first line of build:opt. Edited or not, they are read as one value.
    first_opt_line = next((index for index, line in enumerate(parts.inside) if line.config == "opt"), 0)
    opt_lines = {line for line in parts.inside[:first_opt_line] if _starts_with_copt(line)}

    if parts.edited or parts.removed or not record.complete:
        for line in readable:
            if line in opt_lines:
                reader.read(line._replace(config="opt"))
            elif line not in parts.edited and not record.complete:
                reader.read(line, generated=True)
    # Edits come last, so that they win over a generated line for the same setting.
    for line in readable:
        if line in parts.edited and line not in opt_lines:
            reader.read(line)
    if first_opt_line and (parts.removed or not record.complete):
        reader.settings.setdefault("CC_OPT_FLAGS", Setting(NO_FLAGS, parts.inside[first_opt_line].place))

    values, findings = _choices(reader, target, context)
    if OPT_FLAGS.content_in(values) == OPT_FLAGS.content_in(record.values):
        values.pop(OPT_FLAGS, None)
    return Takeover(
        Layer(values, findings),
        kept=(*reader.kept, *(line.text for line in parts.outside)),
        removed=parts.removed,
        broken=_defect(parts.inside),
        dropped=tuple(one for one in reader.dropped if one.line in parts.edited or one.name != "host_copt"),
    )


def _starts_with_copt(line: Line) -> bool:
    return bool(line.words) and line.words[0].startswith(("--copt", "--host_copt"))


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


def _add_answers_of_no(reader: LineReader, target: Target, path: str) -> None:
    """In a file that a stock script wrote, an answer of no leaves no line."""
    settings, no = reader.settings, Setting("0", path)
    settings.setdefault("TF_NEED_CUDA", no)
    was_asked_for_clang = "PYTHON_BIN_PATH" in settings and not target.has(Trait.COMPILER_DOWNLOAD)
    if was_asked_for_clang and "CLANG_COMPILER_PATH" not in settings:
        settings.setdefault("TF_NEED_CLANG", no)
    declined = {one.line.config for one in reader.dropped}  # a config is defined, and not selected
    if "xla" in declined or target.selects_xla_by_config:
        settings.setdefault("TF_ENABLE_XLA", no)
    if "ignite" in declined:
        settings.setdefault("TF_NEED_IGNITE", no)


def _choices(
    reader: LineReader, target: Target, context: PathContext
) -> tuple[dict[AnyOption, Value], Sequence[Finding]]:
    layer = variables.decode(reader.settings, target, Origin.SAVED, context, any_release=True)
    values = dict(layer.values)
    for name in ("CC", "GCC_HOST_COMPILER_PATH"):
        setting = reader.settings.get(name)
        if setting and COMPILER.content_in(values) in (None, "gcc"):
            values[COMPILER] = COMPILER.value(setting.text, Origin.SAVED, setting.source, chosen=True)
    return values, layer.findings
