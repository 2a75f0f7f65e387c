"""Each option as a row."""

from collections.abc import Sequence
from typing import NamedTuple

from wizard.model.alternatives import Goal
from wizard.model.choices import Choices
from wizard.model.findings import Finding
from wizard.model.option import AnyOption, Value
from wizard.model.traits import Trait
from wizard.model.workaround import Workaround
from wizard.options.table import COMPILER, CUDNN_PATH, NCCL_PATH, NVML_HEADER, OPTIONS
from wizard.pipeline import Report


class OptionRow(NamedTuple):
    option: AnyOption
    value: Value
    shown: str
    locked: str  # why it does not apply
    findings: Sequence[Finding] = ()
    workarounds: Sequence[Workaround] = ()

    @property
    def is_notable(self) -> bool:
        """Worth a line in a short summary."""
        if self.locked:
            return False
        is_usual = not self.value.is_set or self.value.content is Goal.WHEEL
        return self.value.chosen or not (is_usual or self.option.facts.advanced)


def of(report: Report) -> dict[AnyOption, OptionRow]:
    choices = report.choices
    findings: dict[AnyOption | None, list[Finding]] = {}
    for finding in report.findings:
        findings.setdefault(_row_of(finding, choices), []).append(finding)
    workarounds = report.workarounds
    return {
        option: OptionRow(
            option,
            choices.value(option),
            _shown(choices, option),
            choices.locked.get(option, ""),
            findings.get(option, ()),
            [workaround for workaround in workarounds if workaround.option is option],
        )
        for option in OPTIONS
    }


def _row_of(finding: Finding, choices: Choices) -> AnyOption | None:
    """A finding stands at the row that its fix changes, or else at the first that it blames."""
    applying = [option for option in finding.options if choices.applies(option)]
    changed = [option for option in applying if option in finding.change]
    return next(iter(changed or applying), None)


def _shown(choices: Choices, option: AnyOption) -> str:
    text = choices.text(option)
    if option in choices.locked:
        return "–"
    if option is COMPILER and choices.compiler:
        return f"{choices.compiler}, {text if choices.compiler.is_local else 'downloaded'}"
    if option is NVML_HEADER and choices.cuda and choices.cuda.nvml and choices.cuda.nvml.is_in_toolkit:
        return "in the toolkit"
    if text.strip():
        return text
    if option is NCCL_PATH or (option is CUDNN_PATH and choices.target.has(Trait.CUDA_DOWNLOAD)):
        return "downloaded"
    return "not found" if option.detector else "none"
