"""What `explain` prints."""

from wizard.diagnose.explain import Diagnosis
from wizard.ui import document
from wizard.ui.style import Look, Style, printable


def as_text(diagnosis: Diagnosis, style: Style) -> str:
    lines = []
    for cause in diagnosis.causes:
        verdict = "" if cause.configuration else " This is not a configuration error."
        lines += [
            f"{style(Look.ERROR, 'cause')} {style(Look.FAINT, f'[{cause.id}]')} {cause.meaning}{verdict}",
            f"    Log: {printable(cause.line)}",
            f"    Fix: {cause.fix}",
        ]
    if lines:
        return "\n".join(lines)
    if not diagnosis.first_error:
        return "No error was found in this log. Bazel prints errors to standard error: save it with 2>&1."
    return f"The cause is not one that the wizard knows. The first error is:\n    {printable(diagnosis.first_error)}"


def as_json(diagnosis: Diagnosis) -> str:
    causes = [cause._asdict() | {"id": str(cause.id)} for cause in diagnosis.causes]
    return document.as_json({"format": 1, "causes": causes, "first_error": diagnosis.first_error})
