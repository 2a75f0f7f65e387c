"""Evaluates the new rc together with the checkout's and the user's, as Bazel will."""

import itertools
import re
from collections.abc import Iterator, Sequence

from wizard.bazelrc.evaluate import COMMAND_LINE, Effect, Flag, Rc, load
from wizard.bazelrc.syntax import Line, parse
from wizard.checks import disks
from wizard.emit.mpi import MPI_FOLDER
from wizard.model.alternatives import CudaCompiler
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note, warning
from wizard.model.ids import Error, Notice
from wizard.model.plan import Expectation, Plan, Subject
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import BAZEL_FLAGS, CUDA_COMPILER, JOBS, MPI
from wizard.wording import suggestion


def check(choices: Choices, plan: Plan, rc: Rc) -> Iterator[Finding]:
    """`rc` is what `combined` gives."""
    effect = effect_on_build(choices, plan, rc)
    yield from _output_folder(choices, plan)
    yield from _overridden_choices(choices, plan, rc, effect)
    if choices.target.root:  # a built-in release has only the configs that bear on a choice
        yield from _undefined_configs(choices, rc, effect)
    yield from _debug_build(choices.target, effect)
    yield from disks.check(choices, rc.evaluate(command="startup"))


def combined(choices: Choices, plan: Plan) -> Rc:
    """In Bazel's order: the system's rc, the workspace's, the user's, then one named on the command line."""
    target, host = choices.target, choices.host
    lines = [*_importing(f"{host.root}/etc/bazel.bazelrc"), *target.rc.lines]
    # A file that only we import is in the target's rc already, and must not count twice.
    already_in = [f"{target.root}/{file}" for file in target.optional_rc_files]
    checkout_rc = f"{target.root}/.bazelrc"
    if checkout_rc in plan.files:
        lines = [line for line in lines if line.file != checkout_rc]
        lines += parse(plan.files[checkout_rc], checkout_rc)
        already_in.append(f"{target.root}/tools/bazel.rc")
    if host.home:
        lines += _importing(f"{host.home}/.bazelrc")
    if not plan.is_imported:
        lines += _importing(plan.rc_path)
    return Rc(load(lines, target.workspace, {plan.rc_path: plan.files[plan.rc_path]}, already_in))


def effect_on_build(choices: Choices, plan: Plan, rc: Rc, more_configs: Sequence[str] = ()) -> Effect:
    """The flags that Bazel gets from the command that the wizard prints."""
    platform = "macos" if choices.host.is_macos else "linux"
    return rc.evaluate([*more_configs, *plan.command_configs], platform=platform)


def _importing(path: str) -> list[Line]:
    return [Line("try-import", "", (path,), "Bazel", 0, "")]


def _output_folder(choices: Choices, plan: Plan) -> Iterator[Finding]:
    target = choices.target
    if choices.mpi and target.has(Trait.MPI_CODE) and plan.output != target.root:
        message = f"MPI needs links in the checkout's {MPI_FOLDER}, and the output goes elsewhere."
        yield error(Error.OUTPUT_ELSEWHERE, message, "Run the wizard in the checkout, without --output.", MPI)
    if target.has(Trait.RUNS_BAZEL_ITSELF) and not plan.is_imported:
        message = f"{target.title} calls Bazel itself, and will not read {plan.rc_path}."
        yield warning(Notice.RC_NOT_READ, message, "Leave --output out, or import that file by hand.")


def _overridden_choices(choices: Choices, plan: Plan, rc: Rc, effect: Effect) -> Iterator[Finding]:
    """Each choice has to hold, also when the command repeats a config out of habit."""
    effects = [effect]
    for config in plan.repeated_configs:
        if config == "cuda" or choices[CUDA_COMPILER] is CudaCompiler.CLANG:
            effects.append(effect_on_build(choices, plan, rc, [config]))
    reported = set()
    for one_effect, expected in itertools.product(effects, plan.expectations):
        found = _setting(one_effect, expected)
        if found and found.value != expected.value and expected.option not in reported:
            reported.add(expected.option)
            yield _overridden(choices, plan, expected, found)


