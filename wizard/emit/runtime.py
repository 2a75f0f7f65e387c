"""PATH and LD_LIBRARY_PATH of the tools that the build runs. They are pinned only where they must be."""

from wizard.checks import tools
from wizard.emit.sheet import Sheet
from wizard.model.choices import Choices
from wizard.model.findings import listed
from wizard.resolve import workarounds as cures


def emit(sheet: Sheet, choices: Choices) -> None:
    _libraries(sheet, choices)
    folders = tools.action_path(choices)
    names = tools.missing_interpreters(choices) if choices.python else []
    message = f"Build steps start {listed(names)}, which the system's folders lack, so they get a link to your Python."
    if names and sheet.cure("python-for-actions", message, "python"):
        folders.insert(0, sheet.folder("python", dict.fromkeys(names, choices["python"])))
    if folders:
        sheet.tool_env("action-path", "PATH", ":".join(folders + choices.host.system_path))


def _libraries(sheet: Sheet, choices: Choices) -> None:
    runtime = choices.compiler.runtime if choices.compiler else ""
    message = f"The compiler has a libstdc++ of its own, so the build gets an rpath to {runtime}."
    if runtime and sheet.cure("compiler-runtime", message, "compiler"):
        sheet.both("compiler", "linkopt", f"-Wl,-rpath,{runtime}")
        sheet.libraries.append(runtime)
    if needed := cures.library_path(sheet.cures):
        sheet.cure(
            "compiler-libraries", f"The compiler runs only with {listed(needed)} on its library path.", "compiler"
        )
        sheet.libraries += needed
    stubs = choices.cuda.toolkit.layout.stubs if choices.cuda and choices.cuda.toolkit else ""
    message = "Tools of this build load libcuda.so.1, and no GPU is seen, so they get the toolkit's stub."
    driverless = stubs and choices.target.has("links-driver") and not choices.machine.scan("gpus").found
    if driverless and sheet.cure("driver-stub", message, "cuda-path"):
        sheet.libraries.append(sheet.folder("driver", {"libcuda.so.1": f"{stubs}/libcuda.so"}))
    if folders := [*sheet.libraries, *filter(None, choices["library-path"].split(":"))]:
        sheet.tool_env("library-path", "LD_LIBRARY_PATH", ":".join(dict.fromkeys(folders)))
