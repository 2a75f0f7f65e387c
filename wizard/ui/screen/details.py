"""What stands beside the list: all about the current row."""

from collections.abc import Iterator

from textual.content import Content

from wizard.inputs.stock_names import spellings
from wizard.model.option import Origin, Value
from wizard.model.target import Target
from wizard.pipeline import Report
from wizard.ui import panels
from wizard.ui.rows import OptionRow
from wizard.ui.screen import paint
from wizard.ui.style import tilde


def of_row(row: OptionRow, report: Report | None) -> Iterator[Content | str]:
    option = row.option
    yield paint.plain(option.label, "bold")
    for index, finding in enumerate(row.findings):
        yield from paint.finding(finding, keys=index == 0)
        yield ""
    for workaround in row.workarounds:
        yield paint.workaround(workaround)
        yield ""
    yield option.facts.help
    if not report:
        return
    yield ""
    for name, text in _facts(row, report.choices.target):
        yield paint.plain(f"{name:8}", paint.FAINT) + paint.plain(text)
    if lines := [line.text for line in report.plan.lines if line.option is option]:
        yield ""
        yield paint.plain("In the rc", "bold")
        yield from (paint.plain(line, paint.FAINT) for line in lines)


def _facts(row: OptionRow, target: Target) -> Iterator[tuple[str, str]]:
    option, value = row.option, row.value
    if row.locked:
        yield "Locked", f"{row.locked[0].upper()}{row.locked[1:]}."
    if value.text:
        yield "Value", tilde(value.text)
        yield "From", _where_from(value)
    yield "Default", option.facts.default_help
    if tested := target.tested.as_text().get(option.facts.tested_as):
        yield "Tested", tested
    for number, topic in enumerate(panels.TOPICS, 1):
        if topic.option is option:
            yield "Found", f"press {number} for all"
    yield "Flag", f"--[no-]{option.name}" if option.is_switch else f"--{option.name}"
    stock = spellings(option, target)
    if not stock and option.facts.stock.by_hand:
        stock = option.facts.stock.names
    yield "Env", " ".join(stock) or option.variable


def _where_from(value: Value) -> str:
    if value.origin is Origin.PRESET:  # its source says so already
        return value.source
    return f"{value.origin.value}: {value.source}" if value.source else value.origin.value
