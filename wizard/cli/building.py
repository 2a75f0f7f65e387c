"""The commands `verify` and `build`."""

import sys
import time
from collections.abc import Mapping, Sequence

from wizard.build import bazel as bazel_module
from wizard.build import installed, verify, whole
from wizard.build.bazel import Bazel, Problem, Request
from wizard.build.remedies import Search
from wizard.build.verify import Check
from wizard.checks import replaced
from wizard.cli.arguments import Arguments
from wizard.cli.usage import Command
from wizard.model.findings import Finding
from wizard.pipeline import Session
from wizard.ui import building, document, next_steps, text
from wizard.ui.building import Display
from wizard.ui.style import Look, Style, printable

_MOST_FIXES = 8


class Run:
    """One call of either command. It uses the files that are on disk, whoever has written them."""

    def __init__(self, session: Session, arguments: Arguments) -> None:
        stream = sys.stderr if arguments.json else sys.stdout
        self._session = session
        self._arguments = arguments
        self._style = Style.of(stream, session.machine.host.env)
        self._display = Display(stream, self._style)
        self._report = session.evaluate(with_trials=False)
        self._checks: list[Check] = []

    def carry_out(self) -> int:
        arguments = self._arguments
        if arguments.installed:
            return self._installed()
        is_build = arguments.command is Command.BUILD
        request = Request(arguments.targets, arguments.bazel_flags, arguments.offline)
        log_name = "build.log" if is_build else "verify.log"
        with bazel_module.opened(self._session, self._report, request, log_name, self._display.progress) as bazel:
            if stale := replaced.out_of_date(self._report.choices, self._report.plan, self._session.existing):
                self._say_findings([stale])
            try:
                return self._build(bazel) if is_build else self._verify(bazel)
            except KeyboardInterrupt:
                self._display.say("Bazel has stopped. What is done is kept, and the same command goes on from there.")
                raise
            finally:
                self._display.clear()

    def _verify(self, bazel: Bazel) -> int:
        if findings := self._until_it_passes(bazel):
            return self._end(bazel, findings)
        if not verify.has_passed(self._checks):
            self._display.say("Nothing could be run, so nothing is proven.")
            return self._end(bazel, [], status=1)
        self._display.say(
            f"{self._style(Look.GOOD, 'Verified.')} Build with: {next_steps.command(self._session, 'build')}"
        )
        return self._end(bazel, [])

    def _until_it_passes(self, bazel: Bazel) -> list[Finding]:
        """Returns what is still wrong. Without --fix it tries once."""
        search = Search()
        for fixes_left in range(_MOST_FIXES if self._arguments.fix else 0, -1, -1):
            self._display.say(printable(f"Verifying {text.title(self._session)}"))
            self._checks = verify.verify(bazel, self._display.check)
            problems = [check.problem for check in self._checks if check.problem]
            remedy = search.next_after(self._session, self._report, problems) if problems else None
            if not remedy or not fixes_left:
                break
            for change in remedy.changes:
                self._display.say(f"{self._style(Look.GOOD, 'Trying:')} {printable(change)}")
            self._session.write(remedy.report)
            self._session = bazel.session = Session(self._session.setup, self._session.machine)
            self._report = bazel.report = remedy.report
        return building.findings(self._session, self._report, problems, remedy)

    def _build(self, bazel: Bazel) -> int:
        started = time.monotonic()
        needs_verifying = not self._arguments.no_verify and not verify.is_remembered(bazel)
        if needs_verifying and (findings := self._until_it_passes(bazel)):
            return self._end(bazel, findings)
        self._display.say("Building. Ctrl-C stops it, and keeps what is done.")
        built = whole.build(bazel, self._display.say)
        if built.problem:
            return self._end(bazel, self._of(built.problem))

        self._display.say(f"{self._style(Look.GOOD, 'Built')} in {building.duration(time.monotonic() - started)}.")
        for path in built.results:
            self._display.say(f"  {self._style(Look.STRONG, path)}")
        steps = next_steps.after_building(self._session, self._report, built.results)
        if steps:
            self._display.say("\n".join(["", *next_steps.as_lines(steps, self._style)]))
        return self._end(bazel, [], {"results": built.results, "next_steps": [step._asdict() for step in steps]})

    def _of(self, problem: Problem) -> list[Finding]:
        return building.findings(self._session, self._report, [problem], None)

    def _installed(self) -> int:
        found = installed.examine(self._report.choices, self._report.plan.recipe)
        if found.version:
            self._display.say(printable(f"{self._session.target.name} {found.version} imports."))
        for device in found.devices:
            self._display.say(printable(f"It computes on {device}."))
        self._say_findings(found.findings)
        self._print_json(found.findings, {"version": found.version, "devices": found.devices})
        return 1 if found.findings else 0

    def _end(self, bazel: Bazel, findings: Sequence[Finding], more: Mapping[str, object] = {}, status: int = 0) -> int:
        self._say_findings(findings)
        if findings:
            self._display.say(f"All that Bazel printed is in {text.short_path(self._session, bazel.log_path)}")
        checks = [
            {"what": one.what, "verdict": one.verdict.value, "seconds": round(one.seconds, 1), "reason": one.reason}
            for one in self._checks
        ]
        self._print_json(findings, {"checks": checks, "log": bazel.log_path, **more})
        return 1 if findings else status

    def _say_findings(self, findings: Sequence[Finding]) -> None:
        for line in text.finding_lines(findings, self._style):
            self._display.say(line)

    def _print_json(self, findings: Sequence[Finding], more: Mapping[str, object]) -> None:
        if self._arguments.json:
            print(document.as_json({"format": 1, "findings": list(map(document.of_finding, findings)), **more}))
