"""Turns choices into a plan of rc lines, files and links. Nothing here reads or writes a file.

Each topic's module adds to one `Draft`. What an emitter needs to know about the disk is looked up beforehand,
and comes to it in `Surroundings`.
"""

from collections.abc import Sequence
from types import MappingProxyType

from wizard.bazelrc import block
from wizard.emit import bazel, compiler, cuda, env_file, features, mpi, python, rocm, runtime
from wizard.emit.draft import Draft
from wizard.emit.surroundings import Surroundings
from wizard.model.choices import Choices
from wizard.model.file_names import ENV_FILE
from wizard.model.plan import Plan
from wizard.model.workaround import Workaround


def emit(choices: Choices, workarounds: Sequence[Workaround], surroundings: Surroundings) -> Plan:
    draft = Draft(choices, workarounds, surroundings)
    for topic in (python, cuda, rocm, compiler, mpi, runtime, features, bazel):
        topic.emit(draft, choices)

    lines, recipe = draft.lines(), choices.target.recipe(choices)
    files = {
        draft.rc_path: block.render([line.text for line in lines], surroundings.own_rc_lines),
        f"{surroundings.output}/{ENV_FILE}": env_file.render(choices, workarounds, surroundings),
        **draft.files,
    }
    return Plan(
        output=surroundings.output,
        rc_path=draft.rc_path,
        lines=lines,
        files=MappingProxyType(files),
        links=MappingProxyType(draft.links),
        folders=MappingProxyType(draft.folders),
        recipe=recipe,
        bazel=bazel.call(draft, choices),
        command=bazel.command(draft, choices, recipe),
        command_configs=bazel.command_configs(draft, choices, recipe),
        repeated_configs=draft.repeated_configs(),
        is_imported=bazel.is_imported(draft, choices),
        variables=MappingProxyType(draft.variable_values()),
        expectations=tuple(draft.expectations),
        workarounds=tuple(draft.applied),
    )
