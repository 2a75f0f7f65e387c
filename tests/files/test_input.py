"""Files and values as people really write them, and those that must be refused."""

import contextlib
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from wizard.errors import Refusal
from wizard.inputs import preset_files
from wizard.inputs import shell_file as shellvars
from wizard.inputs.layers import Layer
from wizard.model.option import Origin, PathContext
from wizard.options.table import CACHE, OPTIONS
from wizard.ui.saving import save_preset

SAMPLES = Path(__file__).parent / "samples"
ALPHABET = "ab1.,;:= \t#\"'\\$`(){}[]-~/é%*!"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffexport TF_NEED_CUDA='1'\r\nexport CC_OPT_FLAGS='-O2 -g'\r\nexport CONFIGURE_WIZARD_CACHE=~/cache",
        '\n\n  TF_NEED_CUDA=True  # why\nCC_OPT_FLAGS="-O2 -g"\nCONFIGURE_WIZARD_CACHE=../../../cache;\n',
        "TF_NEED_CUDA = yes\nCC_OPT_FLAGS=-O2 -g\nTF_CUDA_COMPUTE_CAPABILITIES=\nCONFIGURE_WIZARD_CACHE='~/cache'\n",
    ],
)
def test_env_files(world, tf, text):
    project = tf("2.21")
    result = project.apply(world.file(project.root / "sub/my.env", text))
    assert [result[name] for name in ("accelerator", "opt-flags", "cache")] == ["cuda", "-O2 -g", f"{world.home}/cache"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("PYTHON_BIN_PATH=$(which python)", "needs a shell"),
        ('PYTHON_BIN_PATH="$HOME/python"', "needs a shell"),
        ("PYTHON_BIN_PATH=`which python`", "needs a shell"),
        ("CC_OPT_FLAGS='-O2", "quote is not closed"),
        ("module load cuda", "not NAME=value"),
        ("export TF_NEED_CUDA=1 TF_NEED_MPI=1", "two assignments"),
        ("CONFIGURE_WIZARD_FORMAT=2", "newer"),
        ("build --define\xa0a=b", "no-break space"),
    ],
)
def test_what_needs_a_shell_or_is_ambiguous_names_its_line(world, tf, line, cause):
    result = tf("2.15").apply(world.file("my.env", f"# first\n{line}\n"))
    assert result.status == 2
    assert "my.env:2" in result.err
    assert cause in result.err


