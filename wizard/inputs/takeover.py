"""Reads an existing rc: the choices in it, and whose each line is."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from wizard.bazelrc import block
from wizard.bazelrc.block import OwnLines, Parts
from wizard.bazelrc.evaluate import Rc
from wizard.bazelrc.syntax import Line, flags, parse
from wizard.inputs import variables
from wizard.inputs.layers import Layer
from wizard.inputs.stock_lines import LineReader, ReadFlag, Role
from wizard.inputs.variables import Setting, Settings
from wizard.model.option import NO_VALUE, Origin, PathContext
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.kinds import NO_FLAGS
from wizard.options.table import COMPILER, OPT_FLAGS, PYTHON_LIB

_END_OF_OPT_FLAGS = "build:opt --compilation_mode=opt"  # only the wizard writes this line


class Takeover(NamedTuple):
    layer: Layer = Layer()
    lines: Sequence[Line] = ()  # the whole file
    outside: OwnLines = OwnLines()  # these stay where they are
    # The lines that have to find a new place or go: those of a file with no block, and the edits inside a block.
    loose: Mapping[Line, Sequence[ReadFlag]] = MappingProxyType({})
    generated: Sequence[Line] = ()  # those that are still as the wizard wrote them
    foreign: bool = False  # it has no generated block
    removed: frozenset[str] = frozenset()  # the checksums of generated lines that were changed or deleted
    broken: str = ""  # why its choices cannot be told


def read(text: str, path: str, target: Target, context: PathContext, record: Layer) -> Takeover:
    """`record` is the env file's. Without one, the generated lines are all that is known of the choices."""
    lines = parse(text, path)
    parts = block.separate(lines)
    if not parts and any(line.text.strip() == _END_OF_OPT_FLAGS for line in lines):
        # Something has stripped the comments, and the markers with them. So any line may have been edited.
        parts = Parts(OwnLines(), list(lines), set(lines))
    if parts:
        return _ours(parts, target, context, record)._replace(lines=lines)
    if target.has(Trait.SHARED_RC):  # the file is the user's own, and the block is yet to be added
        return Takeover(lines=lines, outside=OwnLines(after=tuple(line.text for line in lines)))
    return _foreign(lines, target, context)


def _foreign(lines: Sequence[Line], target: Target, context: PathContext) -> Takeover:
    reader, readable = LineReader(), _readable(lines)
    for line in _in_order_of_effect(readable, target):
        reader.read(line)
    settings = reader.settings()
    if settings:
        settings = _answers_of_no(reader, settings, target, lines[0].file) | settings
    layer = _choices(settings, target, context)
    values = dict(layer.values)
    if PYTHON_LIB in values:  # stock configure derives it too, so it goes on following Python
        values[PYTHON_LIB] = values[PYTHON_LIB]._replace(chosen=False)
    loose = {line: reader.flags.get(line) or _all_own(line) for line in readable}
    return Takeover(layer._replace(values=values), lines, loose=loose, foreign=True, broken=_defect(lines))


def _in_order_of_effect(lines: Sequence[Line], target: Target) -> list[Line]:
    """A line under a config takes effect where that config is selected. One that never is holds no choice."""
    if not lines:
        return []
    rc = Rc([*target.rc.lines, *lines])
    effect = rc.evaluate()
    if effect.value("TF_NEED_CUDA") == "1" and "cuda" not in effect.configs:
        effect = rc.evaluate(["cuda"])  # the build guides say to pass it
    position = {flag.line: index for index, flag in enumerate(effect.flags)}
    selected = {"", *effect.configs}
    by_stock = {"opt", "v1", "v2", "xla", "ignite", "None"}
    counted = [line for line in lines if line.config in selected or line.config in by_stock]
    return sorted(counted, key=lambda line: position.get(line, -1))


def _all_own(line: Line) -> list[ReadFlag]:
    return [ReadFlag(name, value, Role.OWN) for name, value in flags(line.words)]


