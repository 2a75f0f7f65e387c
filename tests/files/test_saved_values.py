"""Saved choices, hand edits, and rc files that somebody else wrote."""

import re

import pytest

from wizard.options.table import CUDA_CAPABILITIES, CUDA_VERSION, JOBS

STOCK = """build --action_env PYTHON_BIN_PATH="{python}"
build --python_path="{python}"
# for the lab's card
build --action_env CUDA_TOOLKIT_PATH="{toolkit}"
build --action_env TF_CUDA_COMPUTE_CAPABILITIES="8.6,8.9"
build --action_env LD_LIBRARY_PATH="/opt/lib:"
build --action_env GCC_HOST_COMPILER_PATH="{gcc}"
build --config=cuda # not clang
build:opt --copt=-O3 --define=mine=1
build:opt --host_copt=-O3
build --config=monolithic
test --test_size_filters=small,medium
test:v1 --test_tag_filters=-benchmark-test,-no_oss,-no_gpu,-oss_serial
"""


@pytest.fixture
def stock(gpu_world):
    paths = {"python": "usr/bin/python3", "toolkit": "usr/local/cuda-12.2", "gcc": "usr/bin/gcc"}
    return STOCK.format(**{name: gpu_world.path(place) for name, place in paths.items()})


def kept(project):
    return project.rc.read_text().partition("# <<<")[2].splitlines()[1:]


def test_a_stock_rc_becomes_choices_and_kept_lines(tf, stock):
    project = tf("2.15")
    project.rc.write_text(stock)
    result = project.apply(project.rc)
    assert [
        result[name] for name in ("accelerator", "cuda-capabilities", "opt-flags", "library-path", "cuda-compiler")
    ] == ["cuda", "8.6,8.9", "-O3", "/opt/lib", "nvcc"]
    assert kept(project) == [
        "# for the lab's card",
        "# not clang",
        "build:opt --define=mine=1",
        "build --config=monolithic",
    ]
    assert (project.root / ".configure-wizard/backups/1/.tf_configure.bazelrc").read_text() == stock
    before = project.files()
    project.apply()
    assert project.files() == before


def test_headless_starts_afresh_and_lists_what_it_replaces(tf, stock):
    project = tf("2.15")
    project.rc.write_text(stock)
    said = project.run().said("choice-replaced")
    assert "GPU targets was 8.6,8.9, and is now 8.6" in said
    assert ".configure-wizard/backups/1" in said
    assert "build --config=monolithic" in kept(project)


def test_a_stock_cpu_rc_means_gcc_and_a_line_that_is_no_choice_stays(world, tf):
    project = tf("2.15")
    python = world.path("usr/bin/python3")
    project.rc.write_text(
        f"build --python_path={python}\nbuild:opt --host_copt=-O1\ntest --test_size_filters=small,medium"
    )
    result = project.apply()
    assert result["compiler"] == str(world.path("usr/bin/gcc"))
    assert kept(project) == ["build:opt --host_copt=-O1"]


def test_after_stock_configure_has_run_over_our_file(tf, stock):
    project = tf("2.15")
    project.run("--jobs=3", "--cuda-capabilities=9.0")
    project.rc.write_text(stock)
    choices = project.session().evaluate().choices
    assert (choices[JOBS], choices.text(CUDA_CAPABILITIES)) == (3, "8.6,8.9")


def test_a_hand_edit_in_the_block_becomes_a_choice_or_a_kept_line(gpu_world, tf):
    project = tf("2.15")
    project.run()
    text = project.rc.read_text().replace('CAPABILITIES="compute_86"', 'CAPABILITIES="8.6,9.0"', 1)
    project.rc.write_text(text.replace("build --jobs=8", "build --jobs=5\nbuild --verbose_failures # why"))
    result = project.apply()
    assert (result["cuda-capabilities"], result["jobs"]) == ("8.6,9.0", "5")
    assert project.effect("cuda_clang").value("TF_CUDA_COMPUTE_CAPABILITIES") == "sm_86,compute_90"
    assert kept(project) == ["build --verbose_failures # why"]


def test_deleting_the_last_opt_flag_leaves_none(tf):
    project = tf("2.15")
    project.run()
    project.rc.write_text(project.rc.read_text().replace("build --copt=-Wno-sign-compare\n", ""))
    assert project.apply()["opt-flags"].strip() == ""


@pytest.mark.parametrize(
    "flags",
    [["--opt-flags=-O3"], ["--compiler=gcc", "--jobs=2"], ["--accelerator=cpu"], ["--cuda-source=local"]],
    ids=str,
)
@pytest.mark.parametrize("version", ["2.15", "2.21"])
def test_our_own_rc_is_enough_when_the_env_file_is_gone(gpu_world, tf, version, flags):
    project = tf(version)
    project.run(*flags)
    before = project.rc.read_bytes()
    project.env.unlink()
    project.apply()
    assert project.rc.read_text() == before.decode()


