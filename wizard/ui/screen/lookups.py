"""What the search and preset dialogs list."""

from collections.abc import Mapping

from textual.content import Content

import presets
from wizard.inputs import preset_files
from wizard.options import Place
from wizard.ui.rows import Row
from wizard.ui.screen import paint


def options(rows: Mapping[str, Row], query: str) -> list[tuple[str, Content]]:
    """Matches in the name come before those in the help."""
    words = query.lower().lstrip("-").split()
    ranked = []
    for name, row in rows.items():
        option = row.option
        names = f"{name} {option.label} {' '.join(option.stock)}".lower()
        if all(word in f"{names} {option.help.lower()}" for word in words):
            exact = " ".join(words) in (name, option.label.lower())
            line = paint.plain(f"{option.label:18}", "bold") + paint.plain(f"--{name:21}", paint.FAINT)
            line += paint.plain("locked", paint.FAINT) if row.locked else paint.plain(paint.shorten(row.shown, 26))
            ranked.append(((not exact, not all(word in names for word in words)), name, line))
    return [(name, line) for _, name, line in sorted(ranked, key=lambda entry: entry[0])]


def preset_names(query: str, place: Place) -> list[tuple[str, Content]]:
    if presets.is_file_name(query):
        return [(query, paint.plain(f"The file {query}"))]
    names = sorted((name for name in presets.names() if query.lower() in name.lower()), key=lambda name: name != query)
    return [
        (name, paint.plain(f"{name:17} ", "bold") + paint.plain(preset_files.description(name, place), paint.FAINT))
        for name in names
    ]
