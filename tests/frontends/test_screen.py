"""The screen, driven by keys and clicks."""

import shlex
import threading

import pytest
from textual import events

from detectors.registry import MPI_INSTALLS, TOOLKITS
from tests.support import screens
from tests.support.screens import drive, play, settle, shown
from wizard.options.table import CUDA_VERSION, JOBS, PYTHON_VERSION
from wizard.ui import text
from wizard.ui.screen.app import Wizard
from wizard.ui.screen.paint import shorten


@pytest.fixture
def project(world):
    return screens.workstation(world)


def chosen(app):
    return {option.name: value.text for option, value in app.main.report.choices.values.items() if value.chosen}


@pytest.mark.parametrize("size", [(80, 24), (132, 40)], ids=["80x24", "132x40"])
@pytest.mark.parametrize("scene", screens.SCENES)
def test_snapshot(snap_compare, world, monkeypatch, scene, size):
    monkeypatch.setenv("HOME", str(world.root))  # so that no temporary folder shows
    nvml, script = screens.SCENES[scene]
    project = screens.workstation(world, nvml)
    if scene == "diff":
        project.run()
    assert snap_compare(Wizard(project.session()), terminal_size=size, run_before=lambda pilot: play(pilot, script))


def test_the_screen_writes_the_bytes_of_flags_and_prints_that_command(project):
    app = drive(project.session(), "/ 'jobs enter enter '3 enter / 'capab enter enter down down space enter w enter")
    session, report = app.return_value
    session.write(report)
    written = project.files()
    project.run("--jobs=3", "--cuda-capabilities=8.9,9.0")
    assert project.files() == written
    project.rc.unlink()
    project.call(*shlex.split(text.headless_command(session, report))[1:])
    assert project.rc.read_bytes() == written[0]


def test_keys_typed_ahead_of_a_slow_probe_are_not_lost(project, monkeypatch):
    released = threading.Event()
    find = TOOLKITS.find
    monkeypatch.setattr(TOOLKITS, "find", lambda host: released.wait() and find(host))

    async def act(pilot):
        for key in screens.keys("/ 'jobs enter enter '3 enter w enter"):
            key = {"/": "slash"}.get(key, key)
            pilot.app.post_message(events.Key(key, "/" if key == "slash" else key if len(key) == 1 else None))
        while "Waiting for detection" not in shown(pilot.app):
            await pilot.pause(0.01)
        released.set()
        await settle(pilot)

    assert drive(project.session(), act).return_value[1].choices.text(JOBS) == "3"


def test_a_crashed_detector_fails_its_own_panel_only(project, monkeypatch):
    monkeypatch.setattr(MPI_INSTALLS, "find", lambda host: 1 / 0)
    assert "5 ✗ MPI" in drive(project.session(), "").text
    assert "ZeroDivisionError" in drive(project.session(), "5").text


def test_an_invalid_value_is_not_accepted(project):
    app = drive(project.session(), "/ 'jobs enter enter 'many enter")
    assert "many is not a whole number" in app.text
    assert not app.main.edits


def test_another_toolkit_its_error_and_the_fix(project):
    broken = drive(project.session(), "2 up enter w enter")
    assert "Errors block writing" in broken.text
    assert broken.return_value is None
    fixed = drive(project.session(), "2 up enter n f")
    assert fixed.main.report.choices.text(CUDA_VERSION) == "12.2"
    assert "✓ ready" in fixed.text


def test_ignore_reset_and_undo(world):
    project = screens.workstation(world, nvml=False)
    assert chosen(drive(project.session(), "i")) == {"ignore": "nvml-header"}
    assert chosen(drive(project.session(), "i u")) == {}
    assert chosen(drive(project.session("--jobs=2"), "/ 'jobs enter d")) == {}


def test_detecting_again_finds_what_was_installed_meanwhile(world):
    project = screens.workstation(world, nvml=False)

    async def act(pilot):
        await settle(pilot)
        assert "1 error" in shown(pilot.app)
        world.file("home/user/cuda/12.2/include/nvml.h", "#define NVML_API_VERSION 12\n")
        await play(pilot, "r")

    assert "✓ ready" in drive(project.session(), act).text


def test_a_preset_is_saved_and_loaded_in_another_checkout(project, tf):
    drive(project.session("--jobs=3"), "s 'lab enter")
    assert chosen(drive(tf("2.21", "other").session(), "p 'lab enter")) == {"jobs": "3"}


