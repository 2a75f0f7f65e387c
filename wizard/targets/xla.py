"""OpenXLA."""

from typing import cast

from wizard.errors import Refusal
from wizard.targets import rules
from wizard.targets.target import Target, Trait
from wizard.targets.tree import Tree

_SCRIPT = "build_tools/configure/configure.py"


def recognise(tree: Tree) -> bool:
    return tree.has(_SCRIPT, "WORKSPACE")


def read(tree: Tree) -> Target:
    rc = tree.rc(".bazelrc")
    traits = rules.traits(tree, rc) | {
        "python-path",
        "python-download",
        "prefers-clang",
        "prefers-nvcc",
        "prefers-lld",
        "old-upb",
        "c++17",
    }
    if "cuda-download" not in traits:
        raise Refusal(f"{tree.root} holds an OpenXLA from before mid-2025. Use its own configure.py.")
    other = "-oneapi-only" if "oneapi-only" in tree.text(_SCRIPT) else "-sycl-only"
    tags = {
        "system=Linux accelerator=cpu": "-gpu",
        "system=Darwin": "-no_mac,-gpu",
        "accelerator=cuda": f"-rocm-only,{other}",
        "accelerator=rocm": f"-cuda-only,{other}",
    }
    lines: dict[str, tuple[str, ...]] = {
        when: tuple(f"build --{kind}_tag_filters=-no_oss,{more}" for kind in ("build", "test"))
        for when, more in tags.items()
    }
    lines[""] = ("test --test_env=LD_LIBRARY_PATH", "test --test_size_filters=small,medium")
    lines["clang>=0"] = ("build --copt=-Wno-error=unused-command-line-argument",)
    return Target(
        "xla",
        "OpenXLA",
        "",
        tree.root,
        "xla_configure.bazelrc",
        rc,
        cast(frozenset[Trait], frozenset(traits)),
        {"": "{bazel} build --spawn_strategy=sandboxed //xla/..."},
        pythons=tree.pythons(),
        bazel=tree.bazel(),
        downloads=rules.downloads(tree),
        lines=lines,
        instruction_sets=rules.ALL_INSTRUCTION_SETS,
        rocm_clangs=rules.rocm_clangs(tree),
        rocm_libraries=rules.rocm_libraries(tree),
        needs=rules.needs(tree, traits),
    )
