"""TensorFlow. Releases are told apart by what a checkout holds, and not by its version."""

import os
import re

from packaging.version import Version

from detectors.host import capture, macros
from detectors.python import Series
from detectors.wheels import TENSORFLOW
from wizard.bazelrc.evaluate import Rc
from wizard.errors import Refusal
from wizard.model.instruction_sets import INSTRUCTION_SETS, InstructionSet
from wizard.model.target import Target
from wizard.model.traits import Trait
from wizard.targets import requirements, rules, tensorflow_lines, tensorflow_tables
from wizard.targets.tree import Tree, marked, strings, version_in

_PACKAGE = "tensorflow/tools/pip_package"
_OLDEST_RELEASE = Version("1.12")
# What stock configure does in this tree, by a word in its configure.py.
_SCRIPT = {
    Trait.IGNITE: "TF_NEED_IGNITE",
    Trait.SYCL: "TF_NEED_OPENCL_SYCL",
    Trait.XLA_SWITCH: "TF_ENABLE_XLA",
    Trait.PREFERS_CLANG: "TF_NEED_CLANG",
    Trait.SYSTEM_LIBS: "TF_SYSTEM_LIBS",
    Trait.SYSTEM_FOLDERS: "'LIBDIR'",
    Trait.PROTOBUF_INCLUDE: "PROTOBUF_INCLUDE_PATH",
    Trait.ANDROID: "ANDROID_NDK_HOME",
    Trait.NDK_VERSION: "meta/platforms.json",
    Trait.IOS: "TF_CONFIGURE_IOS",
    Trait.GOLD_ON_POWER: "-fuse-ld=gold",
    Trait.OMP_ON_POWER: "OMP_NUM_THREADS",
    Trait.BORINGSSL_ON_S390X: "is_s390x",
    Trait.NCCL_1: "_DEFAULT_NCCL_VERSION",
    Trait.ROCM_ROOT: "ROCM_ROOT",
    Trait.ROCBLAS_TENSILE: "ROCBLAS_TENSILE_LIBPATH",
    Trait.IMPORT_LINE: "import %s",
    Trait.DEFAULT_OPTIMIZATIONS: "with_default_optimizations",
    Trait.API_V2: "tf_api_version",
    Trait.HOST_PYTHON2: "host_force_python",
    Trait.TEST_LINES: "test_size_filters",
    Trait.FLAKY_TESTS: "flaky_test_attempts",
    Trait.TEST_CONFIGS: "test:v1",
    Trait.EXCLUDED_TAGS: "oss_excluded",
}
# The gRPC revisions that define a gettid of their own, unless the checkout patches them.
_GRPC_WITH_GETTID = r'name = "grpc",(?![^\]]*patch_file)[^\]]*(v1\.13\.0|69b6c04|4566c2a)'
_XNNPACK_COMMITS = {"b9d4073": 0, "bbbaa73": 0, "dcbfffb": 1, "50037f8": 2}  # how many switches each has


def recognise(tree: Tree) -> bool:
    if not tree.has("configure.py"):
        return False
    return tree.has("tensorflow/tensorflow.bzl") or tree.has("tensorflow/core/public/version.h")


def read(tree: Tree) -> Target:
    script = tree.require("configure.py")
    version = _version(tree)
    if "TF_NEED_ROCM" not in script:
        raise Refusal(_why_unknown(tree, version))
    traits = marked(script, _SCRIPT)
    rc = tree.rc("tools/bazel.rc" if Trait.IMPORT_LINE in traits and tree.has("tools/bazel.rc") else ".bazelrc")
    traits |= rules.traits(tree, rc) | _of_build_files(tree)
    target = describe(version, tree.root, rc, traits, tree.pythons())

    oldest_bazel, newest_bazel = _bazel_limits(script)
    ndk_api = capture(r"var_default='(\d\d)'", script)
    target = target._replace(
        bazel=tree.bazel() or target.tested.bazel or oldest_bazel,
        oldest_bazel=oldest_bazel,
        newest_bazel=newest_bazel,
        packaging_modules=requirements.packaging_modules(tree),
        programs=requirements.programs(tree),
        rocm_libraries=rules.rocm_libraries(tree),
        rocm_clangs=rules.rocm_clangs(tree),
        system_libs=strings(tree.text("third_party/systemlibs/syslibs_configure.bzl"), "VALID_LIBS"),
        ndk_api=int(ndk_api) if ndk_api else None,
        ios_links=_ios_links(script),
        defects=rules.defects(tree, traits),
    )
    if target.has(Trait.CUDA_DOWNLOAD):
        target = target._replace(downloads=rules.downloads(tree))
    else:
        target = target._replace(cuda_libraries=rules.cuda_libraries(tree))
    if target.has(Trait.PYTHON_DOWNLOAD):
        return target._replace(instruction_sets=_instruction_sets(tree))
    return target._replace(python_packages=requirements.python_packages(tree))


