"""The releases that can be configured with no checkout. They are described in `releases.toml`."""

import os
from collections.abc import Iterable

from packaging.version import Version

from wizard.bazelrc.evaluate import Rc
from wizard.bazelrc.syntax import parse
from wizard.data_files import Table, read_toml
from wizard.errors import Refusal
from wizard.model.instruction_sets import INSTRUCTION_SETS
from wizard.model.target import Downloads, Target
from wizard.model.traits import Trait
from wizard.options.parsers import python_series
from wizard.targets import rules, tensorflow, tensorflow_tables
from wizard.wording import suggestion

_PREFIX = "tensorflow-"


def names() -> list[str]:
    return [_PREFIX + series for series in tensorflow_tables.known_series()]


def release(name: str = "") -> Target:
    """With no name, the newest."""
    known = names()
    wanted = ".".join(name.lower().split(".")[:2]) or known[-1]
    if wanted not in known:
        hint = suggestion(wanted, known) if wanted[0].isalpha() else ""
        raise Refusal(
            f"--target: {name} is not a built-in release. They are {known[0]} to {known[-1]}; for another, run "
            f"the wizard in its checkout.{hint}"
        )
    series = wanted.removeprefix(_PREFIX)
    traits, configs, facts = _accumulate(series)
    lines = [f"build:{config} {flags}" for config, flags in configs.items() if flags]
    lines.append("try-import %workspace%/.tf_configure.bazelrc")
    rc = Rc(parse("\n".join(lines), f"the .bazelrc of {wanted}"))
    pythons = tuple(python_series(text) for text in facts.pop("pythons", ()))
    return _with_facts(tensorflow.describe(Version(series), "", rc, traits, pythons), facts)


def _accumulate(series: str) -> tuple[set[Trait], dict[str, str], Table]:
    """Each entry of the file holds only what has changed since the one above it."""
    traits: set[Trait] = set()
    configs: dict[str, str] = {}
    facts: Table = {}
    for name, entry in read_toml(f"{os.path.dirname(__file__)}/releases.toml").items():
        traits |= {Trait(word) for word in entry.pop("gains", "").split()}
        traits -= {Trait(word) for word in entry.pop("loses", "").split()}
        configs |= entry.pop("rc", {})
        facts |= entry
        if name == series:
            break
    return traits, configs, facts


def _with_facts(target: Target, facts: Table) -> Target:
    downloads = Downloads(_versions(facts.pop("cuda", "").split()), _versions(facts.pop("cudnn", "").split()))
    if pin := facts.pop("rules", ""):
        downloads = rules.pinned_downloads(pin)
    oldest_bazel, newest_bazel, *_ = (*_versions(facts.pop("bazel_range")), None, None)
    instruction_sets = {one.name: one for one in INSTRUCTION_SETS}
    target = target._replace(
        bazel=Version(facts.pop("bazel")),
        oldest_bazel=oldest_bazel,
        newest_bazel=newest_bazel,
        downloads=downloads,
        python_packages=tuple(facts.pop("python_packages")),
        packaging_modules=tuple(facts.pop("packaging_modules")),
        programs=tuple(facts.pop("programs", ())),
        cuda_libraries=tuple(facts.pop("cuda_libraries")),
        rocm_libraries=tuple(facts.pop("rocm_libraries")),
        instruction_sets=tuple(instruction_sets[name] for name in facts.pop("instruction_sets", ())),
        ndk_api=facts.pop("ndk_api", None),
    )
    assert not facts, f"releases.toml has keys that nothing reads: {list(facts)}"
    return target


def _versions(texts: Iterable[str]) -> tuple[Version, ...]:
    return tuple(map(Version, texts))
