"""What the search and preset dialogs list."""

from collections.abc import Iterable

from textual.content import Content

import presets
from wizard.inputs import preset_files
from wizard.model.option import PathContext
from wizard.ui.rows import OptionRow
from wizard.ui.screen import paint


def options(rows: Iterable[OptionRow], query: str) -> list[tuple[str, Content]]:
    """An exact name comes first, then matches in a name, then those in the help."""
    words = query.lower().lstrip("-").split()
    ranked = []
    for row in rows:
        option = row.option
        names = f"{option.name} {option.label} {' '.join(option.facts.stock.every_name)}".lower()
        if " ".join(words) in (option.name, option.label.lower()):
            ranked.append((0, row))
        elif all(word in names for word in words):
            ranked.append((1, row))
        elif all(word in f"{names} {option.facts.help.lower()}" for word in words):
            ranked.append((2, row))
    return [(row.option.name, _line(row)) for _, row in sorted(ranked, key=lambda entry: entry[0])]


def _line(row: OptionRow) -> Content:
    value = paint.plain("locked", paint.FAINT) if row.locked else paint.plain(paint.shorten(row.shown, 26))
    return paint.plain(f"{row.option.label:18}", "bold") + paint.plain(f"--{row.option.name:21}", paint.FAINT) + value


def preset_names(query: str, context: PathContext) -> list[tuple[str, Content]]:
    if presets.is_file_name(query):
        return [(query, paint.plain(f"The file {query}"))]
    names = sorted((name for name in presets.names() if query.lower() in name.lower()), key=lambda name: name != query)
    return [
        (name, paint.plain(f"{name:17} ", "bold") + paint.plain(preset_files.description(name, context), paint.FAINT))
        for name in names
    ]
