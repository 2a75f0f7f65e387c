"""Proves a configuration with the user's own Bazel: the analysis of the goal, and then the canaries."""

import contextlib
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from detectors.host import read
from wizard.build import canaries
from wizard.build.bazel import Bazel, Problem
from wizard.checks import rc as rc_checks
from wizard.diagnose.failure import Phase
from wizard.model.alternatives import Accelerator
from wizard.model.file_names import STATE_FOLDER
from wizard.model.recipe import Canary
from wizard.options.table import ACCELERATOR
from wizard.output import files
from wizard.textfile import encode, read_if_there

_ANALYSIS = "downloads, and the plan of the whole build"
_ABSENT = r"no such (target|package)|could not be resolved|No repository visible|is not defined"


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not run"


class Check(NamedTuple):
    what: str
    verdict: Verdict
    seconds: float = 0
    reason: str = ""  # why it was not run
    problem: Problem | None = None


Listener = Callable[[Check], None]


def verify(bazel: Bazel, listener: Listener) -> list[Check]:
    files.remove(_memory(bazel))
    checks = []
    for check in _checks(bazel):
        listener(check)
        checks.append(check)
    if has_passed(checks):
        files.replace({_memory(bazel): _fingerprint(bazel).encode()})
    return checks


def has_passed(checks: Sequence[Check]) -> bool:
    verdicts = {check.verdict for check in checks}
    return Verdict.PASSED in verdicts and Verdict.FAILED not in verdicts


def is_remembered(bazel: Bazel) -> bool:
    return read(_memory(bazel)) == _fingerprint(bazel)


def _checks(bazel: Bazel) -> Iterator[Check]:
    if not bazel.targets:
        yield Check(_ANALYSIS, Verdict.NOT_RUN, reason="this project's own script chooses the targets")
    else:
        ran = bazel.build(_ANALYSIS, bazel.targets, "--nobuild")
        if ran.status:
            yield Check(_ANALYSIS, Verdict.FAILED, ran.seconds, problem=bazel.problem(_ANALYSIS, ran))
            return
        yield Check(_ANALYSIS, Verdict.PASSED, ran.seconds)

    choices, workspace = bazel.report.choices, bazel.session.target.workspace
    for canary in bazel.report.plan.recipe.canaries:
        yield _try(bazel, canary, may_be_absent=True)
    own = [canaries.TOOL, canaries.KERNEL] if choices[ACCELERATOR] is Accelerator.CUDA else [canaries.TOOL]
    in_workspace = bazel.session.setup.output == workspace
    with canaries.placed_in(workspace) if in_workspace else contextlib.nullcontext():
        for canary in own:
            if in_workspace:
                yield _try(bazel, canary, may_be_absent=canary is canaries.KERNEL)
            else:
                yield Check(canary.what, Verdict.NOT_RUN, reason="it needs files in the folder where Bazel runs")
    if choices[ACCELERATOR] is Accelerator.ROCM:
        yield Check(canaries.KERNEL.what, Verdict.NOT_RUN, reason="the wizard has none for ROCm")


def _try(bazel: Bazel, canary: Canary, may_be_absent: bool) -> Check:
    flags = ["--output_groups=compilation_outputs"] if canary.only_compile else []
    ran = bazel.build(canary.what, canary.targets, *flags)
    if not ran.status:
        return Check(canary.what, Verdict.PASSED, ran.seconds)
    problem = bazel.problem(canary.what, ran)
    phase, words = problem.failure
    # The goal has been analysed, so what cannot be loaded now is something that only the canary needs.
    if may_be_absent and phase is Phase.DOWNLOAD:
        return Check(canary.what, Verdict.NOT_RUN, ran.seconds, "it could not be downloaded")
    if may_be_absent and phase is Phase.LOADING and re.search(_ABSENT, words):
        return Check(canary.what, Verdict.NOT_RUN, ran.seconds, "this checkout lacks its targets")
    return Check(canary.what, Verdict.FAILED, ran.seconds, problem=problem)


def _memory(bazel: Bazel) -> str:
    return f"{bazel.session.setup.output}/{STATE_FOLDER}/verified"


def _fingerprint(bazel: Bazel) -> str:
    """Of all that Bazel is given, and of the tools' versions."""
    choices, plan = bazel.report.choices, bazel.report.plan
    on_disk = plan._replace(files={plan.rc_path: read_if_there(plan.rc_path)})
    lines = [line.text for line in rc_checks.combined(choices, on_disk).lines]
    tools = [(tool.path, str(tool.version)) for tool in (choices.compiler, choices.bazel, choices.toolkit) if tool]
    given = (bazel.targets, bazel.request.flags, plan.recipe.flags, plan.bazel.words, choices.target.release)
    return hashlib.sha256(encode(repr((lines, tools, given)))).hexdigest()
