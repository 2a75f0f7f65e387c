"""The user's Bazel, in a configured checkout."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wizard.bazelrc.syntax import parse
from wizard.build.running import Ran, Runner, Watcher
from wizard.checks.bazel import GET_BAZELISK
from wizard.diagnose.explain import Cause, diagnose
from wizard.diagnose.failure import Failure, first_failure
from wizard.errors import Refusal
from wizard.model.file_names import STATE_FOLDER
from wizard.options.table import BAZEL_FLAGS, OPT_FLAGS
from wizard.output import files, write
from wizard.pipeline import Report, Session

_BUSY = 9  # Bazel's exit status with --noblock_for_lock
_INTERRUPTED = 8
# None of these changes what is built.
_FOR_READING = ("--color=no", "--curses=no", "--show_progress_rate_limit=1")


class Request(NamedTuple):
    """What the user has added to the goal."""

    targets: Sequence[str] = ()  # in place of the goal's
    flags: Sequence[str] = ()
    offline: bool = False


class Problem(NamedTuple):
    step: str
    failure: Failure
    causes: Sequence[Cause]
    users_flag: str = ""  # one of the user's own that the tool's words name


class Bazel:
    def __init__(self, session: Session, report: Report, request: Request, runner: Runner, log_path: str) -> None:
        self.session = session
        self.report = report
        self.request = request
        self.runner = runner
        self.log_path = log_path

    @property
    def targets(self) -> Sequence[str]:
        return self.request.targets or self.report.plan.recipe.targets

    def build(self, step: str, targets: Sequence[str], *flags: str) -> Ran:
        """Always with the goal's own flags, since Bazel would start over for others."""
        plan, request = self.report.plan, self.request
        offline = ["--nofetch"] if request.offline else []
        configs = [f"--config={name}" for name in plan.command_configs]
        goal_flags = dict.fromkeys([*plan.recipe.flags, *configs])
        words = [*goal_flags, *_FOR_READING, *offline, *flags, *request.flags, "--", *targets]
        ran = self.runner.run(step, [*plan.bazel.words, "--noblock_for_lock", "build", *words])
        if ran.status == _BUSY:
            raise Refusal("Bazel is busy with another command in this checkout. Wait for that one, or stop it.")
        if ran.status == _INTERRUPTED:
            raise KeyboardInterrupt
        return ran

    def problem(self, step: str, ran: Ran) -> Problem:
        """Of the command that ran last."""
        with open(self.log_path, "rb") as log:
            log.seek(ran.log_start)
            failure = first_failure(log)
            log.seek(ran.log_start)
            causes = diagnose(log).causes
        if named := self._users_flag_in(failure.own_words):
            return Problem(step, failure, (), named)
        return Problem(step, failure._replace(own_words=failure.own_words or f"It exited with {ran.status}."), causes)

    def _users_flag_in(self, own_words: str) -> str:
        """By the last name in it: `libmine` or `-lmine` for -lmine. A plain word counts only if the tool quotes it."""
        choices = self.report.choices
        given = [*self.request.flags, *choices[BAZEL_FLAGS]]
        if OPT_FLAGS in choices.chosen:
            given += choices[OPT_FLAGS]
        own_lines = self.session.existing.rc.outside
        given += [word for line in parse("\n".join(own_lines.before + own_lines.after)) for word in line.words]
        said = set(re.findall(r"(?<![\w-])(?:-|lib|(?<=['\"`\u2018]))[\w+-]+", own_words))
        for word in given:
            name = re.split("[=,]", word)[-1]
            is_telling = word.startswith("-") and len(name) > 3 and not name.isdigit()
            if is_telling and not said.isdisjoint((name, re.sub("^-l", "lib", name))):
                return word
        return ""


@contextlib.contextmanager
def opened(session: Session, report: Report, request: Request, log_name: str, watcher: Watcher) -> Iterator[Bazel]:
    """The log of the run before stays, as NAME.old."""
    target, output = session.target, session.setup.output
    if not target.root:
        raise Refusal("There is no checkout here, so there is nothing to build. Run it in one, or use --workspace.")
    if not report.choices.bazel:
        raise Refusal(f"Bazel, the tool that runs the build, is not installed. {GET_BAZELISK}")
    state = f"{output}/{STATE_FOLDER}"
    log_path = f"{state}/{log_name}"
    write.check_state_folder(output)
    files.guard(log_path, output)
    write.make_state_folder(state)
    with files.claimed(f"{state}/running"):
        if os.path.exists(log_path):
            os.replace(log_path, f"{log_path}.old")
        environment = {**session.machine.host.env, **report.plan.bazel.variables}
        try:
            with open(log_path, "wb", buffering=0) as log:
                yield Bazel(session, report, request, Runner(target.workspace, environment, log, watcher), log_path)
        finally:
            files.give_to_owner(output, [state])
