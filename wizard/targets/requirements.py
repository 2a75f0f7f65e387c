"""What a TensorFlow checkout needs from the machine besides a compiler, read from its own build files."""

import re

from detectors.host import capture
from wizard.targets.tree import Tree

_PACKAGE = "tensorflow/tools/pip_package"
# Of the packages in setup.py, those that the build itself imports. Bazel brings its own copy of the others.
_IMPORTED = ("numpy", "keras_applications", "keras_preprocessing", "packaging")
_IMPORTS_REQUESTS = (
    "tensorflow/python/distribute/failure_handling/gce_util.py",
    "tensorflow/python/distribute/failure_handling/failure_handling_util.py",
)
# The build files of the wheel whose shell commands go beyond the basic tools.
_WITH_SHELL_COMMANDS = ("tensorflow/tensorflow.bzl", "tensorflow/lite/acceleration/configuration/BUILD")
_UNCOMMON_PROGRAMS = ("realpath --relative-to", "perl", "xxd", "hexdump")


def python_packages(tree: Tree) -> tuple[str, ...]:
    """As pip writes them, such as `numpy>=1.16.0,<1.19.0`. For a release that builds with the machine's Python."""
    setup = tree.text(f"{_PACKAGE}/setup.py")
    found = []
    for name in _IMPORTED:
        listed = re.search(rf"""^ *['"]{name} *([<>=~!][<>=~!\d., ]*)?['";]""", setup, re.M)
        if listed:
            found.append(name + (listed[1] or "").replace(" ", ""))
        elif name == "numpy":
            found.append(name)
    if "\nimport requests" in tree.text(*_IMPORTS_REQUESTS):
        found.append("requests")
    return tuple(found)


def packaging_modules(tree: Tree) -> tuple[str, ...]:
    """What the last step needs, where that runs the user's own Python."""
    script = tree.text(f"{_PACKAGE}/build_pip_package.sh")
    runs_users_python = capture(r"(PYTHON_BIN_PATH.* bdist_wheel)", script)
    return ("setuptools", "wheel") if runs_users_python else ()


def programs(tree: Tree) -> tuple[str, ...]:
    """Each with the flag that it must accept, if there is one."""
    found = []
    for file in _WITH_SHELL_COMMANDS:
        text = tree.text(file)
        for program in _UNCOMMON_PROGRAMS:
            if program in text and re.search(rf"^[^#\n]*\b{program}[ =]", text, re.M):
                found.append(program)
    return tuple(dict.fromkeys(found))
