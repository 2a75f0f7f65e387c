"""The disks on which Bazel will really build, and on which the wheel is packed."""

from collections.abc import Iterator

from detectors.host import is_under
from detectors.system import disk
from wizard.bazelrc.evaluate import Effect
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, warning
from wizard.model.ids import Error, Notice
from wizard.model.traits import Trait
from wizard.options.table import OUTPUT_ROOT

_GIB = 1 << 30
_BUILD_SPACE = 16 * _GIB
_PACKAGING_SPACE = 5 * _GIB


def check(choices: Choices, startup: Effect) -> Iterator[Finding]:
    """`startup` holds the startup flags of all rc files."""
    folder = _build_folder(choices, startup)
    wanted = choices[OUTPUT_ROOT]
    if wanted and not is_under(folder, wanted):
        winner = startup.last("output_base") or startup.last("output_user_root")
        if winner:
            message = f"{winner.line.place} overrides the choice of Output root: Bazel builds in {folder}."
            yield error(Error.CHOICE_OVERRIDDEN, message, f"Remove `{winner.line.text.strip()}` there.")

    fix = "Choose a folder on a large local disk with --output-root."
    if folder and (found := choices.machine.ask(disk, folder)):
        if found.free < _BUILD_SPACE:
            message = f"{folder} has {found.free / _GIB:.0f} GiB free, and a build takes 16 GiB or more."
            yield warning(Notice.DISK_SPACE, message, fix, OUTPUT_ROOT)
        if found.network:
            message = f"{folder} is on {found.network}, where Bazel is slow and fails on busy files."
            yield warning(Notice.NETWORK_DISK, message, fix, OUTPUT_ROOT)
    if choices.target.has(Trait.PYTHON_SCRIPT):
        yield from _packaging(choices)


def _build_folder(choices: Choices, startup: Effect) -> str:
    """In Bazel's order of precedence."""
    host = choices.host
    if base := startup.last("output_base"):
        return base.value
    if choices.bazel and choices.bazel.output_root:
        return choices.bazel.output_root
    if root := startup.last("output_user_root"):
        return root.value
    if test_folder := host.env.get("TEST_TMPDIR"):
        return test_folder
    if host.is_macos:
        return f"{host.root}/private/var/tmp"
    if choices.target.bazel_from(7) and (cache := host.env.get("XDG_CACHE_HOME")):
        return f"{cache}/bazel"
    return f"{host.home}/.cache/bazel" if host.home else ""


def _packaging(choices: Choices) -> Iterator[Finding]:
    scratch = choices.host.env.get("TMPDIR") or f"{choices.host.root}/tmp"
    found = choices.machine.ask(disk, scratch)
    if found and found.free < _PACKAGING_SPACE:
        message = f"{scratch} has {found.free / _GIB:.0f} GiB free, and packaging the wheel takes 5 GiB there."
        yield warning(Notice.DISK_SPACE, message, "Export TMPDIR as a folder on a larger disk.")
