"""Each option as a row."""

from typing import NamedTuple

from wizard.checks.cuda import OWN_HEADER
from wizard.inputs.layers import Value
from wizard.model.findings import Finding
from wizard.options import OPTIONS, Option
from wizard.pipeline import Report


class Row(NamedTuple):
    option: Option
    value: Value
    shown: str
    locked: str  # why it does not apply
    findings: list[Finding]

    @property
    def notable(self) -> bool:
        """Worth a line in a short summary."""
        plain = self.option.advanced or self.value.text in ("", "off", "wheel")
        return not self.locked and (self.value.chosen or not plain)


def of(report: Report) -> dict[str, Row]:
    choices = report.choices
    blamed: dict[str, list[Finding]] = {}
    for finding in report.findings:
        # A finding stands at the row that its fix changes.
        applying = [name for name in finding.options if name in choices.values]
        applying.sort(key=lambda name: finding.severity == "note" or name not in finding.change)
        blamed.setdefault(applying[0] if applying else "", []).append(finding)
    return {
        name: Row(
            option,
            choices.values.get(name, Value("", "")),
            _shown(report, name),
            choices.locked.get(name, ""),
            blamed.get(name, []),
        )
        for name, option in OPTIONS.items()
    }


def _shown(report: Report, name: str) -> str:
    choices = report.choices
    if name in choices.locked:
        return "–"
    if name == "compiler" and (compiler := choices.compiler):
        return f"{compiler}, {'downloaded' if choices[name] == 'hermetic' else choices[name]}"
    if name == "nvml-header" and choices.cuda and choices.cuda.nvml and choices.cuda.nvml.how == OWN_HEADER:
        return "in the toolkit"
    if choices[name].strip():
        return choices[name]
    if name in ("cudnn-path", "nccl-path") and (name == "nccl-path" or choices.target.has("cuda-download")):
        return "downloaded"
    return "not found" if OPTIONS[name].scan else "none"