def _ours(parts: Parts, target: Target, context: PathContext, record: Layer) -> Takeover:
    generated = [line for line in parts.inside if line not in parts.edited]
    as_written = Takeover(outside=parts.outside, generated=generated, removed=parts.removed)
    if record.complete and not parts.edited and not parts.removed:
        return as_written

    reader, readable = LineReader(), _readable(parts.inside)
    opt_lines = _opt_lines(parts, record)
    for line in readable:
        if line in opt_lines:
            reader.read_as_opt_flags(line)
        elif line not in parts.edited and not record.complete:
            reader.read(line, Role.GENERATED)
    # Edits come last, so that they win over a generated line for the same setting.
    for line in readable:
        if line in parts.edited and line not in opt_lines:
            reader.read(line)
    settings = reader.settings()
    if end := _end_of_opt_flags(parts):
        settings.setdefault("CC_OPT_FLAGS", Setting(NO_FLAGS, end.place))

    layer = _choices(settings, target, context)
    edited_places = {line.place for line in parts.edited}
    values = {
        option: value._replace(by_hand=record.complete or value.source in edited_places)
        for option, value in layer.values.items()
        if value.text != record.values.get(option, NO_VALUE).text
    }
    loose = {line: reader.flags[line] for line in readable if line in parts.edited or not record.complete}
    return as_written._replace(layer=layer._replace(values=values), loose=loose, broken=_defect(parts.inside))


def _end_of_opt_flags(parts: Parts) -> Line | None:
    return next((line for line in parts.inside if line.text.strip() == _END_OF_OPT_FLAGS), None)


def _opt_lines(parts: Parts, record: Layer) -> set[Line]:
    """The lines that hold the opt flags. A line that a person has merely added beside them is their own."""
    end = _end_of_opt_flags(parts)
    candidates = {
        line: list(flags(line.words))
        for line in parts.inside
        if end and line.number < end.number and line.section == "build"
    }
    only_copts = {
        line: on_line
        for line, on_line in candidates.items()
        if on_line and all(name in ("copt", "host_copt") for name, _ in on_line)
    }
    recorded = set(OPT_FLAGS.content_in(record.values) or ())
    present = {value for on_line in only_copts.values() for name, value in on_line if name == "copt"}
    # A flag that was changed or deleted may have been replaced with any of the new ones.
    opt_flags = recorded if record.complete and recorded <= present else recorded | present
    return {
        line
        for line, on_line in only_copts.items()
        if line not in parts.edited or all(value in opt_flags for _, value in on_line)
    }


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


def _answers_of_no(reader: LineReader, settings: Settings, target: Target, path: str) -> dict[str, Setting]:
    """In a file that a stock script wrote, an answer of no leaves no line."""
    names = ["TF_NEED_CUDA"]
    uses_local_compiler = "TF_NEED_ROCM" in settings or not target.has(Trait.COMPILER_DOWNLOAD)
    was_asked_for_clang = "PYTHON_BIN_PATH" in settings and uses_local_compiler
    if was_asked_for_clang and "CLANG_COMPILER_PATH" not in settings:
        names.append("TF_NEED_CLANG")
    declined = {line.config for line in reader.flags}  # a config is defined, and not selected
    if "xla" in declined or target.selects_xla_by_config:
        names.append("TF_ENABLE_XLA")
    if "ignite" in declined:
        names.append("TF_NEED_IGNITE")
    return dict.fromkeys(names, Setting("0", path))


def _choices(settings: Settings, target: Target, context: PathContext) -> Layer:
    layer = variables.decode(settings, target, Origin.SAVED, context, any_release=True)
    values = dict(layer.values)
    for name in ("CC", "GCC_HOST_COMPILER_PATH"):
        if name == "CC" and variables.rules_take_only_gcc(values, target):
            continue
        setting = settings.get(name)
        if setting and COMPILER.content_in(values) in (None, "gcc"):
            values[COMPILER] = COMPILER.value(setting.text, Origin.SAVED, setting.source, chosen=True)
    return Layer(values, layer.findings)
