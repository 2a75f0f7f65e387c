"""Bazel against the version that the release pins."""

from collections.abc import Iterator

from detectors.bazel import Bazel
from wizard.checks import tested
from wizard.model.choices import Choices
from wizard.model.findings import Finding, note, warning
from wizard.model.ids import Notice
from wizard.options.table import BAZEL
from wizard.wording import with_version

GET_BAZELISK = "Put Bazelisk on PATH, which starts the right version and needs no root: github.com/bazelbuild/bazelisk"


def check(choices: Choices) -> Iterator[Finding]:
    if choices.bazel:
        yield from fit(choices, choices.bazel)
    elif not choices[BAZEL]:
        message = f"{with_version('Bazel', choices.target.bazel)} is not on PATH."
        yield warning(Notice.BAZEL_MISSING, message, GET_BAZELISK, BAZEL)


def fit(choices: Choices, bazel: Bazel) -> Iterator[Finding]:
    target = choices.target
    version, pinned = bazel.version or bazel.forced, target.bazel
    if not version or not pinned or version == pinned:
        return
    wanted = f"{target.oldest_bazel} to {target.newest_bazel}" if target.newest_bazel else str(pinned)
    message = f"{target.title} asks for Bazel {wanted}, and {bazel.path} is {version}."
    fix = GET_BAZELISK
    if bazel.forced:
        message = f"{target.title} asks for Bazel {wanted}, not {version}."
        fix = "Unset USE_BAZEL_VERSION."
    if bazel.requires_pin and not choices.host.which(f"bazel-{pinned}"):
        yield warning(Notice.BAZEL_VERSION, f"{message} That wrapper refuses to start another.", fix, BAZEL)
        return

    is_too_new = version > target.newest_bazel if target.newest_bazel else version.major > pinned.major
    risk = f"It asks for {wanted}, and later versions reject parts of its build files." if is_too_new else ""
    row = tested.Row("Bazel", tested.just(pinned), 3, (BAZEL,), Notice.BAZEL_VERSION, Notice.BAZEL_VERSION)
    yield from tested.compare(target, row, version, fix, risk)
    if version > pinned and not is_too_new and not target.oldest_bazel:
        yield note(Notice.BAZEL_VERSION, f"{message} A later version of the same major usually works.", fix, BAZEL)
