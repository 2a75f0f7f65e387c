"""PATH and LD_LIBRARY_PATH of the tools that the build runs. They are pinned only where they must be."""

from wizard.emit.draft import Draft
from wizard.model.choices import Choices
from wizard.model.ids import WorkaroundId
from wizard.options.table import ACTION_PATH, LIBRARY_PATH


def emit(draft: Draft, choices: Choices) -> None:
    _library_path(draft, choices)
    folders = [draft.folder("python", one.links) for one in draft.apply(WorkaroundId.PYTHON_FOR_ACTIONS)]
    folders += choices[ACTION_PATH]
    if folders:
        draft.tool_env(ACTION_PATH, "PATH", ":".join(folders + choices.host.system_path))


def _library_path(draft: Draft, choices: Choices) -> None:
    draft.apply(WorkaroundId.COMPILER_RUNTIME)
    draft.apply(WorkaroundId.COMPILER_LIBRARIES)
    folders = [folder for workaround in draft.applied for folder in workaround.library_folders]
    folders += [draft.folder("driver", one.links) for one in draft.apply(WorkaroundId.DRIVER_STUB)]
    folders += choices[LIBRARY_PATH]
    if folders:
        draft.tool_env(LIBRARY_PATH, "LD_LIBRARY_PATH", ":".join(dict.fromkeys(folders)))
