"""Bazel's own settings, and the command that builds."""

import os
import shlex

from packaging.version import Version

from wizard.bazelrc.evaluate import imported
from wizard.bazelrc.syntax import flag, flags, word
from wizard.conditions import select
from wizard.emit.sheet import Sheet
from wizard.model.choices import Choices
from wizard.model.findings import warning
from wizard.textfile import checksum, read_text

ENV_FILE = ".tf_configure.env"


def emit(sheet: Sheet, choices: Choices) -> None:
    sheet.flag("jobs", "jobs", choices["jobs"])
    sheet.expect("jobs", "flag", "jobs", choices["jobs"])
    if cache := choices["cache"]:
        remote = (
            "remote_http_cache" if cache.startswith("http") and not choices.target.bazel_from(1) else "remote_cache"
        )
        sheet.flag("cache", remote if "://" in cache else "disk_cache", cache)
    if root := choices["output-root"]:
        _output_root(sheet, choices, root)
    if version := _version_for_bazelisk(choices):
        message = (
            f"{choices.target.title} does not tell Bazelisk which Bazel to start, "
            f"so the build command sets USE_BAZEL_VERSION={version}."
        )
        sheet.cure("bazelisk-version", message, "bazel")
    in_effect = choices.target.rc.evaluate(sheet.selected()).configs if choices["bazel-flag"] else []
    for name, value in flags(shlex.split(choices["bazel-flag"])):
        if name != "config" or value not in in_effect:
            sheet.flag("bazel-flag", name, value)
    if choices.target.has("import-line") and sheet.inside:
        _import_line(sheet, choices)
    if not is_imported(sheet) and "{bazel}" not in _template(choices):
        message = f"{choices.target.title} calls Bazel itself, and will not read {sheet.rc_path}."
        sheet.notes.append(warning("output-elsewhere", message, "Leave --output out, or import that file by hand."))


def _output_root(sheet: Sheet, choices: Choices, root: str) -> None:
    sheet.line("output-root", f"startup {flag('output_user_root', root)}")
    if choices.bazel and choices.bazel.output_root:
        # conda's wrapper passes its own root, and has to: its Bazel runs only from there.
        # So the two large folders that would be in that root are named one by one.
        base = f"{root}/{checksum(choices.target.workspace or sheet.output)}"
        sheet.line("output-root", f"startup {flag('output_base', base)}")
        sheet.flag("output-root", "repository_cache", f"{root}/cache/repos/v1")


def _version_for_bazelisk(choices: Choices) -> str:
    """With no .bazelversion, Bazelisk starts the newest Bazel. It is also what we advise where Bazel is missing."""
    is_launcher = not choices.bazel or not choices.bazel.version
    if is_launcher and choices.target.has("unpinned-bazel") and choices.heeds("bazelisk-version"):
        return choices.target.bazel
    return ""


def is_imported(sheet: Sheet) -> bool:
    target = sheet.choices.target
    own = target.has("import-line") or any(
        imported(line, target.workspace) == sheet.rc_path for line in target.rc.lines
    )
    return sheet.inside and own


def command(sheet: Sheet) -> str:
    choices = sheet.choices
    path = choices["bazel"] or "bazel"
    bazel = [os.path.basename(path) if choices.host.which(os.path.basename(path)) == path else path]
    bazel += [] if is_imported(sheet) else [f"--bazelrc={sheet.rc_path}"]
    if version := _version_for_bazelisk(choices):
        bazel.insert(0, f"USE_BAZEL_VERSION={version}")
    return _template(choices).format(
        bazel=shlex.join(bazel),
        python=shlex.quote(choices["python"] or "python3"),
        cuda=choices["cuda-version"].split(".")[0],
        env=". " + shlex.quote(f"{'.' if sheet.inside else sheet.output}/{ENV_FILE}"),
    )


def _template(choices: Choices) -> str:
    return select(choices.target.commands, choices.facts())[0]


def _import_line(sheet: Sheet, choices: Choices) -> None:
    """The release does not track its .bazelrc, so that has to be made to import ours."""
    root = choices.target.root
    text = read_text(f"{root}/.bazelrc") if os.path.exists(f"{root}/.bazelrc") else ""
    ours = (os.path.basename(sheet.rc_path), "/tools/bazel.rc")
    lines = [
        line for line in text.splitlines() if not (line.startswith("import") and any(name in line for name in ours))
    ]
    version = (choices.bazel and choices.bazel.version) or Version(choices.target.bazel or "0")
    if version >= Version("0.19"):  # these no longer read the release's own rc by themselves
        lines.insert(0, f"import {word(f'{root}/tools/bazel.rc')}")
    sheet.files[f"{root}/.bazelrc"] = "\n".join([*lines, f"import {word(sheet.rc_path)}", ""])