def test_a_crlf_checkout_gives_the_same_files(world, tf):
    project = tf("2.21")
    project.run("--accelerator=cuda")
    before = project.files()
    for path in filter(Path.is_file, project.root.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    project.apply()
    assert project.files() == before


def test_a_preset_as_people_type_it(world, tf):
    preset = world.file(
        "dir/mine.toml", '\ufeffPython_Version = 3.10\r\naccelerator = "CUDA"\r\ncuda-version = 12\r\ncache = "c"'
    )
    result = tf("2.21").run("--preset", preset)
    assert [result[name] for name in ("python-version", "cuda-version", "cache")] == [
        "3.10",
        "12.5.1",
        str(world.path("dir/c")),
    ]


@pytest.mark.parametrize(
    ("words", "preset", "said"),
    [
        (["--cuda-pth=/x"], "", "Did you mean --cuda-path"),
        (["aply"], "", "Did you mean apply"),
        (["--cuda-capabilities=8.5"], "", "--cuda-capabilities: 8.5 is not a compute capability"),
        (["--accelerator=tpu"], "", "auto, cpu, cuda or rocm"),
        (["--jobs=0"], "", "from 1 to"),
        (["--ignore=memmory"], "", "Did you mean memory"),
        (["--opt-flags=-O2\nbuild --x"], "", "line break"),
        (["--cache=https://me:secret@host.invalid"], "", "password"),
        (["--preset=cuda"], "", "Did you mean cuda12"),
        (["--workspace=/nowhere"], "", "not a folder"),
        (["preset", "save", "..", "--jobs=1"], "", "not a preset name"),
        (["preset", "save", "cpu", "--jobs=1"], "", "built-in"),
        (["preset", "save", "./configure.py", "--jobs=1"], "", "is not a preset"),
        (["--bazel-flag=--config="], "", "needs a name"),
        (["apply"], "", "nothing to apply"),
        (["explain", "/nowhere"], "", "No such file"),
        ([], "job = 2", "job is not an option. Did you mean jobs"),
        ([], "jobs = [", "not valid TOML"),
        ([], "format = 2", "newer"),
        ([], "[bazel]\njobs = 1", "a preset has no sections"),
        pytest.param([], "#" * (1 << 20) + "\n", "limit of 1 MB", id="large"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(world, tf, words, preset, said):
    project = tf("2.15")
    before = project.snapshot()
    result = project.call(*words, *(["--preset", world.file("mine.toml", preset)] if preset else []))
    assert (result.status, result.err.count("\n"), project.snapshot()) == (2, 1, before)
    assert said in result.err
    assert "secret" not in result.err


@pytest.mark.parametrize("flag", ["--python", "--compiler", "--cuda-path", "--rocm-path", "--mpi-home", "--bazel"])
def test_a_wrong_path_is_one_error_and_no_fallback(world, tf, flag):
    project = tf("2.15")
    result = project.run(flag, "/nowhere")
    assert [f["id"] for f in result.document["findings"] if f["severity"] == "error"] == ["wrong-path"]
    assert flag in result.said("wrong-path")
    assert not project.rc.exists()
    assert project.run(flag, "/nowhere", "--force").status == 0


def values(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices(ALPHABET, k=chance.randrange(12))) for _ in range(count)]


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_any_value_comes_back_from_the_env_file_and_from_a_shell(shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    texts = values(2, 300)
    file = "".join(f"{shellvars.assignment('V', text)}\n" for text in texts)
    assert [entry.value() for entry in shellvars.parse(file, "")] == texts
    script = "".join(f"{shellvars.assignment('V', text)}; printf '%s\\n' \"$V\"\n" for text in texts)
    assert subprocess.run([shell], input=script.encode(), capture_output=True).stdout.decode().split("\n")[:-1] == texts


def test_any_path_comes_back_from_a_preset_and_the_rc(world, tf):
    project = tf("2.15")
    session, context = project.session(), PathContext("/", "")
    for text in values(3, 25):
        value = CACHE.read(f"{world.root}/x{text.replace('..', '')}x", context, Origin.EDIT)
        path = value.text
        save_preset(session, "trip", [Layer({CACHE: value})])
        project.run("--quick", "--preset=trip")
        assert project.effect().last("disk_cache").value == path
        assert project.apply("--quick")["cache"] == path


def test_each_option_parser_takes_garbage_and_is_stable():
    for text in values(4, 300):
        for option in OPTIONS:
            try:
                once = option.read(text, PathContext("/", "/home"), Origin.FLAG).text
            except ValueError:
                continue
            assert option.read(once, PathContext("/", "/home"), Origin.FLAG).text.rstrip() == once.rstrip()


def test_each_file_reader_takes_garbage(world, tf):
    project = tf("2.15")
    chance = random.Random(5)
    pieces = [
        *ALPHABET,
        "\n",
        "\n",
        "build ",
        "--config=",
        "cuda",
        " --action_env ",
        "TF_NEED_CUDA",
        "export ",
        "jobs",
        "CC_OPT_FLAGS=",
        "\xff",
        "import ",
    ]
    statuses = set()
    for _ in range(120):
        file = world.file("garbage.toml")
        file.write_bytes("".join(chance.choices(pieces, k=chance.randrange(1, 14))).encode("latin-1"))
        statuses.add(project.apply(file, "--dry-run", "--quick").status)
        with contextlib.suppress(Refusal):
            preset_files.load(str(file), PathContext("/", ""))
    assert {0, 2} <= statuses <= {0, 1, 2}


def test_the_sample_of_each_stored_format_still_opens(world, tf):
    project = tf("2.21")
    preset = project.run("--preset", SAMPLES / "format-1.toml")
    env = project.apply(SAMPLES / "format-1.env")
    for result in (preset, env):
        names = ("accelerator", "cuda-version", "cuda-capabilities", "nccl", "jobs", "bazel-flag", "ignore")
        assert [result[name] for name in names] == [
            "cuda",
            "12.8.1",
            "8.6,9.0",
            "off",
            "4",
            "--config=monolithic",
            "memory",
        ]
    assert env.status == 0
    rc = project.apply(SAMPLES / "format-1.bazelrc")
    assert (rc["cuda-version"], rc["jobs"]) == ("12.8.1", "4")


@pytest.mark.parametrize("line", ["Format = 1", "format = 1.0"])
def test_the_format_of_a_preset_may_be_typed_loosely(world, tf, line):
    assert tf("2.15").run("--preset", world.file("mine.toml", f"{line}\njobs = 3"))["jobs"] == "3"
