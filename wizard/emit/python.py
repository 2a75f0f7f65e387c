"""Python."""

import shlex

from wizard.bazelrc.syntax import quote
from wizard.emit.sheet import Sheet
from wizard.model.choices import Choices


def emit(sheet: Sheet, choices: Choices) -> None:
    target, python, version = choices.target, choices["python"], choices["python-version"]
    if target.has("python-path") and python:
        sheet.action_env("python", "PYTHON_BIN_PATH", python)
        if choices["python-lib"]:
            sheet.action_env("python-lib", "PYTHON_LIB_PATH", choices["python-lib"])
        sheet.line("python", f"build --python_path={quote(python)}", first=True)
    if choices["python-path"]:
        sheet.tool_env("python-path", "PYTHONPATH", choices["python-path"])
    if target.has("python-download") and version:
        for name in ("TF_PYTHON_VERSION", "HERMETIC_PYTHON_VERSION"):
            sheet.repo_env("python-version", name, version)
        if version.endswith("-ft"):
            sheet.flag("python-version", "@rules_python//python/config_settings:py_freethreaded", "yes")
    if target.has("python-script") and sheet.inside:
        sheet.files[f"{target.root}/tools/python_bin_path.sh"] = f"export PYTHON_BIN_PATH={shlex.quote(python)}\n"
