"""Turns what is typed for an option into an edit, with the reason if it cannot be one."""

import os
import re
from collections.abc import Mapping, Sequence

from wizard.inputs.layers import Layer, Value
from wizard.model.findings import Finding
from wizard.options import OPTIONS, parse
from wizard.pipeline import Session

_EXPECTED_NAME = re.compile(r"python|pypy|clang|gcc|g\+\+|^c(c|\+\+)$|bazel")


def edit(name: str, text: str) -> Layer:
    """Empty text asks for the default again."""
    return mend({name: text})


def mend(change: Mapping[str, str]) -> Layer:
    """The edit that applies a finding's fix."""
    return Layer({name: Value("" if text == "auto" else text, "edit", "", True) for name, text in change.items()})


def accept(session: Session, name: str, typed: str) -> str:
    """The option's canonical text. Raises ValueError. It starts no probe, so it never waits."""
    text = parse(OPTIONS[name], typed, session.setup.place)
    if OPTIONS[name].scan and text not in ("", "hermetic", "clang", "gcc"):
        host = session.machine.host
        if "/" not in text and not host.which(text, host.search_path):
            raise ValueError(f"{text} is not on PATH")
        if "/" in text and not os.path.exists(text):
            raise ValueError(f"{text} does not exist")
    return text


def may_try(name: str, text: str) -> bool:
    """A path that is half typed can name any program, and inspecting one runs it."""
    unknown = OPTIONS[name].kind == "program" and not _EXPECTED_NAME.search(os.path.basename(text))
    return not unknown or text in ("", "hermetic") or os.path.isdir(text)


def objections(session: Session, edits: Sequence[Layer], name: str, text: str) -> list[Finding]:
    """What the checks would say of a value, the worst first."""
    report = session.evaluate([*edits, edit(name, text)], with_trials=False)
    return [finding for finding in report.findings if name in finding.options and finding.severity != "note"]


def completions(session: Session, typed: str) -> list[str]:
    """The paths that begin with what is typed, spelt as it is: with `~` if it has one."""
    folder, slash, start = typed.rpartition("/")
    if not slash:
        return []
    place = session.setup.place
    real = os.path.join(place.folder, re.sub(r"^~(?=/)", lambda _: place.home, f"{folder}/"))
    try:
        names = sorted(name for name in os.listdir(real) if name.startswith(start) and (start or name[0] != "."))
    except (OSError, ValueError):
        return []
    return [f"{folder}/{name}{'/' * os.path.isdir(real + name)}" for name in names[:200]]
