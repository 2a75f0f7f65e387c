"""What a run prints."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TextIO

from wizard.model.findings import Finding
from wizard.options import OPTIONS
from wizard.output.write import Written
from wizard.pipeline import Report, Session
from wizard.ui import rows

GLYPHS = {"error": "✗", "warning": "!", "note": "·"}
_CODES = {"error": "31", "warning": "33", "note": "36", "good": "32", "strong": "1", "faint": "2"}


class Style(NamedTuple):
    coloured: bool = False
    width: int = 0  # of the terminal, if it is one

    @classmethod
    def of(cls, stream: TextIO, env: Mapping[str, str]) -> "Style":
        if not stream.isatty():
            return cls()
        return cls(not env.get("NO_COLOR") and env.get("TERM") != "dumb", os.get_terminal_size(stream.fileno()).columns)

    def flow(self, text: str, taken: int) -> str:
        """Breaks prose at spaces, on a terminal only. `taken` is the width of what stands before it."""
        if not self.width or taken + len(text) <= self.width:
            return printable(text)
        import textwrap

        lines = textwrap.wrap(
            printable(text),
            self.width,
            initial_indent=" " * taken,
            subsequent_indent="    ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        return "\n".join(lines)[taken:]

    def __call__(self, kind: str, text: str) -> str:
        text = printable(text)
        return f"\x1b[{_CODES[kind]}m{text}\x1b[0m" if self.coloured and kind else text


def printable(text: str) -> str:
    """Paths and tool output must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def tilde(text: str) -> str:
    home = os.environ.get("HOME", "").rstrip("/")
    return re.sub(rf"(?<![\w/.-]){re.escape(home)}/", "~/", text) if home else text


def change_flags(change: Mapping[str, str]) -> str:
    words = shlex.join(word for name, text in change.items() for word in OPTIONS[name].flag(text))
    return re.sub("[\udc80-\udcff]", lambda byte: f"'$'\\x{ord(byte[0]) & 0xFF:x}''", words)  # bytes that are not UTF-8


def title(session: Session) -> str:
    target = session.target
    return f"{target.title}, {f'in {target.root}' if target.root else 'built in: there is no checkout'}"


def heading(session: Session, style: Style) -> list[str]:
    tested = ", ".join(f"{name} {value}" for name, value in session.target.tested.items())
    tested = tested.replace("compiler ", "")
    return [style("strong", title(session)), *[style("faint", f"Tested upstream with {tested}")] * bool(tested)]


def summary(report: Report, style: Style) -> Iterator[str]:
    shown = [row for row in rows.of(report).values() if row.notable]
    label = max(len(row.option.label) for row in shown)
    value = min(max(len(row.shown) for row in shown), 44)
    for row in shown:
        origin = (
            f"{row.value.origin}: {row.value.source}"
            if row.option.name == "accelerator" and not row.value.chosen
            else row.value.origin
        )
        yield f"  {row.option.label:{label}}  {printable(row.shown):{value}}  {style('faint', origin)}"


def findings(found: Iterable[Finding], style: Style) -> Iterator[str]:
    for finding in found:
        message = style.flow(finding.message, len(finding.severity + finding.id) + 4)
        yield f"{style(finding.severity, finding.severity)} {style('faint', f'[{finding.id}]')} {message}"
        if finding.has_advice:
            yield f"    Fix: {printable(finding.fix)}"
        if finding.change:
            yield f"    Use: {style('strong', change_flags(finding.change))}"


def headless_command(session: Session, report: Report) -> str:
    """The command that gives the same files."""
    setup = session.setup
    words = ["configure-wizard", "--headless", "--fresh"]
    if not setup.target.root:
        words.append(f"--target={setup.target.project}-{setup.target.version}")
    elif not f"{setup.place.folder}/".startswith(f"{setup.target.root}/"):
        words.append(f"--workspace={setup.target.root}")
    words += [f"--output={setup.output}"] * (setup.output != (setup.target.root or setup.place.folder))
    return f"{shlex.join(words + ['--force'] * setup.force)} {change_flags(report.choices.chosen)}".strip()


def another_try(session: Session, report: Report) -> str:
    return f"Nothing was written. Your choices, for another try:\n  {printable(headless_command(session, report))}"


def outcome(session: Session, report: Report, written: Written | None, dry_run: bool, style: Style) -> str:
    here = session.setup.place.folder

    def short(path: str) -> str:
        return printable(os.path.relpath(path, here) if path.startswith(f"{here}/") else path)

    lines = [*heading(session, style), *summary(report, style), ""]
    lines += [*findings(report.findings, style), ""] if report.findings else []
    for path, content in report.files.items() if dry_run else ():
        lines += [style("strong", f"--- {short(path)}"), *map(printable, content.splitlines()), ""]
    if session.blocks(report):
        count = len(report.errors)
        lines.append(style("error", f"{count} error{'s' * (count > 1)}. Nothing was written."))
        return "\n".join(lines)
    if written:
        for path in dict.fromkeys([*report.files, *written.changed]):
            verb = "Unchanged" if path not in written.changed else "Wrote" if os.path.lexists(path) else "Removed"
            lines.append(f"{style('good', f'{verb:9}')} {short(path)}")
        lines += [f"{'Backup':9} {short(written.backup)}"] if written.backup else []
    else:
        lines.append("Nothing was written: this is a dry run.")
    if session.setup.interactive:
        lines += ["", "The same again, with no questions:", f"  {printable(headless_command(session, report))}"]
    root = session.target.root
    where = "" if root == here else f" in {root or 'the checkout'}"
    return "\n".join([*lines, "", f"Build{printable(where)} with:", f"  {style('strong', report.command)}"])
