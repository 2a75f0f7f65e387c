"""The JSON document."""

import json
from typing import Any

from wizard.model.machine import SCANS
from wizard.output.write import Written
from wizard.pipeline import Report, Session
from wizard.ui import answers, text

FORMAT = 1
_LISTED = ("python", "cuda", "nvml", "rocm", "mpi", "cudnn", "nccl", "tensorrt", "compilers", "bazel")


def render(session: Session, report: Report, written: Written | None) -> str:
    choices, machine = report.choices, session.machine
    machine.start(SCANS)
    detected: dict[str, list[Any]] = {
        scan: [
            {
                "path": answer.text,
                "version": str(found.version or ""),
                "name": answer.label,
                "how": answer.remark,
                "objection": answer.objection,
            }
            for found, answer in zip(machine.scan(scan).found, answers.candidates(choices, scan), strict=True)
        ]
        for scan in _LISTED
    }
    detected["gpus"] = [
        gpu._asdict() | {"capability": f"{gpu.capability / 10:.1f}"} for gpu in machine.scan("gpus").found
    ]
    detected["amd-gpus"] = list(machine.scan("amd-gpus").found)
    document = {
        "format": FORMAT,
        "target": {
            "project": session.target.project,
            "version": session.target.version,
            "tested": dict(session.target.tested),
        },
        "detected": detected,
        "problems": {scan: problems for scan in SCANS if (problems := machine.scan(scan).problems)},
        "options": {name: {"value": value.text, "origin": value.origin} for name, value in choices.values.items()},
        "findings": [
            {
                "id": f.id,
                "severity": f.severity,
                "message": f.message,
                "fix": f.fix,
                "flags": text.change_flags(f.change),
            }
            for f in report.findings
        ],
        "files": [
            {"path": path, "content": content, "written": bool(written and path in written.changed)}
            for path, content in report.files.items()
        ],
        "backup": written.backup if written else "",
        "build_command": report.command,
    }
    return json.dumps(document, indent=2)
