"""What the outcomes of the trials mean for the user."""

import re
from collections.abc import Iterator, Sequence

from detectors.host import Host, capture
from wizard.checks.advice import install
from wizard.model.alternatives import CudaSource
from wizard.model.choices import DOWNLOADED_CLANG, Choices
from wizard.model.findings import Finding, error, remark
from wizard.model.ids import Error, Notice
from wizard.options.table import CUDA_SOURCE
from wizard.trials.trial import Outcome
from wizard.wording import listed

_LONGEST_QUOTE = 300
_ONLY_A_SUMMARY = re.compile(r"ld returned \d+ exit status|linker command failed")


def failures(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """A compiler that cannot do the simplest thing fails the rest for the same reason."""
    failed = [outcome for outcome in outcomes if not outcome.passed]
    basic = [outcome for outcome in failed if outcome.trial.basic]
    return basic[:1] or failed


def findings(choices: Choices, outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    for outcome in failures(outcomes):
        yield error(outcome.trial.id, describe(outcome), _fix(choices, outcome), *outcome.trial.blamed)
    downloaded = []
    if choices.compiler is DOWNLOADED_CLANG:
        downloaded.append("the compiler")
    if choices[CUDA_SOURCE] is CudaSource.DOWNLOADED:
        downloaded.append("CUDA")
    if downloaded:
        yield remark(
            Notice.TRIALS_NOT_RUN, f"No trial was run with {listed(downloaded, 'or')}, which Bazel has yet to download."
        )


def describe(outcome: Outcome) -> str:
    """Quotes the tool's own first error."""
    summary = f"A trial compile of {outcome.trial.what} {outcome.problem}"
    lines = [line.strip() for line in outcome.output.splitlines() if line.strip()]
    if not lines:
        return f"{summary}."
    errors = [line for line in lines if re.search(r"error|fatal|not found", line) and not _ONLY_A_SUMMARY.search(line)]
    return f"{summary}: {(errors or lines)[0][:_LONGEST_QUOTE]}"


def _fix(choices: Choices, outcome: Outcome) -> str:
    compiler, id = choices.compiler, outcome.trial.id
    if (
        id is Error.CXX_TOOLCHAIN
        and compiler
        and re.search(r"file not found|cc1plus|cannot find -lstdc", outcome.output)
    ):
        if compiler.is_gcc:
            return install(choices, f"g++-{compiler.version.major}", "gcc-c++", f"gxx={compiler.version.major}")
        if major := choices.machine.ask(_selected_gcc, compiler.path):
            return install(choices, f"libstdc++-{major}-dev", "libstdc++-devel", f"gxx={major}")
    if id is Error.CXX_TOOLCHAIN and "reloc" in outcome.output:
        return "The linker is older than the compiler. Name the folder of the matching one with --binutils."
    if id is Error.OPT_FLAGS:
        return "Leave that flag out, or use a newer compiler."
    if id is Error.MPI_LINK:
        return "Choose another MPI, or repair this one."
    return "Choose tools that go together. `configure-wizard doctor` shows the whole output."


def _selected_gcc(host: Host, clang: str) -> str:
    """clang uses the newest GCC folder that it sees, whether or not that has C++ headers."""
    return capture(r"^Selected GCC installation: .*/(\d+)[\d.]*$", host.run(clang, "-v").output)
