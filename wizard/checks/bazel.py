"""Bazel against the version that the release pins."""

from collections.abc import Iterator

from packaging.version import Version

from detectors.bazel import Bazel
from wizard.checks import tested
from wizard.model.choices import Choices
from wizard.model.findings import Finding, note, warning

_FIX = "Put Bazelisk on PATH, which starts the right version and needs no root: github.com/bazelbuild/bazelisk"


def check(choices: Choices) -> Iterator[Finding]:
    if choices.bazel:
        yield from fit(choices, choices.bazel)
    elif not choices["bazel"]:
        yield warning(
            "bazel-missing", f"Bazel {choices.target.bazel} is not on PATH.".replace("  ", " "), _FIX, "bazel"
        )


def fit(choices: Choices, bazel: Bazel) -> Iterator[Finding]:
    target = choices.target
    version = bazel.version or bazel.forced
    if not version or not target.bazel or version == (pinned := Version(target.bazel)):
        return
    bounds = target.bazel_range
    wanted = " to ".join(bounds) if bounds[1:] else target.bazel
    if bazel.version:
        fix, message = _FIX, f"{target.title} asks for Bazel {wanted}, and {bazel.path} is {version}."
    else:
        fix, message = "Unset USE_BAZEL_VERSION.", f"{target.title} asks for Bazel {wanted}, not {version}."
    if bazel.insists and choices.host.which(f"bazel-{pinned}") == "":
        yield warning("bazel-version", f"{message} That wrapper refuses to start another.", fix, "bazel")
        return
    has_broken_changes = version > Version(bounds[1]) if bounds[1:] else version.major > pinned.major
    risk = f"It asks for {wanted}, and later versions reject parts of its build files." if has_broken_changes else ""
    row = tested.Row("Bazel", target.bazel, 3, "bazel-version", "bazel-version", ("bazel",))
    yield from tested.compare(target, row, version, fix, risk)
    if version > pinned and not has_broken_changes and not bounds:
        yield note("bazel-version", f"{message} A later version of the same major usually works.", fix, "bazel")
