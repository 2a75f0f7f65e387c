"""The files that the wizard writes for a handful of builds, word for word.

After an intended change, run this with UPDATE_GOLDEN=1 and read the difference in git.
"""

import os
import re
from pathlib import Path

import pytest

from tests.support.runs import Project
from wizard.emit import emit
from wizard.resolve import workarounds
from wizard.resolve.surroundings import look_around

GOLDEN = Path(__file__).parent / "golden"
BUILDS = {
    "1.15-cpu-mpi": ("1.15", "--accelerator=cpu", "--mpi-home=~/openmpi", "--force"),
    "2.15-cpu-clang": ("2.15", "--accelerator=cpu", "--compiler=clang-19"),
    "2.15-cuda-nvcc": ("2.15", "--compiler=gcc"),
    "2.16-rocm": ("2.16", "--rocm-targets=gfx90a"),
    "2.19-cuda-local": ("2.19", "--cuda-source=local", "--compiler=clang-19"),
    "2.21-cuda-downloaded": ("2.21", "--cuda-capabilities=8.6,12.0"),
}


@pytest.mark.parametrize("name", BUILDS)
def test_the_files_of_a_build(gpu_world, name):
    gpu_world.clang("19.1.7")
    gpu_world.rocm()
    gpu_world.mpi()
    version, *flags = BUILDS[name]
    result = Project(gpu_world, gpu_world.home).run("--quick", f"--target=tensorflow-{version}", *flags)
    assert result.status == 0
    parts = [f"=== {Path(file['path']).name}\n{file['content']}" for file in result.document["files"]]
    text = "\n".join([*parts, f"=== command\n{result.document['build_command']}\n"])

    # Checksums depend on the folder that the test runs in.
    text = text.replace(str(gpu_world.root), "")
    text = re.sub(r"(checksum |_CHECKSUMS=).*", r"\1...", text)
    text = re.sub(r"(/links/\w+)-\w+", r"\1-...", text)
    if os.environ.get("UPDATE_GOLDEN"):
        (GOLDEN / f"{name}.txt").write_text(text)
    assert text == (GOLDEN / f"{name}.txt").read_text()


@pytest.mark.parametrize("version", ["1.12", "2.15", "2.21"])
def test_emitters_do_no_io(gpu_world, tf, version):
    project = tf(version)
    choices = project.session("--accelerator=cuda").evaluate().choices
    needed, surroundings = workarounds.needed(choices, []), look_around(choices, str(project.root))

    def forbidden(*arguments, **_):
        raise AssertionError(f"an emitter has touched {arguments}")

    with pytest.MonkeyPatch.context() as patch:
        for name in ("builtins.open", "os.stat", "os.lstat", "os.listdir", "os.scandir", "os.access", "os.readlink"):
            patch.setattr(name, forbidden)
        plan = emit(choices, needed, surroundings)
    with pytest.raises(TypeError):
        plan.files["another"] = ""
