"""The docs and the data files agree with the code."""

import re
from pathlib import Path

import pytest

from tests.tools import intended, pages
from wizard.model.catalog import catalog
from wizard.model.ids import Error, Notice, WorkaroundId, all_ids

ROOT = Path(__file__).parents[1]
ONLY_IN_LOGS = {"Notice.COMPILER_CRASH"}


@pytest.mark.parametrize("name", pages.PAGES)
def test_generated_pages_are_current(name):
    assert (pages.DOCS / name).read_text() == pages.PAGES[name](), "run `make docs`"


def test_an_id_is_of_one_kind_and_has_an_entry_in_the_catalog():
    assert len(all_ids()) == len(Error) + len(Notice) + len(WorkaroundId)
    assert catalog().keys() == set(all_ids().values())


def test_every_id_is_used():
    source = "".join(path.read_text() for path in (ROOT / "wizard").rglob("*.py"))
    used = set(re.findall(r"\b(?:Error|Notice|WorkaroundId)\.[A-Z0-9_]+", source))
    assert {f"{type(id).__name__}.{id.name}" for id in all_ids().values()} - used == ONLY_IN_LOGS


def test_the_docs_list_every_intended_difference():
    page = (ROOT / "docs/from-configure.md").read_text()
    names = re.findall(r'^        "([^"]+)":', Path(intended.__file__).read_text(), re.M)
    assert len(names) > 10
    assert [name for name in names if f"| {name} |" not in page] == []


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
