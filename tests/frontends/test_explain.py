import io
import tracemalloc

import pytest

from wizard.diagnose import explain
from wizard.diagnose.explain import diagnose, literal
from wizard.model.catalog import catalog

NOISE = "INFO: Analyzed target //a:b (1 packages loaded).\na.cc:1:1: warning: ‘x’ was not declared in this scope\n"  # noqa: RUF001
FAILED = "ERROR: /src/BUILD:3:1: Executing genrule //:api failed: (Exit 1)\n"


def causes(text):
    return [str(cause.id) for cause in diagnose(io.BytesIO(text.encode())).causes]


@pytest.mark.parametrize(
    ("line", "id"),
    [
        ("ImportError: libmpi.so.40: cannot open shared object file: No such file or directory", "mpi-library"),
        ("Could not find any nvml.h matching version '' in any subdirectory:", "nvml-header"),
        ("clang-17: error: unable to execute command: Segmentation fault (core dumped)", "compiler-crash"),
        (
            "NotFoundError: op.so: undefined symbol: _ZN10tensorflow12OpDefBuilder5InputENSt7__cxx1112basic_string",
            "abi-mismatch",
        ),
        ("a.o: undefined reference to `tensorflow::profiler::Session::Create()'", "missing-patches"),
        (
            "ERROR: Building with --config=cuda but TensorFlow is not configured to build with GPU support.",
            "choice-overridden",
        ),
        ("/usr/bin/env: \u2018python\u2019: No such file or directory", "python-for-actions"),
        ("gcc: error: unrecognized command-line option \u2018-mavxvnniint8\u2019", "instruction-set"),
        ("nvcc fatal   : Unsupported gpu architecture 'compute_120'", "capability-unsupported"),
        ("gcc: fatal error: Killed signal terminated program cc1plus", "memory"),
        ("g++: internal compiler error: Killed (program cc1plus)", "memory"),
        ("clang: error: unable to execute command: Killed\nclang: error: clang frontend command failed", "memory"),
        ("a.cu.cc failed: undeclared inclusion(s) in rule '//a':\n  '/opt/rocm-6.2.0/include/hip/a.h'", "rocm-layout"),
        (
            "python3: error while loading shared libraries: libpython3.so: cannot open shared object",
            "compiler-libraries",
        ),
        (
            "W loader.cc:64] libcuda.so.1: cannot open shared object\na.cc: error: use of undeclared identifier",
            "source-fault",
        ),
        ("x.h:3:10: fatal error: 'cstddef' file not found", "cxx-toolchain"),
        ("a.cc:9:3: error: 'cast' was not declared in this scope", "source-fault"),
    ],
)
@pytest.mark.parametrize("form", ["{}\n", "\x1b[31m\x1b[1m{}\x1b[0m\r\n", ">     #12 4.56 {}"])
def test_causes(line, id, form):
    assert causes(NOISE + FAILED + form.format(line)) == [id]


def test_what_a_successful_build_printed_is_no_cause():
    harmless = "status.sh: git: command not found\nfatal: not a git repository\nINFO: Build completed successfully\n"
    assert diagnose(io.BytesIO(harmless.encode())) == ([], "")
    assert causes(harmless + "ImportError: libmpi.so.40: cannot open shared object file") == ["mpi-library"]


def test_a_crash_is_said_not_to_be_the_configuration(world, tf):
    out = tf("2.15").call("explain", world.file("log", "a.cc:1: internal compiler error: in tsubst")).out
    assert "not a configuration error" in out


def test_an_unknown_cause_shows_the_first_error_and_a_clean_log_none(world, tf):
    project = tf("2.15")
    out = project.call("explain", world.file("log", NOISE + FAILED + "error: later\n")).out
    assert "not one that the wizard knows" in out
    assert out.strip().endswith(FAILED.strip())
    assert "No error" in project.call("explain", world.file("log", NOISE)).out


def test_a_long_log_takes_no_more_memory(tmp_path):
    with (tmp_path / "log").open("wb") as log:
        log.writelines([b"x" * (1 << 20)] * 30 + [b" No space left on device"])
    tracemalloc.start()
    with (tmp_path / "log").open("rb") as log:
        found = diagnose(log)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [str(cause.id) for cause in found.causes] == ["disk-space"]
    assert peak < 12 << 20


@pytest.mark.parametrize(
    ("pattern", "text"),
    [(r"a\.b(c|(d))e", "a.b"), (r"ab\S+longer\(s\)x?", "longer(s)"), (r"named .?(x)[\d.]*ab{1,3}", "named ")],
)
def test_the_literal_of_a_signature(pattern, text):
    assert literal(pattern) == text


def test_each_signature_has_a_literal_worth_searching_for():
    assert min(len(literal(pattern)) for entry in catalog().values() for pattern in entry.log) >= 5


def test_a_very_long_line_is_looked_at_once():
    line = b"ERROR: undefined reference to " * 10_000
    assert len(explain._lines_with(line, [b"ERROR"])) == 1
