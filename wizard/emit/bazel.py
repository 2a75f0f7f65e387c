"""Bazel's own settings, and the command that builds."""

import os
import shlex

from packaging.version import Version

from wizard.bazelrc.evaluate import imported
from wizard.bazelrc.syntax import flag, flags, word
from wizard.emit.draft import Draft
from wizard.model.choices import Choices
from wizard.model.file_names import ENV_FILE
from wizard.model.ids import WorkaroundId
from wizard.model.plan import BazelCall
from wizard.model.recipe import Recipe
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.options.table import BAZEL_FLAGS, CACHE, DOWNLOADS, JOBS, OUTPUT_ROOT, PYTHON
from wizard.textfile import checksum

_BAZEL_THAT_IGNORES_TOOLS_RC = Version("0.19")


def emit(draft: Draft, choices: Choices) -> None:
    draft.write(JOBS)
    if cache := choices[CACHE]:
        draft.flag(CACHE, _cache_flag(cache, choices.target), cache)
    draft.write(OUTPUT_ROOT)
    draft.write(DOWNLOADS)
    _output_root_for_conda(draft, choices)
    draft.apply(WorkaroundId.BAZELISK_VERSION)
    _users_flags(draft, choices)
    if choices.target.has(Trait.IMPORT_LINE) and draft.in_checkout:
        _import_line(draft, choices)


def is_imported(draft: Draft, choices: Choices) -> bool:
    target = choices.target
    if not draft.in_checkout:
        return False
    if target.has(Trait.IMPORT_LINE):
        return True
    return any(imported(line, target.workspace) == draft.rc_path for line in target.rc.lines)


def call(draft: Draft, choices: Choices) -> BazelCall:
    words = [draft.surroundings.bazel]
    if not is_imported(draft, choices):
        words.append(f"--bazelrc={draft.rc_path}")
    needs_version = any(workaround.id is WorkaroundId.BAZELISK_VERSION for workaround in draft.applied)
    return BazelCall(tuple(words), {"USE_BAZEL_VERSION": str(choices.target.bazel)} if needs_version else {})


def command(draft: Draft, choices: Choices, recipe: Recipe) -> str:
    """For a shell."""
    if recipe.script:
        folder = "." if draft.in_checkout else draft.surroundings.output
        script = shlex.join([choices[PYTHON] or "python3", *recipe.script])
        return f". {shlex.quote(f'{folder}/{ENV_FILE}')} && {script}"
    bazel = call(draft, choices)
    variables = [f"{name}={value}" for name, value in bazel.variables.items()]
    build = shlex.join([*variables, *bazel.words, "build", *recipe.words])
    return f"{build} && {shlex.join(recipe.packaging)}" if recipe.packaging else build


def command_configs(draft: Draft, choices: Choices, recipe: Recipe) -> tuple[str, ...]:
    in_command = [value for name, value in flags(recipe.flags) if name == "config" and value]
    by_build_script = [name for name in choices.target.command_configs if name in draft.selected_configs()]
    return (*in_command, *by_build_script)


def _cache_flag(cache: str, target: Target) -> str:
    if "://" not in cache:
        return "disk_cache"
    if cache.startswith("http") and not target.bazel_from(1):
        return "remote_http_cache"
    return "remote_cache"


def _output_root_for_conda(draft: Draft, choices: Choices) -> None:
    """conda's wrapper passes its own root, and has to: its Bazel runs only from there.

    So the two large folders that would be in that root are named one by one.
    """
    root = choices[OUTPUT_ROOT]
    if root and choices.bazel and choices.bazel.output_root:
        base = f"{root}/{checksum(choices.target.workspace or draft.surroundings.output)}"
        draft.line(OUTPUT_ROOT, f"startup {flag('output_base', base)}")
        if not choices[DOWNLOADS]:
            draft.flag(OUTPUT_ROOT, "repository_cache", f"{root}/cache/repos/v1")


def _users_flags(draft: Draft, choices: Choices) -> None:
    if not choices[BAZEL_FLAGS]:
        return
    # A config that is selected twice expands twice, and would undo the lines in between.
    in_effect = draft.effect_of_checkout().configs
    for name, value in flags(choices[BAZEL_FLAGS]):
        if name != "config" or value not in in_effect:
            draft.flag(BAZEL_FLAGS, name, value)


def _import_line(draft: Draft, choices: Choices) -> None:
    """The release does not track its .bazelrc, so that has to be made to import ours."""
    root = choices.target.root
    lines = draft.surroundings.checkout_rc.splitlines()

    def place_of(file: str) -> int | None:
        return next((index for index, line in enumerate(lines) if line.startswith("import") and file in line), None)

    # An import that is there keeps its place, since the user's lines after it may override it.
    ours = place_of(os.path.basename(draft.rc_path))
    if ours is None:
        ours = len(lines)
    lines[ours : ours + 1] = [f"import {word(draft.rc_path)}"]

    version = (choices.bazel and choices.bazel.version) or choices.target.bazel
    release = place_of("/tools/bazel.rc")
    if release is not None:
        del lines[release]
    has_tools_rc = any(line.file.endswith("/tools/bazel.rc") for line in choices.target.rc.lines)  # gone in 1.12.3
    if has_tools_rc and version and version >= _BAZEL_THAT_IGNORES_TOOLS_RC:
        lines.insert(release or 0, f"import {word(f'{root}/tools/bazel.rc')}")
    draft.files[f"{root}/.bazelrc"] = "\n".join([*lines, ""])
