"""Writes the two docs pages that come from the code: python -m tests.tools.pages"""

from pathlib import Path

from wizard.cli.usage import synopsis
from wizard.model.catalog import catalog
from wizard.model.ids import Error, Notice, WorkaroundId
from wizard.options.table import OPTIONS

DOCS = Path(__file__).parents[2] / "docs"
KINDS = {Error: "error", Notice: "warning or note", WorkaroundId: "workaround"}
_FINDINGS = """# Findings

An **error** means that the choices cannot give the build that was asked for, and nothing is written. A **warning**
means that the build is likely to fail, will not suit this machine, or needs something installed. A **note** is for
information. A **workaround** is something that the wizard does for you, such as adding a flag. It is listed as
"Fixed for you", and among the notes in JSON.

`--ignore ID` is saved. It hides a finding, which changes no choice and no line, or it turns a workaround off.
`--force` writes in spite of all errors.
`configure-wizard explain LOG` recognises the ids that are ticked under Log. `make docs` writes this page.

| Id | Kind | Meaning | Fix | Log |
|---|---|---|---|---|
"""
_OPTIONS = """# Options

Each option is a flag, a row on the screen, a preset key and a variable. The value `auto` asks for the default again.
Beside the stock variables below, every option takes `CONFIGURE_WIZARD_` and its name, as in `CONFIGURE_WIZARD_JOBS`.
Of two stock variables, a release reads the one that its own configure does. `make docs` writes this page.
"""


def row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def findings():
    entries = sorted(catalog().items(), key=lambda item: str(item[0]))
    return _FINDINGS + "".join(
        row(f"`{id}`", KINDS[type(id)], entry.meaning, entry.fix, "✓" * bool(entry.log)) for id, entry in entries
    )


def options():
    text, group = _OPTIONS, ""
    for option in OPTIONS:
        if option.facts.group != group:
            group = option.facts.group
            text += f"\n## {group}\n\n| Flag | Meaning | Default | Stock variable |\n|---|---|---|---|\n"
        text += row(
            f"`{synopsis(option)}`",
            option.facts.help,
            option.facts.default_help,
            ", ".join(f"`{name}`" for name in option.facts.stock.every_name),
        )
    return text


PAGES = {"findings.md": findings, "options.md": options}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page())
