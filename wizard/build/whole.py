"""The whole build: Bazel, then the packaging, and where the results are."""

import glob
import os
from collections.abc import Callable
from typing import NamedTuple

from wizard.bazelrc.syntax import flags
from wizard.build.bazel import Bazel, Problem
from wizard.checks import rc as rc_checks
from wizard.model.file_names import ENV_FILE
from wizard.model.ids import Notice
from wizard.options.table import JOBS, PYTHON

_BUILD = "the build"
_PACKAGING = "making the wheel"


class Built(NamedTuple):
    results: list[str]
    problem: Problem | None = None


def build(bazel: Bazel, tell: Callable[[str], None]) -> Built:
    recipe = bazel.report.plan.recipe
    is_goal = not bazel.request.targets
    if problem := _by_script(bazel) if recipe.script and is_goal else _with_bazel(bazel, tell):
        return Built([], problem)
    if not is_goal:
        return Built([])
    if recipe.packaging:
        ran = bazel.runner.run(_PACKAGING, recipe.packaging)
        if ran.status:
            return Built([], bazel.problem(_PACKAGING, ran))
    return Built(_results(bazel))


def _with_bazel(bazel: Bazel, tell: Callable[[str], None]) -> Problem | None:
    """A job count that nobody chose follows this machine, and is halved whenever memory runs out."""
    choices = bazel.report.choices
    is_ours = not _user_chose_jobs(bazel)
    jobs = choices[JOBS]
    while True:
        ran = bazel.build(_BUILD, bazel.targets, *([f"--jobs={jobs}"] if is_ours else []))
        if not ran.status:
            return None
        problem = bazel.problem(_BUILD, ran)
        if not is_ours or jobs == 1 or Notice.MEMORY not in [cause.id for cause in problem.causes]:
            return problem
        jobs //= 2
        tell(f"The machine ran out of memory. The build goes on with --jobs={jobs}, and keeps what is done.")


def _user_chose_jobs(bazel: Bazel) -> bool:
    """As an option, on this command line, or in any rc line of their own."""
    choices, plan = bazel.report.choices, bazel.report.plan
    if JOBS in choices.chosen or any(name == "jobs" for name, _ in flags(bazel.request.flags)):
        return True
    last = rc_checks.effect_on_build(choices, plan, rc_checks.combined(choices, plan)).last("jobs")
    return last is not None and last.value != choices.text(JOBS)


def _by_script(bazel: Bazel) -> Problem | None:
    """Such a script reads its answers from the env file."""
    session, recipe = bazel.session, bazel.report.plan.recipe
    in_shell = 'cd "$1" && . "$2" && shift 2 && exec "$@"'
    places = [session.target.root, f"{session.setup.output}/{ENV_FILE}"]
    python = bazel.report.choices[PYTHON] or "python3"
    ran = bazel.runner.run(_BUILD, ["/bin/sh", "-c", in_shell, "-", *places, python, *recipe.script])
    return bazel.problem(_BUILD, ran) if ran.status else None


def _results(bazel: Bazel) -> list[str]:
    found = []
    for pattern in bazel.report.plan.recipe.results:
        if matches := glob.glob(f"{glob.escape(bazel.session.target.root)}/{pattern}"):
            found.append(max(matches, key=os.path.getmtime))
    return found