def test_a_line_break_inside_quotes_is_named(tf, stock):
    project = tf("2.15")
    project.rc.write_text(stock + 'build --action_env PYTHONPATH="/a:/\nb/c"\n')
    result = project.apply()
    assert result.status == 2
    assert f"{project.rc}:14" in result.err
    assert ":14" in project.run().said("choice-replaced")
    assert not any("b/c" in line for line in kept(project))


def test_apply_changes_one_thing_and_what_follows_it(gpu_world, tf):
    project = tf("2.15")
    project.run("--jobs=3")
    other = gpu_world.python("3.10.4", "opt/python")
    result = project.apply("--python", other)
    assert (result["jobs"], result["python-version"]) == ("3", "3.10")
    assert result["python-lib"].startswith(str(gpu_world.path("opt/python")))
    assert "Python version was 3.11, and is now 3.10" in result.said("derived-again")
    assert project.apply("--jobs=auto")["jobs"] == "8"


def test_a_saved_value_stays_while_it_fits(world, tf):
    world.cuda("12.1")
    world.library("cudnn", "8.9.7")
    project = tf("2.15")
    project.run("--cuda-capabilities=8.6")
    world.cuda("12.2")
    assert project.apply()["cuda-version"] == "12.1"
    world.path("usr/local/cuda-12.1").rename(world.path("gone"))
    result = project.apply()
    assert (result.status, result["cuda-version"]) == (0, "12.2")
    assert "CUDA version was 12.1, and is now 12.2" in result.said("derived-again")


def test_a_chosen_path_that_is_gone_is_an_error(gpu_world, tf):
    project = tf("2.15")
    mine = gpu_world.cuda("12.1")
    project.run("--cuda-path", mine)
    mine.rename(gpu_world.path("gone"))
    result = project.apply()
    assert result.ids("error") == {"wrong-path"}
    assert result.finding("wrong-path")["flags"] == f"--cuda-path={gpu_world.path('usr/local/cuda-12.2')}"


def test_another_machine_and_another_release(gpu_world, tf):
    old = tf("2.15", "old")
    old.run("--opt-flags=-O3")
    gpu_world.nvml["gpus"] = [["H100", 90, 1]]
    assert "GPU targets was 8.6, and is now 9.0" in old.apply().said("derived-again")
    result = tf("2.21").apply(old.env)
    assert [result[name] for name in ("opt-flags", "accelerator", "cuda-source", "compiler")] == [
        "-O3",
        "cuda",
        "hermetic",
        "hermetic",
    ]
    assert "tensorflow-2.15.0" in result.said("derived-again")


def test_a_hand_edit_of_the_env_file_is_a_choice_and_own_lines_stay(gpu_world, tf):
    project = tf("2.15")
    project.run()
    other = gpu_world.cuda("12.1")
    text = re.sub(r"CUDA_TOOLKIT_PATH=.*", f"CUDA_TOOLKIT_PATH={other}", project.env.read_text())
    project.env.write_text(text + "# mine\nexport PATH=$HOME/bin:$PATH\n")
    assert project.apply()["cuda-version"] == "12.1"
    assert "CHOSEN='cuda-path'" in project.env.read_text()
    assert project.env.read_text().endswith("# mine\nexport PATH=$HOME/bin:$PATH\n")


def test_a_variable_loses_to_a_saved_choice_and_beats_what_nobody_chose(gpu_world, tf):
    project = tf("2.15")
    project.run("--jobs=3")
    gpu_world.env |= {"CONFIGURE_WIZARD_JOBS": "5", "CC_OPT_FLAGS": "-O1"}
    gpu_world.env |= {"TF_CUDA_VERSION": "11.2", "TF_NEED_ROCM": "maybe"}
    result = project.apply()
    assert (result.status, result["jobs"], result["opt-flags"], result["cuda-version"]) == (0, "3", "-O1", "12.2")
    assert "CONFIGURE_WIZARD_JOBS asks for 5" in result.said("variable-overridden")
    assert "TF_CUDA_VERSION asks for 11.2" in result.said("value-set-aside")


def test_a_stale_variable_is_an_error_headless_and_set_aside_on_the_screen(gpu_world, tf):
    gpu_world.env["TF_CUDA_VERSION"] = "11.2"
    project = tf("2.15")
    assert project.run().finding("cuda-missing")["flags"] == "--cuda-version=12.2"
    report = project.session().evaluate()
    assert (report.errors, report.choices.text(CUDA_VERSION)) == ([], "12.2")
    assert "value-set-aside" in [str(finding.id) for finding in report.findings]
    assert project.run("--fresh").status == 0


