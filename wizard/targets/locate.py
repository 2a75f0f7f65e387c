"""Finds the checkout that a folder is in, and the module that reads it."""

import os
from collections.abc import Iterator
from typing import Protocol

from wizard.errors import Refusal
from wizard.model.target import Target
from wizard.targets import tensorflow
from wizard.targets.tree import Tree


class Project(Protocol):
    def recognise(self, tree: Tree) -> bool: ...

    def read(self, tree: Tree) -> Target: ...


def _projects() -> Iterator[Project]:
    """The others are imported only if it is not TensorFlow."""
    yield tensorflow
    from wizard.targets import jax, torch_xla, xla

    yield from (jax, torch_xla, xla)


def around(folder: str) -> Target | None:
    """The checkout that holds a folder. A tree under another's third_party is only a part of that one."""
    found = ""
    for tree in _upwards(os.path.realpath(folder)):
        may_be_it = not found or found.startswith(f"{tree.root}/third_party/")
        if may_be_it and any(project.recognise(tree) for project in _projects()):
            found = tree.root
    return at(found) if found else None


def at(folder: str) -> Target:
    if not os.path.isdir(folder):
        raise Refusal(f"--workspace: {folder} is not a folder.")
    tree = Tree(os.path.realpath(folder))
    for project in _projects():
        if project.recognise(tree):
            return project.read(tree)
    raise Refusal(f"--workspace: {folder} is not a checkout of TensorFlow, JAX, PyTorch/XLA or OpenXLA.")


def _upwards(folder: str) -> Iterator[Tree]:
    while folder != "/":
        yield Tree(folder)
        folder = os.path.dirname(folder)
