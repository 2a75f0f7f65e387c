"""The list of choices. Each entry has a key: an option's name, FOLD, or the text of a finding with no row."""

import itertools
from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets.option_list import Option as ListEntry

from wizard.model.findings import Finding
from wizard.model.option import NO_VALUE, AnyOption, Origin, Value
from wizard.options.table import BY_NAME, OPTIONS
from wizard.pipeline import Report
from wizard.ui import rows
from wizard.ui.rows import OptionRow
from wizard.ui.screen import details, paint
from wizard.ui.screen.listing import Listing
from wizard.ui.style import SEVERITY_GLYPHS, tilde

FOLD = "fold"
_LABEL_WIDTH, _ORIGIN_WIDTH = 17, 8


class ChoiceList(Listing):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("j", "cursor_down"), Binding("k", "cursor_up")]

    def __init__(self) -> None:
        super().__init__()
        self.report: Report | None = None
        self.rows = {option: _row_before_detection(option) for option in OPTIONS}
        self.loose: dict[str, Finding] = {}  # findings that belong to no row
        self.unfolded = False
        self.revealed: set[str] = set()

    @property
    def current_key(self) -> str:
        entry = self.highlighted_option
        return (entry and entry.id) or ""

    @property
    def current_row(self) -> OptionRow | None:
        return self._row_at(self.current_key)

    def findings_at(self, key: str) -> Sequence[Finding]:
        if row := self._row_at(key):
            return row.findings
        return [self.loose[key]] if key in self.loose else []

    def show(self, report: Report) -> None:
        self.report, self.rows = report, rows.of(report)
        placed = [finding for row in self.rows.values() for finding in row.findings]
        self.loose = {f"{found.id}: {found.message}": found for found in report.findings if found not in placed}
        self.draw()

    def go_to(self, key: str) -> None:
        self.revealed.add(key)
        self.draw()
        self.highlighted = self.get_option_index(key)

    def draw(self) -> None:
        current, index = self.current_key, self.highlighted
        entries = list(self._entries())
        keys = [entry.id for entry in entries]
        if keys == [entry.id for entry in self.options]:
            self._repaint_changed(entries)
            return
        self.set_options(entries)
        index = keys.index(current) if current in keys else min(index or 1, len(keys) - 1)
        self.highlighted = index + 1 if entries[index].disabled else index

    def on_resize(self) -> None:
        self.draw()

    def details(self) -> Content:
        if row := self.current_row:
            return paint.stack(details.of_row(row, self.report))
        if self.current_key in self.loose:
            return paint.stack(paint.finding(self.loose[self.current_key], keys=True))
        return paint.plain("The advanced options, and those that do not apply now. Enter or `a` shows and hides them.")

    def _row_at(self, key: str) -> OptionRow | None:
        return self.rows[BY_NAME[key]] if key in BY_NAME else None

    def _repaint_changed(self, entries: Sequence[ListEntry]) -> None:
        """Much faster than filling the list again."""
        for index, (old, new) in enumerate(zip(self.options, entries, strict=True)):
            if (
                isinstance(old.prompt, Content)
                and isinstance(new.prompt, Content)
                and not old.prompt.is_same(new.prompt)
            ):
                self.replace_option_prompt_at_index(index, new.prompt)

    def _entries(self) -> Iterator[ListEntry]:
        width = max(self.size.width - 2, 40)
        visible = [row for row in self.rows.values() if self._is_visible(row)]
        for group, members in itertools.groupby(visible, lambda row: row.option.facts.group):
            yield _heading(group)
            yield from (ListEntry(_line(row, width), row.option.name) for row in members)
        fold = "  ▾ Fold the advanced options" if self.unfolded else f"  ▸ {len(self.rows) - len(visible)} more options"
        yield ListEntry(paint.plain(fold, paint.FAINT), FOLD)
        if self.loose:
            yield _heading("Other findings")
        for key, found in self.loose.items():
            yield ListEntry(_sign(found) + paint.plain(tilde(found.message)), key)

    def _is_visible(self, row: OptionRow) -> bool:
        if self.unfolded or row.findings or row.option.name in self.revealed:
            return True
        return not row.locked and (row.value.chosen or not row.option.facts.advanced)


def _row_before_detection(option: AnyOption) -> OptionRow:
    may_not_apply = option.facts.when or option.facts.needs
    return OptionRow(option, NO_VALUE, "…", "it is not known yet" if may_not_apply else "")


def _line(row: OptionRow, width: int) -> Content:
    sign = paint.plain("  ")
    if row.findings:
        sign = _sign(row.findings[0])
    elif row.workarounds:
        sign = paint.plain("✓ ", paint.DONE)
    room = width - _LABEL_WIDTH - _ORIGIN_WIDTH - 3
    return Content.assemble(
        sign,
        paint.plain(f"{row.option.label:{_LABEL_WIDTH}}", paint.FAINT if row.locked else ""),
        paint.plain(f"{paint.shorten(row.shown, room):{room}} ", "bold" if row.value.chosen else ""),
        paint.plain(_origin(row.value), "$text-accent" if row.value.chosen else paint.FAINT),
    )


def _origin(value: Value) -> str:
    if value is NO_VALUE:
        return ""
    return "env" if value.origin is Origin.ENVIRONMENT else value.origin.value


def _sign(finding: Finding) -> Content:
    return paint.plain(f"{SEVERITY_GLYPHS[finding.severity]} ", paint.COLOURS[finding.severity])


def _heading(text: str) -> ListEntry:
    return ListEntry(paint.plain(text, "bold $text-primary"), f"# {text}", disabled=True)