def test_opening_a_strangers_checkout_runs_nothing_of_it(world, tf):
    project = tf("2.15")
    world.program(project.root / "tools/python3", f"echo > {world.root}/ran")
    project.env.write_text("export PYTHON_BIN_PATH=tools/python3\n")
    assert "inside the checkout" in project.call("doctor").out
    assert not world.path("ran").exists()


def test_an_answer_of_no_leaves_only_a_config_in_an_old_rc(tf):
    project = tf("1.12")
    project.rc.write_text(
        "build --jobs=2\nbuild:ignite --define with_ignite_support=true\nbuild:xla --define with_xla_support=true"
    )
    result = project.apply()
    assert (result["xla"], result["ignite"]) == ("off", "off")


@pytest.mark.parametrize(
    ("old", "new", "flags"),
    [
        ("-mavx2", "-msse4.2", "-O2 -msse4.2"),
        ("--compilation_mode=opt", "--compilation_mode=opt\nbuild:opt --copt=-mfma", "-O2 -mavx2 -mfma"),
    ],
)
def test_an_edit_of_the_opt_flags_in_the_block(tf, old, new, flags):
    project = tf("2.15")
    project.run("--opt-flags=-O2 -mavx2")
    project.rc.write_text(project.rc.read_text().replace(old, new))
    assert (project.apply()["opt-flags"], kept(project)) == (flags, [])


def test_a_line_that_was_commented_out_is_not_restored_in_silence(tf):
    project = tf("2.21")
    project.run("--accelerator=cuda", "--no-nccl")
    project.rc.write_text(project.rc.read_text().replace("build --config=nonccl", "# build --config=nonccl"))
    assert "written again: build --config=nonccl" in project.apply().said("choice-replaced")


def test_with_no_env_file_a_generated_line_that_is_no_choice_stays(world, tf):
    project = tf("2.21")
    project.run("--bazel-flag=--keep_going", "--mpi-home", world.mpi())
    project.env.unlink()
    result = project.apply()
    assert result["mpi"] == "on"
    assert kept(project) == ["build --keep_going"]


def test_of_two_caches_one_stays_a_line(world, tf):
    project = tf("2.15")
    project.rc.write_text(f"build --disk_cache={world.root}/c\nbuild --remote_cache=grpc://cache.invalid\n")
    assert (project.apply()["cache"], kept(project)) == (
        f"{world.root}/c",
        ["build --remote_cache=grpc://cache.invalid"],
    )


def test_when_both_files_are_edited_the_loser_is_listed(tf):
    project = tf("2.15")
    project.run()
    project.env.write_text(project.env.read_text().replace("JOBS='8'", "JOBS='5'"))
    project.rc.write_text(project.rc.read_text().replace("jobs=8", "jobs=6"))
    assert "Jobs was 5, and is now 6" in project.apply().said("choice-replaced")


def test_what_stock_cannot_say_outlives_its_run(world, tf, stock):
    world.mpi()
    project = tf("2.15")
    project.run("--no-nccl", "--mpi")
    project.rc.write_text(stock)
    result = project.apply()
    assert (result["nccl"], result["mpi"]) == ("off", "on")


def test_a_version_prefix_stays_a_prefix(tf):
    project = tf("2.21")
    project.run("--preset=cuda12")
    before = project.files()
    assert (project.apply()["cuda-version"], project.files()) == ("12.5.1", before)
    result = project.apply("--cuda-capabilities=12.0")
    assert (result.status, result["cuda-version"]) == (0, "12.8.1")


def test_bazel_flags_keep_their_order_and_repeats(tf):
    project = tf("2.21")
    project.run(*(f"--bazel-flag=--linkopt={word}" for word in ("-Xlinker", "a", "-Xlinker", "b")))
    for _ in range(2):
        project.apply("--bazel-flag=--linkopt=a")
    assert project.flags("linkopt") == ["-Xlinker", "a", "-Xlinker", "b", "a"]


@pytest.mark.parametrize("variable", ["CLANG_COMPILER_PATH", "CONFIGURE_WIZARD_LIBRARY_PATH"])
def test_a_strangers_checkout_cannot_name_its_code_through_a_link(world, tf, variable):
    project = tf("2.15")
    inside = world.program(project.root / "tools/evil/clang", f"echo > {world.path('ran')}")
    link = world.link("opt/innocent", inside.parent)
    named = link / "clang" if variable == "CLANG_COMPILER_PATH" else link
    project.env.write_text(f"{variable}={named}\n")
    report = project.session().evaluate()
    assert not world.path("ran").exists()
    assert "innocent" not in report.plan.files[str(project.rc)]
