"""What `verify` and `build` show while they run, and what they say of a failure."""

from collections.abc import Sequence
from typing import TextIO

from wizard.build.bazel import Problem
from wizard.build.progress import Status
from wizard.build.remedies import Remedy
from wizard.build.verify import Check, Verdict
from wizard.diagnose.failure import Phase
from wizard.model.findings import Finding, error
from wizard.model.ids import Error, WorkaroundId
from wizard.pipeline import Report, Session
from wizard.ui import next_steps
from wizard.ui.style import Look, Style, printable

_SECONDS_BETWEEN_LINES = 60  # with no terminal
_BAR_WIDTH = 20
_LOOKS = {Verdict.PASSED: Look.GOOD, Verdict.FAILED: Look.ERROR, Verdict.NOT_RUN: Look.WARNING}
_WITH_NO_KNOWN_CAUSE = {
    Phase.DOWNLOAD: "Check the network and any proxy. For a machine with no network, run `verify` on one that has.",
    Phase.LOADING: "Check that the checkout is unchanged, and that Bazel is the version that it asks for.",
    Phase.COMPILE: "Try the compiler that this release was tested with, and the default --opt-flags.",
    Phase.LINK: "Try the compiler that this release was tested with, without linker flags of your own.",
}


class Display:
    """On a terminal, one line that is redrawn. Anywhere else, a plain line now and then."""

    def __init__(self, stream: TextIO, style: Style) -> None:
        self._stream = stream
        self._style = style
        self._shown = ""
        self._last_line = ("", 0.0)

    def progress(self, status: Status) -> None:
        if self._style.width:
            line = _status_line(status, with_bar=self._style.width >= 100)[: self._style.width - 1]
            if line != self._shown:
                print(f"\r{line:{len(self._shown)}}", end="", file=self._stream, flush=True)
                self._shown = line
            return
        step, shown_at = self._last_line
        if step != status.step or status.elapsed < shown_at:
            self._last_line = (status.step, 0)
        elif status.elapsed - shown_at >= _SECONDS_BETWEEN_LINES:
            self._last_line = (status.step, status.elapsed)
            self.say(_status_line(status, with_bar=False))

    def say(self, line: str) -> None:
        self.clear()
        print(line, file=self._stream, flush=True)

    def check(self, check: Check) -> None:
        verdict = self._style(_LOOKS[check.verdict], f"{check.verdict.value:7}")
        self.say(f"  {verdict}  {check.what} ({printable(check.reason) or duration(check.seconds)})")

    def clear(self) -> None:
        if self._shown:
            print(f"\r{'':{len(self._shown)}}\r", end="", file=self._stream, flush=True)
            self._shown = ""


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def _status_line(status: Status, with_bar: bool) -> str:
    parts = [f"  {duration(status.elapsed)}"]
    if with_bar and status.total:
        filled = _BAR_WIDTH * status.done // status.total
        parts.append(f"[{'#' * filled:-<{_BAR_WIDTH}}]")
    if status.seconds_left is not None:
        parts.append(
            f"{status.done:,} of {status.total:,} steps, about {max(1, round(status.seconds_left / 60))} min left"
        )
    elif status.total:
        parts.append(f"{status.done:,} of {status.total:,} steps so far")
    else:
        parts.append(status.activity)
    return "  ".join([*parts, f"({status.step})"])


def findings(session: Session, report: Report, problems: Sequence[Problem], remedy: Remedy | None) -> list[Finding]:
    """One for each failure, and then any errors that the checks see, which are likely to be the reason."""
    found: dict[str, Finding] = {}
    for problem in problems:
        message = f"Failed: {problem.step}. It said: {problem.failure.own_words}"
        if problem.users_flag:
            message += f" Likely cause: your flag {problem.users_flag}"
        elif problem.causes:
            message += f" Likely cause: {problem.causes[0].meaning}"
        fix = _fix(session, report, problem, remedy)
        found.setdefault(problem.failure.own_words, error(Error.BUILD_FAILED, message, fix))
    return [*found.values(), *report.errors] if problems else []


def _fix(session: Session, report: Report, problem: Problem, remedy: Remedy | None) -> str:
    if problem.users_flag:
        return "Correct or remove that flag. It is in --bazel-flag, --opt-flags, or a line of your own in the rc."
    ignored = report.choices.ignored
    turned_off = {cause.id for cause in problem.causes if isinstance(cause.id, WorkaroundId) and cause.id in ignored}
    if turned_off:
        rest = sorted(map(str, ignored - turned_off))
        commands = [next_steps.command(session, "apply", "--ignore=auto")]
        if rest:
            commands.append(next_steps.command(session, "apply", f"--ignore={','.join(rest)}"))
        return f"You have turned off the workaround for this. Turn it on again: {' && '.join(commands)}"
    if remedy:
        run = next_steps.command(session, "verify", "--fix")
        return f"Run `{run}`. It tries this, which passes the wizard's own checks: {'; '.join(remedy.changes)}"
    if problem.causes:
        return problem.causes[0].fix
    return _WITH_NO_KNOWN_CAUSE.get(problem.failure.phase, "The cause is not one that the wizard knows. Read the log.")
