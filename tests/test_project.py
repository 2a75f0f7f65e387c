"""The docs agree with the code, and the packages keep to their layers."""

import ast
import re
from pathlib import Path

import pytest

from tests.tools import intended, pages
from wizard.model.catalog import catalog
from wizard.options import OPTIONS
from wizard.resolve.workarounds import CURES
from wizard.targets.data import table

ROOT = Path(__file__).parents[1]
ONLY_IN_LOGS = {"compiler-crash"}


def nodes(package):
    return [node for path in (ROOT / package).rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]


@pytest.mark.parametrize("name", pages.PAGES)
def test_generated_pages_are_current(name):
    assert (pages.DOCS / name).read_text() == pages.PAGES[name](), "run `make docs`"


def test_the_catalog_has_every_id_that_the_code_uses_and_no_other():
    used = {cure.id for cure in CURES.values()} | {fault["id"] for fault in table("faults")["faults"]}
    for node in nodes("wizard"):
        if isinstance(node, ast.Call):
            makes_one = re.search(r"\b(error|warning|note|severity|cure|Need|Trial|heeds)\b", ast.unparse(node.func))
            if ast.unparse(node.func) == "tested.Row":
                used |= {one.value for one in node.args[3:5]}
            given = [
                *node.args[:1] * bool(makes_one),
                *(word.value for word in node.keywords if word.arg == "id" and "_replace" in ast.unparse(node.func)),
            ]
            used |= {one.value for one in given if isinstance(one, ast.Constant)}
    assert used - {"error", "warning", "note"} == catalog().keys() - ONLY_IN_LOGS


def test_options_refer_to_options():
    named = {name for option in OPTIONS.values() for name in (*option.follows, *dict(option.when))}
    assert named <= OPTIONS.keys()


def test_the_docs_list_every_intended_difference():
    page = (ROOT / "docs/from-configure.md").read_text()
    names = re.findall(r'^        "([^"]+)":', Path(intended.__file__).read_text(), re.M)
    assert len(names) > 10
    assert [name for name in names if f"| {name} |" not in page] == []


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("detectors", r"wizard|presets"),
        ("presets", r"wizard|detectors"),
        ("wizard/bazelrc", r"wizard\.(?!bazelrc|errors|textfile)"),
        ("wizard/checks", r"wizard\.(ui|cli|resolve|targets\.(?!target))"),
        ("wizard/emit", r"wizard\.(ui|cli|resolve|targets\.(?!target))"),
    ],
)
def test_layers(package, forbidden):
    imported = [node.module for node in nodes(package) if isinstance(node, ast.ImportFrom)]
    imported += [alias.name for node in nodes(package) if isinstance(node, ast.Import) for alias in node.names]
    assert [name for name in imported if re.match(forbidden, name)] == []
