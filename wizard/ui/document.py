"""The JSON document."""

import json
from collections.abc import Mapping

from detectors.registry import (
    AMD_GPUS,
    BAZELS,
    COMPILERS,
    CUDNN_COPIES,
    DETECTORS,
    MPI_INSTALLS,
    NCCL_COPIES,
    NVIDIA_GPUS,
    NVML_HEADERS,
    PYTHONS,
    ROCM_INSTALLS,
    TENSORRT_COPIES,
    TOOLKITS,
    PathDetector,
)
from detectors.scan import Candidate
from wizard import secrets
from wizard.model.capabilities import Capability
from wizard.model.choices import Choices
from wizard.model.findings import Finding, Severity
from wizard.model.workaround import Workaround
from wizard.output.write import Written
from wizard.pipeline import Report, Session
from wizard.ui import answers, next_steps, text

_FORMAT = 1
_LISTED = (
    PYTHONS,
    TOOLKITS,
    NVML_HEADERS,
    ROCM_INSTALLS,
    MPI_INSTALLS,
    CUDNN_COPIES,
    NCCL_COPIES,
    TENSORRT_COPIES,
    COMPILERS,
    BAZELS,
)


def render(session: Session, report: Report, written: Written | None) -> str:
    choices, machine, target = report.choices, session.machine, session.target
    machine.start(*DETECTORS)
    problems = {detector.name: machine.scan(detector).problems for detector in DETECTORS}
    changed = written.changed if written else []
    document = {
        "format": _FORMAT,
        "target": {"project": target.project, "version": str(target.version or ""), "tested": target.tested.as_text()},
        "detected": _detected(choices),
        "problems": {name: found for name, found in problems.items() if found},
        "options": {
            option.name: {"value": value.text, "origin": value.origin.value} for option, value in choices.values.items()
        },
        "findings": [*map(of_finding, report.findings), *map(_workaround, report.workarounds)],
        "files": [
            {"path": path, "content": content, "written": path in changed}
            for path, content in report.plan.files.items()
        ],
        "backup": written.backup if written else "",
        "build_command": report.plan.command,
        "next_steps": [step._asdict() for step in next_steps.after_writing(session, report)],
    }
    return as_json(document)


def as_json(document: Mapping[str, object]) -> str:
    return json.dumps(_without_secrets(document), indent=2)


def _without_secrets(part: object) -> object:
    if isinstance(part, str):
        return secrets.hide(part)
    if isinstance(part, Mapping):
        return {key: _without_secrets(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return list(map(_without_secrets, part))
    return part


def _detected(choices: Choices) -> dict[str, object]:
    machine = choices.machine
    detected: dict[str, object] = {detector.name: _candidates(choices, detector) for detector in _LISTED}
    detected[NVIDIA_GPUS.name] = [
        gpu._asdict() | {"capability": Capability(gpu.capability).dotted} for gpu in machine.scan(NVIDIA_GPUS).found
    ]
    detected[AMD_GPUS.name] = machine.scan(AMD_GPUS).found
    return detected


def _candidates(choices: Choices, detector: PathDetector[Candidate]) -> list[dict[str, str]]:
    pairs = zip(choices.machine.scan(detector).found, answers.candidates(choices, detector), strict=True)
    return [
        {
            "path": found.path,
            "version": str(found.version or ""),
            "name": found.label,
            "how": str(found.how),
            "objection": answer.objection,
        }
        for found, answer in pairs
    ]


def of_finding(finding: Finding) -> dict[str, str]:
    return {
        "id": str(finding.id),
        "severity": str(finding.severity),
        "message": finding.message,
        "fix": finding.fix,
        "flags": text.as_flags(finding.change),
    }


def _workaround(workaround: Workaround) -> dict[str, str]:
    """In this format, workarounds stand among the notes."""
    return {
        "id": str(workaround.id),
        "severity": str(Severity.NOTE),
        "message": workaround.message,
        "fix": workaround.how_to_turn_off,
        "flags": "",
    }
