"""The step that changes the output folder."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from detectors.host import names, read
from detectors.system import can_make
from wizard import secrets
from wizard.errors import ChangedMeanwhile, Refusal
from wizard.model.file_names import BY_HAND_FILE, ENV_FILE, STATE_FOLDER, rc_path_in
from wizard.model.plan import Plan
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.output import files, git, history
from wizard.output.files import STAGED, guard
from wizard.output.history import Step
from wizard.textfile import checksum, encode, read_if_there
from wizard.trials import links

_LOG = "last-run.log"

Snapshot = Mapping[str, str]


class Notes(NamedTuple):
    """What goes into the state folder beside a plan."""

    log: str
    by_hand: str


class Written(NamedTuple):
    changed: list[str]
    backup: str


def snapshot(output: str, target: Target) -> Snapshot:
    """The files that a person may edit while the wizard runs."""
    paths = [f"{output}/{ENV_FILE}", rc_path_in(output, target)]
    if target.has(Trait.IMPORT_LINE):
        paths.append(f"{output}/.bazelrc")
    return {path: read_if_there(path) for path in paths}


def check(plan: Plan) -> None:
    """Raises what `write` would, as far as that can be told without writing."""
    check_state_folder(plan.output)
    for path in [*plan.files, *(f"{os.path.dirname(link)}/{STAGED}" for link in plan.links)]:
        guard(path, plan.output)
    for link, target in plan.links.items():
        if target and os.path.lexists(link) and not os.path.islink(link):
            raise Refusal(f"{link} is in the place of a link that the build needs. Move it away.")


def check_state_folder(output: str) -> None:
    state = f"{output}/{STATE_FOLDER}"
    for name in (".gitignore", "written", "history", "by-hand", _LOG, f"backups/{STAGED}", f"links/{STAGED}"):
        guard(f"{state}/{name}", output)
    if not can_make(output):
        raise Refusal(f"{output} is not a folder that can be written to. Choose another with --output.")
    for folder in (state, f"{state}/backups", f"{state}/links"):
        if not can_make(folder):
            raise Refusal(f"{folder} cannot be written to. If root has made it: sudo chown -R $USER {state}")


def write(plan: Plan, notes: Notes, as_read: Snapshot) -> Written:
    check(plan)
    state = f"{plan.output}/{STATE_FOLDER}"
    try:
        make_state_folder(state)
        with files.locked(state):
            for path, text in as_read.items():
                if read_if_there(path) != text:
                    raise ChangedMeanwhile(f"{path} was changed while the wizard ran. Run it again.")
            new_folders = {os.path.dirname(path) for path in plan.files if not os.path.isdir(os.path.dirname(path))}
            written = _write_under_lock(plan, notes)
            excludes = git.exclude(plan.output, _settings_files(plan))
            files.give_to_owner(plan.output, [state, *plan.files, *plan.links, *new_folders, *excludes])
    except OSError as error:
        raise Refusal(f"{error.filename or plan.output} cannot be written: {error.strerror}.") from None
    return written


def leave_log(output: str, log: str) -> str:
    """For a run that fails. Returns the log's path, or nothing if the folder does not take it."""
    state = f"{output}/{STATE_FOLDER}"
    if not os.path.isdir(output):
        return ""
    try:
        check_state_folder(output)
        make_state_folder(state)
        files.replace({f"{state}/{_LOG}": encode(log)})
        files.give_to_owner(output, [state])
    except (OSError, Refusal):
        return ""
    return f"{state}/{_LOG}"


def make_state_folder(state: str) -> None:
    os.makedirs(state, exist_ok=True)
    with contextlib.suppress(FileExistsError), open(f"{state}/.gitignore", "x") as file:
        file.write("*\n")


def _write_under_lock(plan: Plan, notes: Notes) -> Written:
    output, state = plan.output, f"{plan.output}/{STATE_FOLDER}"
    _make_folders(plan)
    new = {path: encode(text) for path, text in plan.files.items()}
    old = {path: data for path in new if (data := files.current(path)) != new[path]}
    old_links = {link: there for link, target in plan.links.items() if (there := files.link_target(link)) != target}

    steps = history.steps(output)
    backup = history.back_up(output, {path: data for path, data in old.items() if data})
    if old or old_links:
        steps = [*steps, _step_back(output, backup, old, old_links)][-history.KEPT_WRITES :]
    bookkeeping = {
        f"{state}/written": encode(" ".join([history.stamp(output), *map(checksum, plan.files.values())])),
        f"{state}/{_LOG}": encode(notes.log),
        f"{output}/{BY_HAND_FILE}": encode(notes.by_hand),
        **history.as_file(output, steps),
    }
    private = _settings_files(plan) if _must_be_private(plan) else []
    files.replace({path: new[path] for path in old} | bookkeeping, private)
    files.make_private(private)
    for link in old_links:
        files.set_link(link, plan.links[link])
    _tidy(plan, steps)
    return Written([*old, *old_links], backup)


def _settings_files(plan: Plan) -> list[str]:
    return [plan.rc_path, f"{plan.output}/{ENV_FILE}"]


def _must_be_private(plan: Plan) -> bool:
    """Values pass from either file into the other, so both are private if one is."""
    return any(files.is_private(path) or secrets.has_secret(plan.files[path]) for path in _settings_files(plan))


def _step_back(output: str, backup: str, old: Mapping[str, bytes | None], old_links: Mapping[str, str]) -> Step:
    old_text = b"".join(data or b"" for data in old.values())
    return Step(
        backup=os.path.basename(backup),
        replaced=[os.path.relpath(path, output) for path, data in old.items() if data is not None],
        created=[os.path.relpath(path, output) for path, data in old.items() if data is None],
        links={os.path.relpath(link, output): target for link, target in old_links.items()},
        link_folders=[name for name in names(f"{output}/{STATE_FOLDER}/links") if encode(name) in old_text],
        by_hand=read(f"{output}/{BY_HAND_FILE}"),
    )


def _make_folders(plan: Plan) -> None:
    for folder, entries in plan.folders.items():
        if os.path.islink(folder) or not links.is_whole(folder, entries):
            files.remove(folder + STAGED)
            links.make(folder + STAGED, entries)
            files.remove(folder)
            os.rename(folder + STAGED, folder)


def _tidy(plan: Plan, steps: Sequence[Step]) -> None:
    history.remove_old_backups(plan.output, steps)
    folder = f"{plan.output}/{STATE_FOLDER}/links"
    needed_for_undo = {name for step in steps for name in step.link_folders}
    for name in names(folder):
        if f"{folder}/{name}" not in plan.folders and name not in needed_for_undo:
            files.remove(f"{folder}/{name}")
