"""JAX. Its build script rewrites its own rc on every run, so the choices go in .bazelrc.user."""

from functools import partial

from packaging.version import Version

from wizard.errors import Refusal
from wizard.model.alternatives import Accelerator
from wizard.model.choices import Choices
from wizard.model.findings import warning
from wizard.model.ids import Notice
from wizard.model.instruction_sets import INSTRUCTION_SETS
from wizard.model.plan import RcLine
from wizard.model.recipe import Recipe
from wizard.model.target import Extras, Fault, Oldest, Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, COMPILER, CUDA_VERSION
from wizard.targets import rules
from wizard.targets.tensorflow_tables import on_macos_26, series_of
from wizard.targets.tree import Tree, version_in

_OLDEST_RELEASE = Version("0.6")
_ROCM_RC = "build/rocm/rocm.bazelrc"
_WHEELS = "bazel-bin/jaxlib/tools/dist"
_TOOLS = "//jaxlib/tools"
_TRAITS = {
    Trait.PYTHON_DOWNLOAD,
    Trait.PREFERS_CLANG,
    Trait.PREFERS_NVCC,
    Trait.CXX17,
    Trait.SHARED_RC,
    Trait.ROCM,
    Trait.ROCM_CLANG,
    Trait.CAPABILITY_100,
}


def recognise(tree: Tree) -> bool:
    return tree.has("build/build.py", "jaxlib", "jax/version.py")


def read(tree: Tree) -> Target:
    version = version_in(r'^_version = "([\d.]+)', tree.text("jax/version.py"))
    if version and version < _OLDEST_RELEASE:
        raise Refusal(f"{tree.root} holds JAX {version}, older than {_OLDEST_RELEASE}. Use its own build/build.py.")
    wheels = tree.require("jaxlib/tools/BUILD.bazel", "jaxlib/tools/BUILD")
    if "jaxlib_wheel" not in wheels:
        raise Refusal(f"{tree.root} has no target {_TOOLS}:jaxlib_wheel. Use its own build/build.py.")
    rc = tree.rc(".bazelrc", _ROCM_RC)
    traits = rules.common_traits(tree, rc) | _TRAITS
    traits.add(Trait.CLANG_ONLY if Trait.COMPILER_DOWNLOAD in traits else Trait.OLD_UPB)
    return Target(
        "jax",
        "JAX",
        version,
        tree.root,
        ".bazelrc.user",
        rc,
        frozenset(traits),
        partial(_recipe, has_wheel_per_cuda="jax_cuda12_plugin_wheel" in wheels),
        _extras,
        optional_rc_files=(_ROCM_RC,) if tree.has(_ROCM_RC) else (),
        pythons=tree.pythons("build"),
        bazel=tree.bazel(),
        downloads=rules.downloads(tree),
        oldest=Oldest(Version("12.1"), version_in(r"(?i)cuDNN >= ?([\d.]+\d)", tree.text("docs/installation.md"))),
        instruction_sets=INSTRUCTION_SETS,
        faults=_faults(version),
    )


def _recipe(choices: Choices, has_wheel_per_cuda: bool) -> Recipe:
    """jax itself is plain Python, and is installed from the checkout."""
    jaxlib = Recipe((f"{_TOOLS}:jaxlib_wheel",), (f"{_WHEELS}/jaxlib-*.whl",), module="jax", also_install=(".",))
    if choices[ACCELERATOR] is Accelerator.ROCM:
        return _with_plugin(jaxlib, "rocm")
    if choices[ACCELERATOR] is Accelerator.CUDA:
        cuda = choices[CUDA_VERSION]
        both = _with_plugin(jaxlib, f"cuda{cuda.major}" if cuda and has_wheel_per_cuda else "cuda")
        return both._replace(words=(*both.words, "--config=cuda_libraries_from_stubs"), extra="with-cuda")
    return jaxlib


def _with_plugin(jaxlib: Recipe, backend: str) -> Recipe:
    targets = (f"{_TOOLS}:jax_{backend}_plugin_wheel", f"{_TOOLS}:jax_{backend}_pjrt_wheel")
    wheels = (f"{_WHEELS}/jax_{backend}*_pjrt-*.whl", f"{_WHEELS}/jax_{backend}*_plugin-*.whl")
    return jaxlib._replace(words=jaxlib.words + targets, results=jaxlib.results + wheels)


def _extras(choices: Choices) -> Extras:
    """What build/build.py would add."""
    lines = [RcLine("build --verbose_failures=true")]
    configs = []
    if choices.host.arch == "x86_64":
        configs.append("mkl_open_source_only")
        if "avx" in choices.system.features:
            configs.append("avx_posix")
    if choices.host.arch == "aarch64":
        configs.append("mkl_aarch64_threadpool")
    compiler = choices.compiler
    if compiler and compiler.is_clang and not compiler.apple:
        if compiler.version.major < 19:
            lines.append(RcLine("build --define=xnn_enable_avxvnniint8=false"))
        if compiler.version.major >= 16 and compiler.is_local:
            configs.append("clang")
    imports = choices.target.optional_rc_files if choices[ACCELERATOR] is Accelerator.ROCM else ()
    return Extras(lines, configs, imports)


def _faults(version: Version | None) -> tuple[Fault, ...]:
    faults = []
    if series_of(version) == "0.7":
        message = "jaxlib 0.7.0 does not compile with gcc (jax-ml/jax report 30437)."
        with_gcc = warning(Notice.SOURCE_FAULT, message, "Use clang.", COMPILER)
        faults.append(Fault(lambda choices, compiler, cuda: compiler.is_gcc, with_gcc))
    if series_of(version) in ("0.6", "0.7"):
        message = (
            "On macOS 26, a tool of this release's build stops with `missing LC_UUID load command` "
            "(jax-ml/jax report 33112)."
        )
        faults.append(
            Fault(on_macos_26, warning(Notice.MACOS_SDK, message, "Build a newer JAX, or build on macOS 15."))
        )
    return tuple(faults)
