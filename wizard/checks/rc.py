"""Evaluates the new rc together with the checkout's and the user's, as Bazel will."""

import os
import re
from collections.abc import Iterator, Sequence

from wizard.bazelrc.evaluate import Effect, Flag, Rc, load
from wizard.bazelrc.syntax import Line, parse
from wizard.checks import disks
from wizard.emit.bazel import command, is_imported
from wizard.emit.sheet import Expectation, Sheet
from wizard.errors import suggestion
from wizard.model.findings import Finding, error, note, warning
from wizard.options import OPTIONS


def check(sheet: Sheet, rc: Rc) -> Iterator[Finding]:
    choices = sheet.choices
    again = [name for name in sheet.repeatable() if name == "cuda" or choices["cuda-compiler"] == "clang"]
    reported = set()
    for extra in ([], *([name] for name in again)):
        effect = effect_on_build(sheet, rc, extra)
        if not extra:
            yield from _debug_build(sheet, effect)
        for expected in sheet.expectations:
            found = _setting(effect, expected)
            if found and found.value != expected.value and expected.option not in reported:
                reported.add(expected.option)
                yield _overridden(sheet, expected, found)
        for flag in effect.undefined if not extra and choices.target.root else ():
            known = {line.config for line in rc.lines}
            message = f"{flag.line.place} selects --config={flag.value}, which no rc file defines."
            blamed = ["bazel-flag"] * (f"={flag.value}" in choices["bazel-flag"])
            yield error("config-undefined", message + suggestion(flag.value, known), "Remove that flag.", *blamed)
    yield from disks.check(choices, rc.evaluate(command="startup"))


def _debug_build(sheet: Sheet, effect: Effect) -> Iterator[Finding]:
    """Debug information for every file outgrows the 32-bit offsets of one library, at the very last link."""
    target = sheet.choices.target
    cause = _asks_for_debug_information(effect)
    if not cause or not target.has("cc-library"):
        return
    if any(flag.name == "fission" or (flag.name == "per_file_copt" and "-g0" in flag.value) for flag in effect.flags):
        return
    message = f"`{cause.line.text.strip()}` builds all of {target.title} with debug information, too much to link."
    if any(flag.name == "per_file_copt" for flag in target.rc.own_flags("dbg")):
        fix = "Use --bazel-flag=--config=dbg in its place, which keeps debug information for part of the tree."
    else:
        fix = "Ask for it in some files only, as in --bazel-flag=--per_file_copt=tensorflow/core/framework/.*@-g"
    yield warning("debug-build", message, fix, "bazel-flag")


def _asks_for_debug_information(effect: Effect) -> Flag | None:
    levels = [
        flag for flag in effect.flags if flag.name in ("copt", "cxxopt") and re.fullmatch(r"-g(gdb)?\d?", flag.value)
    ]
    if levels:
        return None if levels[-1].value.endswith(("0", "1")) else levels[-1]
    mode = effect.last("compilation_mode")
    return mode if mode and mode.value == "dbg" else None


def effect_on_build(sheet: Sheet, rc: Rc, more_configs: Sequence[str] = ()) -> Effect:
    """The flags that Bazel gets from the command that the wizard prints."""
    choices = sheet.choices
    typed = re.findall(r"--config=(\w+)", command(sheet))
    typed += [name for name in choices.target.command_configs if name in sheet.selected()]
    platform = "macos" if choices.host.system == "Darwin" else "linux"
    return rc.evaluate([*more_configs, *typed], platform=platform)


def combined(sheet: Sheet, text: str) -> Rc:
    """In Bazel's order: the system's rc, the workspace's, the user's, then one named on the command line."""
    target, host = sheet.choices.target, sheet.choices.host

    def importing(path: str) -> list[Line]:
        return (
            [Line("try-import", "", (path,), "Bazel", 0, "")] if path == sheet.rc_path or os.path.isfile(path) else []
        )

    # A file that only we import is in the target's rc already, and must not count twice.
    ours = [f"{target.root}/{file}" for file in target.imports.values()]
    lines = [*importing(f"{host.root}/etc/bazel.bazelrc"), *target.rc.lines]
    if target.has("import-line") and sheet.inside:
        lines += parse(sheet.files[f"{target.root}/.bazelrc"], f"{target.root}/.bazelrc")
        ours.append(f"{target.root}/tools/bazel.rc")
    lines += importing(f"{host.home}/.bazelrc") if host.home else []
    lines += [] if is_imported(sheet) else importing(sheet.rc_path)
    return Rc(load(lines, target.workspace, {sheet.rc_path: text}, ours))


def _setting(effect: Effect, expected: Expectation) -> Flag | None:
    if expected.kind == "config":
        return effect.selections.get(expected.name)
    if expected.kind == "variable":
        return effect.seen_by_rules(expected.name)
    return effect.variable("define", expected.name) if expected.kind == "define" else effect.last(expected.name)


def _overridden(sheet: Sheet, expected: Expectation, found: Flag) -> Finding:
    line = found.cause if found.cause and found.cause.file != "the command line" else found.line
    ours = {text: option for option, text in sheet.lines}.get(line.text) if line.file == sheet.rc_path else None
    line = found.line if ours not in (None, "bazel-flag") else line
    culprit = f"The Bazel flag {' '.join(line.words)}" if ours == "bazel-flag" else line.place
    value = sheet.choices.values.get(expected.option)
    chosen = expected.kind == "config" or (value and value.chosen)
    label = OPTIONS[expected.option].label if expected.option else "build"
    gets = f"{expected.name}={found.value}, not {expected.value or 'nothing'}"
    gets = f"--config={expected.name}" if expected.kind == "config" else gets
    message = f"{culprit} overrides the choice of {label}: Bazel gets {gets}."
    severity = (warning if chosen else note) if expected.option == "jobs" else (error if chosen else warning)
    where = "it" if ours == "bazel-flag" else f"`{line.text.strip()}` there"
    return severity("choice-overridden", message, f"Remove {where}, or give the option that value.")
