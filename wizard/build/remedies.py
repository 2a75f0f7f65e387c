"""Finds another configuration after a failed `verify`, without changing anything that the user chose."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wizard.build.bazel import Problem
from wizard.build.canaries import KERNEL
from wizard.diagnose.failure import Phase
from wizard.model.choices import Choices, FailedToolchain
from wizard.model.workaround import Workaround
from wizard.options.table import CUDA_COMPILER, CUDA_PATH
from wizard.pipeline import Lessons, Report, Session
from wizard.resolve import flag_workarounds
from wizard.textfile import read_if_there


class Remedy(NamedTuple):
    report: Report  # it has no errors
    changes: list[str]  # in words


class Search:
    """It remembers what has failed, so that nothing is tried twice."""

    def __init__(self) -> None:
        self._lessons = Lessons()
        self._failed_files: set[str] = set()

    def next_after(self, session: Session, failed: Report, problems: Sequence[Problem]) -> Remedy | None:
        on_disk = read_if_there(failed.plan.rc_path)
        self._failed_files.add(on_disk)
        # The checks alone are asked first: they take no time, and Bazel is about to test their answer anyway.
        attempts = [(self._lessons, False), *((one, True) for one in self._worth_trying(failed.choices, problems))]
        for lessons, with_trials in attempts:
            report = session.evaluate(with_trials=with_trials, lessons=lessons)
            if not report.errors and report.plan.files[report.plan.rc_path] not in self._failed_files:
                self._lessons = lessons
                return Remedy(report, _changes(session, report, on_disk))
        return None

    def _worth_trying(self, choices: Choices, problems: Sequence[Problem]) -> Iterator[Lessons]:
        """The mildest first: the trials, then a workaround, then other tools."""
        known = self._lessons
        yield known
        causes = {cause.id for problem in problems for cause in problem.causes}
        for workaround in flag_workarounds.KNOWN:
            if workaround.id in causes and workaround not in known.workarounds and not workaround.defines:
                yield known._replace(workarounds=(*known.workarounds, workaround))
        by_tools = [one for one in problems if one.failure.phase in (Phase.COMPILE, Phase.LINK, Phase.TOOL)]
        if any(problem.users_flag for problem in problems):
            return
        if by_tools and choices.compiler:
            culprit = FailedToolchain(choices.compiler.path)
            if all(problem.step == KERNEL.what for problem in by_tools):
                culprit = culprit._replace(cuda_compiler=choices[CUDA_COMPILER], toolkit=choices.text(CUDA_PATH))
            yield Lessons(avoid=(*known.avoid, culprit))


def _changes(session: Session, report: Report, old_rc: str) -> list[str]:
    before = dict(session.existing.values())
    changes = [
        f"{option.label}: {value.text} in place of {before[option].text}"
        for option, value in report.choices.values.items()
        if option in before and value.text != before[option].text and option.facts.changes_result
    ]
    changes += [workaround.message for workaround in report.workarounds if _is_new(workaround, old_rc)]
    return changes or ["The rc is written again from the saved choices."]


def _is_new(workaround: Workaround, old_rc: str) -> bool:
    return any(flag not in old_rc for flag in (*workaround.copts, *workaround.linkopts, *workaround.defines))
