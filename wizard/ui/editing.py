"""Turns what is typed for an option into an edit, with the reason if it cannot be one."""

import os
import re
from collections.abc import Sequence

from wizard.inputs.layers import Layer, Values
from wizard.model.findings import Finding
from wizard.model.option import AnyOption, Origin, PathContext, Shape, Value
from wizard.options.parsers import COMPILER_KEYWORDS
from wizard.pipeline import Session

_EXPECTED_NAME = re.compile(r"python|pypy|clang|gcc|g\+\+|^c(c|\+\+)$|bazel")


def edit(values: Values) -> Layer:
    """A value with no content asks for the default again."""
    return Layer(
        {option: value._replace(origin=Origin.EDIT, source="", chosen=True) for option, value in values.items()}
    )


def accept(session: Session, option: AnyOption, typed: str) -> Value:
    """Raises ValueError. It starts no probe, so it never waits."""
    value = option.read(typed, session.setup.context, Origin.EDIT)
    name, host = value.text, session.machine.host
    if option.detector and name and name not in COMPILER_KEYWORDS:
        if "/" not in name and not host.which(name, host.search_path):
            raise ValueError(f"{name} is not on PATH")
        if "/" in name and not os.path.exists(name):
            raise ValueError(f"{name} does not exist")
    return value


def may_try(option: AnyOption, value: Value) -> bool:
    """A path that is half typed can name any program, and inspecting one runs it."""
    name = value.text
    if option.form.shape is not Shape.PROGRAM or not name or name in COMPILER_KEYWORDS:
        return True
    return bool(_EXPECTED_NAME.search(os.path.basename(name))) or os.path.isdir(name)


def objections(session: Session, edits: Sequence[Layer], option: AnyOption, value: Value) -> list[Finding]:
    """What the checks would say of a value, the worst first."""
    report = session.evaluate([*edits, edit({option: value})], with_trials=False)
    return [finding for finding in report.findings if option in finding.options and finding.is_problem]


def completions(context: PathContext, typed: str) -> list[str]:
    """The paths that begin with what is typed, spelt as it is: with `~` if it has one."""
    folder, slash, start = typed.rpartition("/")
    if not slash:
        return []
    real = os.path.join(context.folder, re.sub(r"^~(?=/)", lambda _: context.home, f"{folder}/"))
    try:
        matching = sorted(name for name in os.listdir(real) if name.startswith(start))
    except (OSError, ValueError):
        return []
    if not start:
        matching = [name for name in matching if not name.startswith(".")]
    return [f"{folder}/{name}/" if os.path.isdir(real + name) else f"{folder}/{name}" for name in matching[:200]]
