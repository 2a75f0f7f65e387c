"""A target: what the rest of the wizard may know about a checkout or a built-in release."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from packaging.version import Version

from detectors.compilers import Compiler, Family
from detectors.python import Series
from detectors.wheels import Framework
from wizard.bazelrc.evaluate import Effect, Rc
from wizard.model.findings import Finding
from wizard.model.instruction_sets import InstructionSet
from wizard.model.option import AnyOption
from wizard.model.plan import RcLine
from wizard.model.recipe import Recipe
from wizard.model.traits import Trait
from wizard.wording import with_version

if TYPE_CHECKING:
    from wizard.model.choices import Choices, Cuda

VERSION_PATTERN = r"[0-9]{1,5}(?:\.[0-9]{1,5}){0,3}"  # of CUDA or one of its libraries


class Span(NamedTuple):
    """Versions from one to another, both included."""

    oldest: Version
    newest: Version

    def __str__(self) -> str:
        return str(self.oldest) if self.oldest == self.newest else f"{self.oldest}-{self.newest}"


class Tested(NamedTuple):
    """The configuration that upstream tests a release with."""

    pythons: tuple[Span, ...] = ()
    family: Family | None = None
    compiler: Version | None = None
    bazel: Version | None = None
    cuda: Version | None = None
    cudnn: Version | None = None

    def as_text(self) -> dict[str, str]:
        rows = {
            "python": ", ".join(map(str, self.pythons)),
            "compiler": f"{self.family} {self.compiler}" if self.compiler else None,
            "bazel": self.bazel,
            "cuda": self.cuda,
            "cudnn": self.cudnn,
        }
        return {name: str(value) for name, value in rows.items() if value}


class Oldest(NamedTuple):
    """What is known to fail below some version."""

    cuda: Version | None = None
    cudnn: Version | None = None
    capability: int = 0


class Downloads(NamedTuple):
    """The versions that a release which downloads CUDA can fetch."""

    cuda: tuple[Version, ...] = ()
    cudnn: tuple[Version, ...] = ()
    certain: bool = True  # False: the rules are not ones that we know, and these are the newest known lists
    newest_clang: int | None = None  # where the rules look the host clang and CUDA up in a table
    has_compiler_switch: bool = False  # a local compiler needs a flag of the rules, besides its config


class RequiredFile(NamedTuple):
    """A file that the checkout must have before it can build."""

    path: str
    finding: Finding  # reported while the file is missing
    unless: str = ""  # a variable that points the build elsewhere


class Patch(NamedTuple):
    diff: str
    folder: str
    script: str  # applies it


class Fault(NamedTuple):
    """A known defect of a release's source, which shows with some tools or systems only."""

    applies: Callable[["Choices", Compiler, "Cuda | None"], bool]
    finding: Finding


class Extras(NamedTuple):
    """What a project's own configure step adds to the rc for some choices."""

    lines: Sequence[RcLine] = ()
    configs: Sequence[str] = ()  # each is selected if the checkout defines it
    imports: Sequence[str] = ()  # some of the target's `optional_rc_files`


class Target(NamedTuple):
    project: str
    name: str
    version: Version | None
    root: str  # empty for a built-in release
    rc_name: str
    rc: Rc  # its own lines; imports of generated and users' files are still unexpanded
    traits: frozenset[Trait]
    recipe: Callable[["Choices"], Recipe]
    extras: Callable[["Choices"], Extras] = lambda choices: Extras()
    optional_rc_files: tuple[str, ...] = ()  # they are part of `rc`, and only we import them
    command_configs: tuple[str, ...] = ()  # those that its build script passes by itself
    variables: Mapping[AnyOption, str] = {}  # what its build script reads; for the accelerator, whether it is CUDA

    pythons: tuple[Series, ...] = ()  # those that it has a lock file for
    bazel: Version | None = None
    newest_bazel: Version | None = None  # the limit that its stock configure sets
    oldest_bazel: Version | None = None
    tested: Tested = Tested()
    oldest: Oldest = Oldest()
    downloads: Downloads = Downloads()

    python_packages: tuple[str, ...] = ()  # what its build imports from the machine's Python, with version bounds
    packaging_modules: tuple[str, ...] = ()  # ... and what the step that makes the wheel does
    programs: tuple[str, ...] = ()  # uncommon ones that its build steps call, each with a flag that it must accept
    cuda_libraries: tuple[str, ...] = ()  # those of a toolkit that its rules look for
    rocm_libraries: tuple[str, ...] = ()  # likewise; "hip/amdhip64" is looked for under ROCm's folder hip
    rocm_clangs: tuple[str, ...] = ()  # the versions of ROCm's clang whose headers its rules declare
    instruction_sets: tuple[InstructionSet, ...] = ()  # those that its XNNPACK can turn off
    system_libs: tuple[str, ...] = ()
    ndk_api: int | None = None
    ios_links: Mapping[str, str] = {}

    framework: Framework | None = None  # the installed wheel that matters to it
    required_files: tuple[RequiredFile, ...] = ()
    defects: tuple[Finding, ...] = ()  # what is wrong with the checkout, whatever the choices
    patches: tuple[Patch, ...] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def title(self) -> str:
        return with_version(self.name, self.version)

    @property
    def release(self) -> str:
        """As the env file and --target name it."""
        return f"{self.project}-{self.version}" if self.version else self.project

    @property
    def workspace(self) -> str:
        """Where Bazel runs."""
        return os.path.dirname(f"{self.root}/{self.rc_name}") if self.root else ""

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    def cuda_config(self, major: int | None) -> str:
        """JAX has a config for each major version of CUDA."""
        return f"cuda{major}" if self.rc.defines(f"cuda{major}") else "cuda"

    def cuda_default(self, variable: str, major: int | None) -> str:
        """What its own rc sets for a CUDA build."""
        return _effect(self.rc, self.cuda_config(major), "cuda_clang").value(variable)

    def own_cuda(self, major: int | None) -> Version | None:
        """The CUDA that it downloads unless told otherwise."""
        return _version(self.cuda_default("HERMETIC_CUDA_VERSION", major))

    def own_cudnn(self, cuda_major: int | None) -> Version | None:
        return _version(self.cuda_default("HERMETIC_CUDNN_VERSION", cuda_major))

    @property
    def selects_xla_by_config(self) -> bool:
        return self.has(Trait.DEFAULT_OPTIMIZATIONS) and self.rc.defines("xla")

    def bazel_from(self, major: int) -> bool:
        """Whether its Bazel has the flags that came with a major version."""
        return self.bazel is None or self.bazel.major >= major


@lru_cache(maxsize=8)
def _effect(rc: Rc, *configs: str) -> Effect:
    return rc.evaluate(configs)


@cache
def _version(text: str) -> Version | None:
    return Version(text) if re.fullmatch(VERSION_PATTERN, text) else None