def _setting(effect: Effect, expected: Expectation) -> Flag | None:
    if expected.subject is Subject.UNWANTED_CONFIG:
        return effect.selections.get(expected.name)
    if expected.subject is Subject.VARIABLE:
        return effect.seen_by_rules(expected.name)
    if expected.subject is Subject.DEFINE:
        return effect.variable("define", expected.name)
    return effect.last(expected.name)


def _overridden(choices: Choices, plan: Plan, expected: Expectation, found: Flag) -> Finding:
    # The line to blame is the one that selected the config, unless that is one of the wizard's own.
    line = found.cause if found.cause and found.cause.file != COMMAND_LINE else found.line
    ours = [one for one in plan.lines if line.file == plan.rc_path and one.text == line.text]
    if ours and ours[0].option is BAZEL_FLAGS:
        culprit, fix = f"The Bazel flag {' '.join(line.words)}", "Remove it"
    else:
        line = found.line if ours else line
        culprit, fix = line.place, f"Remove `{line.text.strip()}` there"
    fix += ", or give the option that value."

    is_config = expected.subject is Subject.UNWANTED_CONFIG
    gets = (
        f"--config={expected.name}"
        if is_config
        else f"{expected.name}={found.value}, not {expected.value or 'nothing'}"
    )
    label = expected.option.label if expected.option else "build"
    message = f"{culprit} overrides the choice of {label}: Bazel gets {gets}."

    was_chosen = expected.option in choices.chosen
    if expected.option is JOBS:  # it changes how long the build takes, and not its result
        report = warning if was_chosen else note
        return report(Notice.SETTING_OVERRIDDEN, message, fix)
    if was_chosen or is_config:
        return error(Error.CHOICE_OVERRIDDEN, message, fix)
    return warning(Notice.SETTING_OVERRIDDEN, message, fix)


def _undefined_configs(choices: Choices, rc: Rc, effect: Effect) -> Iterator[Finding]:
    for flag in effect.undefined:
        hint = suggestion(flag.value, {line.config for line in rc.lines})
        message = f"{flag.line.place} selects --config={flag.value}, which no rc file defines.{hint}"
        blamed = [BAZEL_FLAGS] if f"--config={flag.value}" in choices[BAZEL_FLAGS] else []
        yield error(Error.CONFIG_UNDEFINED, message, "Remove that flag.", *blamed)


def _debug_build(target: Target, effect: Effect) -> Iterator[Finding]:
    """Debug information for every file outgrows the 32-bit offsets of one library, at the very last link."""
    cause = _asks_for_debug_information(effect)
    if not cause or not target.has(Trait.CC_LIBRARY):
        return
    if any(flag.name == "fission" or (flag.name == "per_file_copt" and "-g0" in flag.value) for flag in effect.flags):
        return
    message = f"`{cause.line.text.strip()}` builds all of {target.title} with debug information, too much to link."
    if any(flag.name == "per_file_copt" for flag in target.rc.own_flags("dbg")):
        fix = "Use --bazel-flag=--config=dbg in its place, which keeps debug information for part of the tree."
    else:
        fix = "Ask for it in some files only, as in --bazel-flag=--per_file_copt=tensorflow/core/framework/.*@-g"
    yield warning(Notice.DEBUG_BUILD, message, fix, BAZEL_FLAGS)


def _asks_for_debug_information(effect: Effect) -> Flag | None:
    compiler_flags = [flag for flag in effect.flags if flag.name in ("copt", "cxxopt")]
    levels = [flag for flag in compiler_flags if re.fullmatch(r"-g(gdb)?\d?", flag.value)]
    if levels:
        return None if levels[-1].value.endswith(("0", "1")) else levels[-1]
    mode = effect.last("compilation_mode")
    return mode if mode and mode.value == "dbg" else None
