"""What to do after the files are written, up to a working install."""

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.host import is_under
from detectors.scan import FoundVia
from wizard.model.choices import Choices
from wizard.model.ids import Notice
from wizard.model.recipe import Recipe
from wizard.options.table import PYTHON
from wizard.pipeline import Report, Session
from wizard.ui.style import Look, Style, printable
from wizard.wording import listed

_TO_INSTALL_FIRST = (
    Notice.BAZEL_MISSING,
    Notice.NO_COMPILER,
    Notice.LLD_MISSING,
    Notice.TOOL_MISSING,
    Notice.PATCHELF,
    Notice.PYTHON_MODULES,
)


class Step(NamedTuple):
    text: str
    command: str = ""


def after_writing(session: Session, report: Report) -> list[Step]:
    target, recipe = session.target, report.plan.recipe
    steps = [Step(f"{one.message} {one.fix}") for one in report.findings if one.id in _TO_INSTALL_FIRST]
    if modules := _modules_to_load(report.choices):
        steps.append(
            Step("Load the modules that the chosen tools come from:", shlex.join(["module", "load", *modules]))
        )
    if not target.root:
        steps.append(Step(f"Get the source of {target.title}, and build in it with:", report.plan.command))
    else:
        steps.append(Step("Build. It first checks for a minute or two that this can work:", command(session, "build")))
        where = "" if target.root == session.setup.context.folder else f" in {target.root}"
        steps.append(Step(f"Or, to run Bazel yourself{where}:", report.plan.command))
    steps.append(Step(f"The result will be in the checkout: {listed(recipe.results)}"))
    if recipe.module:
        steps += installing(session, report, _install_by_pattern(report.choices, recipe))
    return steps


def after_building(session: Session, report: Report, results: Sequence[str]) -> list[Step]:
    recipe = report.plan.recipe
    if not recipe.module or not results:
        return []
    wheels = [*results[:-1], f"{results[-1]}[{recipe.extra}]" if recipe.extra else results[-1]]
    more = [session.target.root if path == "." else path for path in recipe.also_install]
    return list(installing(session, report, f"{_pip(report.choices)} {shlex.join([*wheels, *more])}"))


def installing(session: Session, report: Report, install: str) -> Iterator[Step]:
    extra = report.plan.recipe.extra
    if extra:
        yield Step(f"Install it. [{extra}] brings the libraries without which it cannot see the GPU:", install)
    else:
        yield Step("Install it:", install)
    yield Step("Check that it works:", command(session, "verify", "--installed"))


def command(session: Session, *words: str) -> str:
    """Another command of the wizard, for the same checkout and files."""
    return shlex.join(["configure-wizard", *words, *place_flags(session)])


def place_flags(session: Session) -> list[str]:
    """Those that name the checkout and the output folder, where the current folder does not imply them."""
    setup, root = session.setup, session.target.root
    place = []
    if root and not is_under(setup.context.folder, root):
        place.append(f"--workspace={root}")
    if setup.output != (root or setup.context.folder):
        place.append(f"--output={setup.output}")
    return place


def as_lines(steps: Sequence[Step], style: Style) -> Iterator[str]:
    yield "Next steps:"
    for number, step in enumerate(steps, 1):
        yield f"  {number}. {printable(step.text)}"
        if step.command:
            yield f"       {style(Look.STRONG, step.command)}"


def _pip(choices: Choices) -> str:
    return shlex.join([choices[PYTHON] or "python3", "-m", "pip", "install"])


def _install_by_pattern(choices: Choices, recipe: Recipe) -> str:
    """The shell does not expand a pattern that has an extra after it."""
    *others, last = recipe.results
    if recipe.extra:
        last = f'"$(ls -t {last} | head -1)[{recipe.extra}]"'
    return " ".join([_pip(choices), *others, last, *recipe.also_install])


def _modules_to_load(choices: Choices) -> list[str]:
    tools = (choices.python, choices.bazel, choices.compiler, choices.toolkit, choices.cudnn, choices.rocm, choices.mpi)
    names = [tool.how.module for tool in tools if tool and tool.how.via is FoundVia.MODULE]
    loaded = choices.host.env.get("LOADEDMODULES", "").split(":")
    return [name for name in dict.fromkeys(names) if name not in loaded]
