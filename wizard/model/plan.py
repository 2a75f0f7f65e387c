"""A plan: all that a run would write, as data. The emitters make it, and nothing changes it afterwards."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from wizard.model.option import AnyOption
from wizard.model.recipe import Recipe
from wizard.model.workaround import Links, Workaround


class RcLine(NamedTuple):
    text: str
    option: AnyOption | None = None  # the one that it comes from


class Subject(Enum):
    VARIABLE = "variable"
    DEFINE = "define"
    FLAG = "flag"
    UNWANTED_CONFIG = "config that must not be selected"


class Expectation(NamedTuple):
    """What Bazel has to get for a choice to hold. A setting that is not made at all passes too."""

    option: AnyOption | None
    subject: Subject
    name: str
    value: str = ""


class BazelCall(NamedTuple):
    words: tuple[str, ...]  # all that comes before `build`
    variables: Mapping[str, str]


class Plan(NamedTuple):
    output: str  # the folder
    rc_path: str
    lines: tuple[RcLine, ...]  # the generated ones
    files: Mapping[str, str]  # from each path to its whole text
    links: Mapping[str, str]  # single links in the checkout; an empty target removes the link
    folders: Mapping[str, Links]  # folders of links
    recipe: Recipe
    bazel: BazelCall
    command: str  # builds, in a shell
    command_configs: tuple[str, ...]  # those that Bazel gets on its command line
    repeated_configs: tuple[str, ...]  # those that people add to the command out of habit
    is_imported: bool  # the checkout's rc imports ours, so the command needs no --bazelrc
    variables: Mapping[str, str]  # those that the lines set
    expectations: tuple[Expectation, ...]
    workarounds: tuple[Workaround, ...]
