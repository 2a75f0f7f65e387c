"""Python."""

import shlex

from wizard.bazelrc.syntax import quote
from wizard.emit.draft import Draft
from wizard.model.choices import Choices
from wizard.model.traits import Trait
from wizard.options.table import PYTHON, PYTHON_LIB, PYTHON_PATH, PYTHON_VERSION


def emit(draft: Draft, choices: Choices) -> None:
    target, python, version = choices.target, choices[PYTHON], choices[PYTHON_VERSION]
    if target.has(Trait.PYTHON_PATH) and python:
        draft.write(PYTHON)
        draft.write(PYTHON_LIB)
        draft.first_line(PYTHON, f"build --python_path={quote(python)}")
    draft.write(PYTHON_PATH)
    if target.has(Trait.PYTHON_DOWNLOAD) and version:
        draft.repo_env(PYTHON_VERSION, "TF_PYTHON_VERSION", str(version))
        draft.repo_env(PYTHON_VERSION, "HERMETIC_PYTHON_VERSION", str(version))
        if version.free_threaded:
            draft.flag(PYTHON_VERSION, "@rules_python//python/config_settings:py_freethreaded", "yes")
    if target.has(Trait.PYTHON_SCRIPT) and draft.in_checkout:
        draft.files[f"{target.root}/tools/python_bin_path.sh"] = f"export PYTHON_BIN_PATH={shlex.quote(python or '')}\n"
