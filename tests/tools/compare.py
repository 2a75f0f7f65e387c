"""Runs a checkout's own configure script and the wizard on the same answers, and compares what Bazel would get.

The rc that the script has written also goes through `apply`, and is compared with itself.

    python -m tests.tools.compare CHECKOUT...

Both run in scratch copies, against stand-in toolkits. The exit status is 1 if a difference is not an intended one.
"""

import contextlib
import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.world import World
from tests.tools import answers, intended
from wizard.bazelrc.evaluate import Rc, load
from wizard.bazelrc.syntax import parse
from wizard.cli import main as wizard
from wizard.targets import locate

OUTPUTS = (
    ".tf_configure.bazelrc",
    ".tf_configure.env",
    "xla_configure.bazelrc",
    ".jax_configure.bazelrc",
    ".bazelrc.user",
)
REPEATED = re.compile(r"(host_)?(c|cxx|conly|link)opt|test_env")


def effect(tree, target):
    """Every setting of `bazel test --config=opt`, by a name that does not depend on how it was written."""
    files = [tree / name for name in ("tools/bazel.rc", *target.optional_rc_files, ".bazelrc")]
    lines = [line for file in files if file.exists() for line in parse(file.read_text(), str(file))]
    rc = Rc(load(lines, str(tree), leave=[str(file) for file in files[:-1]]))
    found = rc.evaluate(["opt"] * rc.defines("opt"), "test")
    settings = {f"undefined config {flag.value}": "" for flag in found.undefined}
    for flag in found.flags:
        name, _, value = flag.value.partition("=")
        if flag.name in ("repo_env", "action_env"):
            settings[f"${name}"] = found.value(name)
        elif flag.name in ("define", "host_action_env"):
            settings[f"{flag.name} {name}"] = value
        elif REPEATED.fullmatch(flag.name):
            settings[f"{flag.name} {flag.value}"] = "on"
        else:
            settings[flag.name] = flag.value
    for config in ("v1", "v2"):
        settings |= {
            f"{config} {flag.name}": flag.value for flag in rc.own_flags(config, "test") if "filters" in flag.name
        }
    return settings


def compare(checkout, scratch):
    world = World(scratch / "machine")
    ours, theirs = scratch / "wizard", scratch / "stock"
    for tree in (ours, theirs):
        shutil.copytree(checkout, tree, symlinks=True, ignore=shutil.ignore_patterns(".git", "bazel-*"))
    target = locate.at(str(ours))
    unexplained = 0
    for name, case in answers.cases(world, target).items():
        for tree in (ours, theirs):
            for output in OUTPUTS:
                (tree / output).unlink(missing_ok=True)
        env = {**world.env, **case.variables, "PATH": f"{world.env['PATH']}:/usr/bin:/bin:/sbin"}
        stock = subprocess.run(
            [sys.executable, *case.command],
            cwd=theirs,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
        )
        if stock.returncode:
            print(f"{target.title} {name}: stock failed\n{(stock.stdout + stock.stderr)[-900:]}")
            unexplained += 1
            continue
        before = effect(theirs, target)
        ways = {"same answers": (ours, case.variables, ["--headless", *case.flags])}
        if target.project == "tensorflow":
            ways["apply"] = (theirs, {}, ["apply"])
        for way, (tree, variables, words) in ways.items():
            host = world.host()
            host.env = {**host.env, **variables}
            with contextlib.redirect_stdout(io.StringIO()) as said:
                status = wizard([*words, "--quick", f"--workspace={tree}"], host)
            title = f"{target.title} {name}, {way}"
            if status:
                print(f"{title}: the wizard failed\n" + "\n".join(re.findall("(?m)^error.*", said.getvalue())))
                unexplained += 1
            else:
                unexplained += report(title, before, effect(tree, target), case, target)
    return unexplained


def report(title, before, after, case, target):
    """Returns how many differences are not intended."""
    reasons = []
    for key in sorted(before.keys() | after.keys()):
        old, new = before.get(key), after.get(key)
        if old != new:
            reasons.append(intended.reason(key, old, new, case, target) or "UNEXPLAINED")
            if reasons[-1] == "UNEXPLAINED":
                print(f"    {key}: stock {old!r}, wizard {new!r}")
    print(f"{title}: {len(before)} settings; {', '.join(sorted(set(reasons))) or 'the same'}")
    return reasons.count("UNEXPLAINED")


def main(checkouts):
    unexplained = 0
    for checkout in checkouts:
        with tempfile.TemporaryDirectory() as scratch:
            unexplained += compare(checkout, Path(scratch).resolve())
    print(f"{unexplained} differences are not intended.")
    return int(bool(unexplained))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
