"""The list of choices, and the details of its current row."""

from collections.abc import Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets.option_list import Option

from wizard.inputs import variables
from wizard.inputs.layers import Value
from wizard.model.findings import Finding
from wizard.options import OPTIONS
from wizard.pipeline import Report
from wizard.ui import panels, rows
from wizard.ui.rows import Row
from wizard.ui.screen import paint
from wizard.ui.screen.listing import Listing
from wizard.ui.text import GLYPHS, tilde

FOLD = "fold"
_LABEL, _ORIGIN = 17, 8


class ChoiceList(Listing):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("j", "cursor_down"), Binding("k", "cursor_up")]

    def __init__(self) -> None:
        super().__init__()
        self.report: Report | None = None
        self.rows = {
            name: Row(option, Value("", ""), "…", "it is not known yet" * bool(option.when or option.needs), [])
            for name, option in OPTIONS.items()
        }
        self.loose: dict[str, Finding] = {}  # findings that belong to no row
        self.unfolded = False
        self.revealed: set[str] = set()

    @property
    def current(self) -> str:
        option = self.highlighted_option
        return (option and option.id) or ""

    def findings_at(self, key: str) -> list[Finding]:
        return self.rows[key].findings if key in self.rows else [self.loose[key]] if key in self.loose else []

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
        current, index = self.current, self.highlighted
        options = list(self._options_now())
        keys = [option.id for option in options]
        if keys == [option.id for option in self.options]:
            for at, (old, new) in enumerate(zip(self.options, options, strict=True)):
                if isinstance(old.prompt, Content) and not old.prompt.is_same(new.prompt):  # type: ignore[arg-type]
                    self.replace_option_prompt_at_index(at, new.prompt)
            return
        self.set_options(options)
        index = keys.index(current) if current in keys else min(index or 1, len(keys) - 1)
        self.highlighted = index + options[index].disabled

    def on_resize(self) -> None:
        self.draw()

    def _options_now(self) -> Iterator[Option]:
        width = max(self.size.width - 2, 40)
        group, hidden = "", 0
        for name, row in self.rows.items():
            usual = not row.locked and (not row.option.advanced or row.value.chosen)
            if not (usual or row.findings or self.unfolded or name in self.revealed):
                hidden += 1
                continue
            if row.option.group != group:
                group = row.option.group
                yield _heading(group)
            yield Option(self._line(row, width), name)
        yield Option(
            paint.plain(
                "  ▾ Fold the advanced options" if self.unfolded else f"  ▸ {hidden} more options", paint.FAINT
            ),
            FOLD,
        )
        if self.loose:
            yield _heading("Other findings")
        for key, found in self.loose.items():
            yield Option(
                paint.plain(f"{GLYPHS[found.severity]} ", paint.COLOURS[found.severity])
                + paint.plain(tilde(found.message)),
                key,
            )

    def _line(self, row: Row, width: int) -> Content:
        severity = row.findings[0].severity if row.findings else ""
        room = width - _LABEL - _ORIGIN - 3
        origin = row.value.origin.replace("environment", "env")
        return Content.assemble(
            paint.plain(f"{GLYPHS.get(severity, ' ')} ", paint.COLOURS.get(severity, "")),
            paint.plain(f"{row.option.label:{_LABEL}}", paint.FAINT * bool(row.locked)),
            paint.plain(f"{paint.shorten(row.shown, room):{room}} ", "bold" * row.value.chosen),
            paint.plain(origin, "$text-accent" if row.value.chosen else paint.FAINT),
        )

    def details(self) -> Content:
        key = self.current
        if key in self.loose:
            return paint.stack(paint.finding(self.loose[key], keys=True))
        if key not in self.rows:
            return paint.plain(
                "The advanced options, and those that do not apply now. Enter or `a` shows and hides them."
            )
        return paint.stack(self._about(self.rows[key]))

    def _about(self, row: Row) -> Iterator[Content | str]:
        option, value = row.option, row.value
        yield paint.plain(option.label, "bold")
        for index, found in enumerate(row.findings):
            yield from paint.finding(found, keys=not index)
            yield ""
        yield option.help
        if not self.report:
            return
        target = self.report.choices.target
        panel = [number for number, kind in enumerate(panels.KINDS_OF_PANEL, 1) if kind.option == option.name]
        stock = variables.spellings(option, target) or (option.stock if option.name in variables.BY_HAND else ())
        facts = {
            "Locked": row.locked and f"{row.locked[0].upper()}{row.locked[1:]}.",
            "Value": tilde(value.text),
            "From": value.text and ": ".join(filter(None, (value.origin, value.source.removeprefix("preset ")))),
            "Default": option.default,
            "Tested": target.tested.get(option.name.removesuffix("-path").removesuffix("-version"), ""),
            "Found": f"press {panel[0]} for all" if panel else "",
            "Flag": f"--{'[no-]' * (option.kind == 'switch')}{option.name}",
            "Env": " ".join(stock) or option.variable,
        }
        yield ""
        yield from (paint.plain(f"{name:8}", paint.FAINT) + paint.plain(text) for name, text in facts.items() if text)
        if lines := [text for name, text in self.report.sheet.lines if name == option.name]:
            yield ""
            yield paint.plain("In the rc", "bold")
            yield from (paint.plain(line, paint.FAINT) for line in lines)


def _heading(text: str) -> Option:
    return Option(paint.plain(text, "bold $text-primary"), f"# {text}", disabled=True)
