"""Times the wizard beside what it replaces, in one run.

    python -m tests.tools.benchmark CHECKOUT... --cuda DIR --clang PATH

Each checkout is copied first. Figures are medians of runs that take turns, with bytecode compiled.
"""

import argparse
import compileall
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.tools import benchmark_scale, benchmark_screen
from wizard.model.catalog import catalog
from wizard.model.traits import Trait
from wizard.targets import locate

WIZARD = str(Path(sys.executable).with_name("configure-wizard"))


def side_by_side(runs, *works):
    times = [[] for _ in works]
    for _ in range(runs + 1):
        for work, spent in zip(works, times, strict=True):
            start = time.perf_counter()
            spent.append(work() or time.perf_counter() - start)
    return [statistics.median(spent[1:]) for spent in times]


def command(words, folder, env):
    def work():
        done = subprocess.run(words, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, f"{words}: {done.stdout[-1500:]}{done.stderr[-1500:]}"

    return work


def report(what, ours, theirs, against):
    print(f"{what:46} {ours * 1000:7.0f} ms  {ours / theirs:5.2f}x {against} ({theirs * 1000:.0f} ms)")


def configure(checkout, scratch, cuda, clang):
    trees = [
        shutil.copytree(checkout, scratch / side, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        for side in ("wizard", "stock")
    ]
    target = locate.at(str(trees[0]))
    env = {name: os.environ[name] for name in ("PATH", "HOME", "JAVA_HOME") if name in os.environ}
    env |= {
        "PYTHON_BIN_PATH": sys.executable,
        "TF_NEED_ROCM": "0",
        "TF_NEED_CUDA": "1",
        "TF_NEED_TENSORRT": "0",
        "TF_CUDA_CLANG": "1",
        "CLANG_CUDA_COMPILER_PATH": clang,
    }
    if target.has(Trait.CUDA_DOWNLOAD):
        env |= {"HERMETIC_CUDA_COMPUTE_CAPABILITIES": "8.6"}
    else:
        env |= {
            "TF_CUDA_COMPUTE_CAPABILITIES": "8.6",
            "TF_CUDA_PATHS": cuda,
            "TF_CUDA_VERSION": "12",
            "TF_CUDNN_VERSION": "8",
        }
    stock, headless, apply = side_by_side(
        21,
        command([sys.executable, "configure.py"], trees[1], env),
        command([WIZARD, "--headless", "--quick"], trees[0], env),
        command([WIZARD, "apply", "--quick"], trees[0], env),
    )
    report(f"{target.title}: --headless --quick", headless, stock, "stock configure")
    report(f"{target.title}: apply --quick", apply, stock, "stock configure")
    full = command([WIZARD, "--headless", f"--cuda-path={cuda}"], trees[0], env)
    full()
    (scratch / "a.cu").write_text("__global__ void empty() {}\n")
    root = re.search(r'(?:TOOLKIT|LOCAL_CUDA)_PATH="(.*)"', (trees[0] / target.rc_name).read_text())[1]
    kernel = [clang, "-std=c++17", f"--cuda-path={root}", "--cuda-gpu-arch=sm_86", "-w", "-c", "a.cu"]
    report(
        f"{target.title}: with trial compiles",
        *side_by_side(5, full, command(kernel, scratch, env)),
        "one empty kernel",
    )
    report(
        f"{target.title}: first frame",
        *side_by_side(9, *benchmark_screen.first_frames(WIZARD, trees[0], env)),
        "an empty Textual app",
    )
    benchmark_screen.edits(trees[0], env)
    benchmark_screen.memory(WIZARD, trees[0], env)


def explain(scratch):
    chance = random.Random(0)
    lines = [
        "[{0},112 / 24,812] Compiling tensorflow/core/kernels/op_{0}.cc; 12s local ... (8 actions running)",
        "INFO: From Compiling xla/service/pass_{0}.cc:",
        "xla/service/pass_{0}.cc:71:9: warning: 'value' is deprecated: use value() instead [-Wdeprecated-declarations]",
        "In file included from external/com_google_absl/absl/status/status_{0}.h:56:",
        '  absl::Status status = errors::InvalidArgument("input {0} is not a matrix");',
        "  clang -MD -MF out/{0}.d -Werror=switch -Wall " + "-iquote bazel-out/k8-opt/bin/external/some_library " * 20,
    ]
    with (scratch / "log").open("w") as log:
        while log.tell() < 200 << 20:
            log.writelines(
                line.format(chance.randrange(10**6)) + "\n"
                for line in chance.choices(lines, [30, 10, 20, 30, 3, 1], k=5000)
            )
        log.write("fatal error: 'atomic' file not found\n")
    patterns = [
        pattern.replace("[\\d.]", "[0-9.]").replace("[.\\d]", "[0-9.]").replace("\\d", "[0-9]")
        for entry in catalog().values()
        for pattern in entry.log
    ]
    (scratch / "patterns").write_text("\n".join(patterns))
    grep = command(["grep", "-cEf", "patterns", "log"], scratch, {"PATH": os.environ["PATH"], "LC_ALL": "C"})
    report("explain, 200 MB", *side_by_side(3, command([WIZARD, "explain", "log"], scratch, {}), grep), "grep -c")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--cuda", required=True, help="a CUDA 12 toolkit with cuDNN 8")
    parser.add_argument("--clang", required=True)
    arguments = parser.parse_args()
    for package in ("wizard", "detectors", "presets"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    for checkout in arguments.checkouts:
        with tempfile.TemporaryDirectory() as scratch:
            configure(checkout, Path(scratch), arguments.cuda, arguments.clang)
    with tempfile.TemporaryDirectory() as scratch:
        explain(Path(scratch))
        benchmark_scale.main(Path(scratch), side_by_side)


if __name__ == "__main__":
    main()