def test_quitting_asks_only_after_an_edit(project):
    assert drive(project.session(), "q").text == ""
    assert "have not been written" in drive(project.session(), "enter up enter q").text
    assert drive(project.session(), "enter up enter q y").return_value is None


def test_paths_complete_and_brackets_stay_text(project, world):
    (world.home / "[bold] [/x").mkdir(parents=True)
    app = drive(project.session(), "/ 'cache enter enter '~/[b tab tab enter")
    assert chosen(app)["cache"] == f"{world.home}/[bold] [/x"
    assert "~/[bold] [/x" in app.text


def test_a_half_typed_program_is_not_run(project, world):
    world.program("home/user/reboot", f"echo > {world.root}/ran")
    drive(project.session(), "/ 'python enter enter '~/reboot")
    assert not world.path("ran").exists()


def test_a_locked_option_says_why(project):
    assert "it needs accelerator to be rocm" in drive(project.session(), "/ 'gfx enter", (200, 40)).text.lower()


def test_the_mouse(project):
    async def act(pilot):
        await settle(pilot)
        await pilot.click(offset=(5, 2))
        await settle(pilot)
        row = next(number for number, line in enumerate(shown(pilot.app).splitlines()) if "3.9.18" in line)
        await pilot.click(offset=(10, row))
        await settle(pilot)
        await pilot.click(offset=(shown(pilot.app).splitlines()[-1].index("write"), 23))
        await settle(pilot)

    app = drive(project.session(), act)
    assert app.main.report.choices.text(PYTHON_VERSION) == "3.9"
    assert "write and exit" in app.text


def test_it_reopens_with_the_saved_choices_and_shows_what_changed(project, world):
    project.run("--jobs=3")
    world.nvml["gpus"] = [["A100", 80, 1]]
    app = drive(project.session(), "n n", (200, 40))
    assert chosen(app) == {"jobs": "3"}
    assert "GPU targets was 8.9, and is now 8.0" in app.text


@pytest.mark.parametrize(
    ("path", "width", "short"),
    [
        ("/opt/conda/envs/tf-gpu/bin/python3", 22, "…/tf-gpu/…/python3"),
        ("/usr/local/cuda-12.2/targets/x86_64-linux/include/nvml.h", 22, "…/cuda-12.2/…/nvml.h"),
        ("/apps/software/CUDA/12.2.0", 14, "…/CUDA/12.2.0"),
    ],
)
def test_long_paths_keep_the_telling_part(path, width, short):
    assert shorten(path, width) == short


def burst(script, *more):
    """All at once, as from a fast typist on a slow link."""

    async def act(pilot):
        await settle(pilot)
        for key in screens.keys(script):
            pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
        for event in more:
            pilot.app.post_message(event)
        await settle(pilot)

    return act


@pytest.mark.parametrize("script", ["r w escape", "1 pagedown pageup escape", "down enter pagedown escape"])
def test_bursts_of_keys(world, script):
    assert "1 error" in drive(screens.workstation(world, nvml=False).session(), burst(script)).text


def test_a_paste_keeps_its_place_and_its_lines(project):
    act = burst("slash 'bazel-flag enter enter", events.Paste("--copt=-g\n--keep_going\n"), events.Key("enter", None))
    assert chosen(drive(project.session(), act)) == {"bazel-flag": "--copt=-g --keep_going"}


def test_ticking_leaves_the_other_entries_as_they_are(project):
    app = drive(project.session("--cuda-capabilities=compute_70,sm_86"), "/ 'capab enter enter down space space enter")
    assert chosen(app)["cuda-capabilities"] == "compute_70,sm_86"


def test_an_edit_that_cannot_be_evaluated_is_undone(project):
    (project.root / ".bazelrc.user").write_text("build:loop --config=loop")
    app = drive(project.session(), "/ 'bazel-flag enter enter '--config=loop enter / 'jobs enter enter '3 enter")
    assert chosen(app) == {"jobs": "3"}


def test_a_crashing_compiler_is_said_to_be_passed_over(project, world):
    world.program("usr/bin/gcc", "kill -SEGV $$")
    assert "crashed" in drive(project.session(), "down", (200, 50)).text


def test_a_double_click_on_a_list_entry_chooses_it_once(world, tf):
    async def act(pilot):
        await play(pilot, "1")
        dialog = pilot.app.screen
        for _ in range(2):
            dialog.listing.action_select()
        await settle(pilot)

    assert "Accelerator" in drive(tf("2.15").session(), act).text