def describe(version: Version | None, root: str, rc: Rc, traits: set[Trait], pythons: tuple[Series, ...]) -> Target:
    """What a checkout and a built-in release have in common."""
    return Target(
        "tensorflow",
        "TensorFlow",
        version,
        root,
        ".tf_configure.bazelrc",
        rc,
        frozenset(traits | _implied(traits, rc, pythons)),
        tensorflow_lines.recipe,
        tensorflow_lines.extras,
        pythons=pythons,
        tested=tensorflow_tables.tested(version),
        oldest=tensorflow_tables.oldest(version),
        faults=tensorflow_tables.faults(version),
        framework=TENSORFLOW,
    )


def _implied(traits: set[Trait], rc: Rc, pythons: tuple[Series, ...]) -> set[Trait]:
    found = {Trait.PYTHON_PATH, Trait.CC_LIBRARY}
    found.add(Trait.PYTHON_DOWNLOAD if pythons else Trait.PYTHON_GENRULES)
    if Trait.WHEEL_TARGET not in traits:
        found.add(Trait.PYTHON_SCRIPT)
    if Trait.CUDA_DOWNLOAD not in traits:
        found.add(Trait.TENSORRT)
    if Trait.CUDA_SEARCH in traits and Trait.CUDA_ROOTS not in traits:
        found.add(Trait.LINKS_DRIVER)
    values = [flag.value for flag in rc.evaluate().flags]
    if any("c++17" in value for value in values):
        found.add(Trait.CXX17)
    if any(value.startswith("-Werror") for value in values):
        found.add(Trait.WERROR)
    return found


def _version(tree: Tree) -> Version | None:
    if version := version_in(r'^TF_VERSION = "([\d.]+)', tree.text("tensorflow/tf_version.bzl")):
        return version
    header = tree.text("tensorflow/core/public/version.h")
    numbers = macros(header, "TF_MAJOR_VERSION", "TF_MINOR_VERSION", "TF_PATCH_VERSION")
    return Version(numbers) if numbers else None


def _why_unknown(tree: Tree, version: Version | None) -> str:
    if version and version < _OLDEST_RELEASE:
        return (
            f"{tree.root} holds TensorFlow {version}, older than {_OLDEST_RELEASE}, the oldest that the wizard knows. "
            "Use its own ./configure."
        )
    return (
        f"{tree.root}/configure.py is not one that the wizard knows: it does not ask for TF_NEED_ROCM. "
        "Restore it if it was changed, or use it in place of the wizard."
    )


def _bazel_limits(script: str) -> tuple[Version | None, Version | None]:
    limits = re.search(r"check_bazel_version\('([\d.]+)'(?:, '([\d.]+)')?", script)
    if not limits:
        limits = re.search(r"MIN_BAZEL_VERSION = '([\d.]+)'\s+_TF_MAX_BAZEL_VERSION = '([\d.]+)'", script)
    if not limits:
        return None, None
    return Version(limits[1]), Version(limits[2]) if limits[2] else None


def _instruction_sets(tree: Tree) -> tuple[InstructionSet, ...]:
    commit = capture(r"XNNPACK-(\w{7})", tree.text("tensorflow/workspace2.bzl"))
    return INSTRUCTION_SETS[: _XNNPACK_COMMITS.get(commit, len(INSTRUCTION_SETS))]


def _ios_links(script: str) -> dict[str, str]:
    links = {path: f"{path}.apple" for path in strings(script, "APPLE_BAZEL_FILES")}
    return links | {os.path.basename(path): path for path in strings(script, "IOS_FILES")}


def _of_build_files(tree: Tree) -> set[Trait]:
    wheel_rule = tree.text(f"{_PACKAGE}/utils/tf_wheel.bzl")
    api_rule = tree.text("tensorflow/python/tools/api/generator2/generate_api.bzl")
    packaging = tree.text(f"{_PACKAGE}/build_pip_package.sh", f"{_PACKAGE}/build_pip_package.py")
    system_nccl = tree.text("third_party/nccl/system.BUILD.tpl")
    present = {
        Trait.OLD_UPB: "upb-9effcbc" in tree.text("tensorflow/workspace2.bzl"),
        Trait.PYTHON2_EXPORTS: "init_%s" in tree.text("tensorflow/tensorflow.bzl"),
        Trait.UNPINNED_BAZEL: not tree.bazel(),
        Trait.GRPC_GETTID: bool(re.search(_GRPC_WITH_GETTID, tree.text("tensorflow/workspace.bzl"))),
        Trait.MPI_CODE: tree.has("third_party/mpi/mpi.bzl"),
        Trait.WHEEL_TARGET: 'name = "wheel"' in tree.text(f"{_PACKAGE}/BUILD", f"{_PACKAGE}/BUILD.bazel"),
        Trait.PATCHELF: "patchelf" in packaging,
        Trait.PATCHELF_WITHOUT_PATH: bool(wheel_rule) and "use_default_shell_env" not in wheel_rule,
        Trait.PYTHON_WITHOUT_PATH: bool(api_rule) and "use_default_shell_env" not in api_rule,
        Trait.BROKEN_SYSTEM_NCCL: "@org_tensorflow//tensorflow/platform/" in system_nccl,
    }
    return {trait for trait, is_there in present.items() if is_there}
