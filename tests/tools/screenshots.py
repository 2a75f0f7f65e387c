"""Remakes screenshots/ from the real program, on a simulated machine: python -m tests.tools.screenshots"""

import contextlib
import io
import os
import pickle
import re
import shutil
import sys
import tempfile
from pathlib import Path

import resvg_py
from rich.console import Console
from rich.style import Style
from rich.terminal_theme import MONOKAI
from rich.text import Text

from tests.support import screens
from tests.support.terminal import Terminal
from tests.support.world import World

FOLDER = Path(__file__).parents[2] / "screenshots"
PICTURES = {
    "overview": (120, 30),
    "candidates": (100, 28),
    "invalid-edit": (80, 24),
    "missing-nvml": (80, 24),
    "diff": (100, 28),
}
# The program as it is, with a simulated machine as its host.
PROGRAM = (
    "import pickle, sys; from wizard.cli import main; main(sys.argv[2:], pickle.load(open(sys.argv[1], 'rb')).host())"
)
BAZEL = """# BAZELISK_HOME
case "$*" in
  *--jobs*) echo '[4,210 / 17,934] Compiling'; exec /bin/sleep 30;;
  *) /bin/sleep 1;;
esac"""


def save(name, svg):
    svg = (
        re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S)
        .replace("Fira Code", "DejaVu Sans Mono")
        .replace("arial", "DejaVu Sans")
    )
    (FOLDER / f"{name}.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


def screen(name, size, scratch):
    nvml, script = screens.SCENES[name]
    project = screens.workstation(World(scratch).sound(), nvml)
    if name == "diff":
        project.run()

    async def act(pilot):
        await screens.play(pilot, script)
        save(name, pilot.app.export_screenshot())

    screens.drive(project.session(), act, size)


def in_terminal(project, words, size):
    file = project.world.file("world.pickle")
    file.write_bytes(pickle.dumps(project.world))
    command = [sys.executable, "-c", PROGRAM, str(file), *words]
    return Terminal(command, project.root, {**os.environ, "PYTHONPATH": str(FOLDER.parent)}, size)


def save_terminal(name, title, terminal):
    columns, rows = terminal.screen.columns, terminal.screen.lines
    console = Console(record=True, width=columns, file=io.StringIO(), force_terminal=True)
    for row in range(rows):
        cells = [terminal.screen.buffer[row][column] for column in range(columns)]
        styled = [(cell.data, Style(color=_colour(cell.fg), bold=cell.bold, reverse=cell.reverse)) for cell in cells]
        console.print(Text.assemble(*styled))
    save(name, console.export_svg(title=title, theme=MONOKAI))


def plain(scratch):
    project = screens.workstation(World(scratch).sound())
    with in_terminal(project, ["--plain"], (100, 18)) as terminal:
        for question in ("Accelerator", "Compiler", "Opt flags", "Goal", "Python", "Python version", "CUDA source"):
            terminal.wait_for(f"{question}:")
            terminal.send("\r")
        terminal.wait_for("Type another")
        save_terminal("plain", "configure-wizard --plain", terminal)


def build(scratch):
    project = screens.workstation(World(scratch).sound())
    project.world.program("usr/bin/bazel", BAZEL)
    project.run()
    with in_terminal(project, ["build"], (110, 10)) as terminal:
        terminal.wait_for("(the build)")
        terminal.wait_for("steps so far")
        save_terminal("build", "configure-wizard build", terminal)
        terminal.send("\x03")
        terminal.finish()


def _colour(name):
    if re.fullmatch("[0-9a-f]{6}", name):
        return f"#{name}"
    return name if name in ("red", "green", "cyan") else None


@contextlib.contextmanager
def machine():
    """The folder's name shows in the pictures."""
    scratch = Path(tempfile.gettempdir(), "simulated")
    scratch.mkdir()
    os.environ["HOME"] = f"{scratch}/home/user"
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch)


def main():
    os.environ.pop("NO_COLOR", None)
    for name, size in PICTURES.items():
        with machine() as scratch:
            screen(name, size, scratch)
    for picture in (plain, build):
        with machine() as scratch:
            picture(scratch)


if __name__ == "__main__":
    main()
