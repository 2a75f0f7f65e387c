"""TensorFlow, told apart by what a checkout holds and never by its version."""

import os
import re
from collections.abc import Collection
from typing import Any, cast

from detectors.host import capture, macros
from wizard.bazelrc.evaluate import Rc
from wizard.errors import Refusal
from wizard.targets import data, requirements, rules
from wizard.targets.target import Target, Trait
from wizard.targets.tree import Tree, marked, strings

_PACKAGE = "tensorflow/tools/pip_package"
# What stock configure does in this tree. The lower half only shapes the lines and commands below.
_SCRIPT = {
    "ignite": "TF_NEED_IGNITE",
    "sycl": "TF_NEED_OPENCL_SYCL",
    "xla-switch": "TF_ENABLE_XLA",
    "prefers-clang": "TF_NEED_CLANG",
    "system-libs": "TF_SYSTEM_LIBS",
    "system-folders": "'LIBDIR'",
    "protobuf-include": "PROTOBUF_INCLUDE_PATH",
    "android": "ANDROID_NDK_HOME",
    "ndk-version": "meta/platforms.json",
    "ios": "TF_CONFIGURE_IOS",
    "gold-on-power": "-fuse-ld=gold",
    "omp-on-power": "OMP_NUM_THREADS",
    "boringssl-on-s390x": "is_s390x",
    "nccl-1": "_DEFAULT_NCCL_VERSION",
    "rocm-root": "ROCM_ROOT",
    "rocblas-tensile": "ROCBLAS_TENSILE_LIBPATH",
    "import-line": "import %s",
    "default-optimizations": "with_default_optimizations",
    "api-v2": "tf_api_version",
    "host-python2": "host_force_python",
    "test-lines": "test_size_filters",
    "flaky-tests": "flaky_test_attempts",
    "test-configs": "test:v1",
    "excluded-tags": "oss_excluded",
}
# The gRPC revisions that define a gettid of their own, unless the checkout patches them.
_GRPC_WITH_GETTID = r'name = "grpc",(?![^\]]*patch_file)[^\]]*(v1\.13\.0|69b6c04|4566c2a)'
# These two call cudaGraphDebugDotPrint with no test for the version.
_OLDEST_CUDA = {"2.12": {"cuda": "11.3"}, "2.13": {"cuda": "11.3"}}
_XNNPACK_COMMITS = {"b9d4073": 0, "bbbaa73": 0, "dcbfffb": 1, "50037f8": 2}  # how many switches each has


def recognise(tree: Tree) -> bool:
    return tree.has("configure.py", "tensorflow/tensorflow.bzl") or tree.has(
        "configure.py", "tensorflow/core/public/version.h"
    )


def read(tree: Tree) -> Target:
    script = tree.text("configure.py")
    version = capture(r'^TF_VERSION = "([\d.]+)', tree.text("tensorflow/tf_version.bzl")) or macros(
        tree.text("tensorflow/core/public/version.h"), "TF_MAJOR_VERSION", "TF_MINOR_VERSION", "TF_PATCH_VERSION"
    )
    if "TF_NEED_ROCM" not in script:
        raise Refusal(
            f"{tree.root} holds TensorFlow {version or 'of an unknown version'}, older than 1.12, the oldest that "
            "the wizard knows. Use its own ./configure."
        )
    marks = marked(script, _SCRIPT)
    rc = tree.rc("tools/bazel.rc" if "import-line" in marks else ".bazelrc")
    marks |= rules.traits(tree, rc) | _build_marks(tree)
    dependencies = tree.text("tensorflow/workspace2.bzl")
    marks |= marked(dependencies, {"old-upb": "upb-9effcbc"})
    xnnpack = capture(r"XNNPACK-(\w{7})", dependencies)
    bounds = re.search(r"check_bazel_version\('([\d.]+)'(?:, '([\d.]+)')?", script) or re.search(
        r"MIN_BAZEL_VERSION = '([\d.]+)'\s+_TF_MAX_BAZEL_VERSION = '([\d.]+)'", script
    )
    pythons = tree.pythons()
    return describe(
        version,
        tree.root,
        rc,
        marks,
        pythons=pythons,
        bazel=tree.bazel() or _tested(version).get("bazel") or (bounds[1] if bounds else ""),
        bazel_range=tuple(filter(None, bounds.groups())) if bounds else (),
        downloads=rules.downloads(tree),
        python_packages=() if pythons else requirements.python_packages(tree),
        packaging_modules=requirements.packaging_modules(tree),
        programs=requirements.programs(tree),
        cuda_libraries=rules.cuda_libraries(tree) if "cuda-search" in marks else (),
        rocm_libraries=rules.rocm_libraries(tree),
        instruction_sets=rules.ALL_INSTRUCTION_SETS[: _XNNPACK_COMMITS.get(xnnpack, 4) if pythons else 0],
        system_libs=strings(tree.text("third_party/systemlibs/syslibs_configure.bzl"), "VALID_LIBS"),
        rocm_clangs=rules.rocm_clangs(tree),
        ndk_api=capture(r"var_default='(\d\d)'", script),
        ios_links={
            **{path: f"{path}.apple" for path in strings(script, "APPLE_BAZEL_FILES")},
            **{os.path.basename(path): path for path in strings(script, "IOS_FILES")},
        },
        needs=rules.needs(tree, marks),
    )


def describe(version: str, root: str, rc: Rc, marks: set[str], **facts: Any) -> Target:
    """Completes the record, for a checkout and for a built-in release alike."""
    marks = marks | {"python-path", "cc-library"}
    marks |= {"python-download"} if facts["pythons"] else {"python-genrules"}
    marks |= set() if "wheel-target" in marks else {"python-script"}
    marks |= set() if "cuda-download" in marks else {"tensorrt"}
    flags = [flag.value for flag in rc.evaluate().flags]
    if any("c++17" in flag for flag in flags):
        marks.add("c++17")
    if any(flag.startswith("-Werror") for flag in flags):
        marks.add("werror")
    marks |= {"links-driver"} if "cuda-search" in marks and "cuda-roots" not in marks else set()
    return Target(
        "tensorflow",
        "TensorFlow",
        version,
        root,
        ".tf_configure.bazelrc",
        rc,
        cast(frozenset[Trait], frozenset(marks)),
        _commands(marks, rc),
        tested=_tested(version),
        oldest={"capability": "3.5", **_OLDEST_CUDA.get(data.series(version), {})},
        lines=_lines(marks, rc),
        wheel="tensorflow",
        faults=data.faults("tensorflow", version),
        **facts,
    )


def _tested(version: str) -> dict[str, str]:
    return dict(data.table("tested").get(data.series(version), {}))


def _build_marks(tree: Tree) -> set[str]:
    wheel_rule = tree.text(f"{_PACKAGE}/utils/tf_wheel.bzl")
    api_rule = tree.text("tensorflow/python/tools/api/generator2/generate_api.bzl")
    packaging = tree.text(f"{_PACKAGE}/build_pip_package.sh", f"{_PACKAGE}/build_pip_package.py")
    system_nccl = tree.text("third_party/nccl/system.BUILD.tpl")
    build_macros = tree.text("tensorflow/tensorflow.bzl")
    present = {
        "python2-exports": "init_%s" in build_macros,
        "unpinned-bazel": not tree.bazel(),
        "grpc-gettid": bool(re.search(_GRPC_WITH_GETTID, tree.text("tensorflow/workspace.bzl"))),
        "mpi-code": tree.has("third_party/mpi/mpi.bzl"),
        "wheel-target": 'name = "wheel"' in tree.text(f"{_PACKAGE}/BUILD", f"{_PACKAGE}/BUILD.bazel"),
        "patchelf": "patchelf" in packaging,
        "patchelf-without-path": bool(wheel_rule) and "use_default_shell_env" not in wheel_rule,
        "python-without-path": bool(api_rule) and "use_default_shell_env" not in api_rule,
        "broken-system-nccl": "@org_tensorflow//tensorflow/platform/" in system_nccl,
    }
    return {name for name, there in present.items() if there}


def _commands(marks: Collection[str], rc: Rc) -> dict[str, str]:
    library = {"goal=libtensorflow-cc": "{bazel} build //tensorflow:libtensorflow_cc.so"}
    if "wheel-target" not in marks:
        script = f"bazel-bin/{_PACKAGE}/build_pip_package"
        return {**library, "": f"{{bazel}} build //{_PACKAGE}:build_pip_package && {script} dist"}
    wheel = f"{{bazel}} build //{_PACKAGE}:wheel --repo_env=WHEEL_NAME=tensorflow"
    return {
        **library,
        "accelerator=cuda": wheel + " --config=cuda_wheel" * rc.defines("cuda_wheel"),
        "accelerator=rocm": f"{wheel}_rocm",
        "": f"{wheel}_cpu",
    }


def _lines(marks: Collection[str], rc: Rc) -> dict[str, tuple[str, ...]]:
    always = {
        "default-optimizations": "build:opt --define with_default_optimizations=true",
        "api-v2": "build:v2 --define=tf_api_version=2",
        "flaky-tests": "test --flaky_test_attempts=3",
        "test-lines": "test --test_size_filters=small,medium",
    }
    by_config = rc.defines("xla") and "default-optimizations" in marks
    lines = {
        "": tuple(line for mark, line in always.items() if mark in marks),
        "xla=on": ("build --config=xla" if by_config else "build --define=with_xla_support=true",),
        "xla=off": ("build --define=with_xla_support=false",),
        "ignite=on": ("build --define with_ignite_support=true",),
    }
    if "host-python2" in marks:
        lines["python-version=2.7"] = ("build --host_force_python=PY2",)
    if "test-lines" in marks:
        mac = ["-gpu", "-nomac", "-no_mac", *["-mac_excluded"] * ("excluded-tags" in marks)]
        lines["system=Darwin"] = _test_filters(marks, mac)
        lines["system=Linux accelerator=cpu"] = _test_filters(marks, ["-gpu"])
        lines["system=Linux accelerator=cuda|rocm"] = (
            "test --test_env=LD_LIBRARY_PATH",
            *_test_filters(marks, ["-no_gpu"]),
        )
    return lines


def _test_filters(marks: Collection[str], platform: list[str]) -> tuple[str, ...]:
    if "test-configs" not in marks:  # stock writes a general pair first, which this pair then replaces
        return tuple(f"test --{kind}_tag_filters={','.join(platform)}" for kind in ("test", "build"))
    tags = ",".join(["-benchmark-test", "-no_oss", *["-oss_excluded"] * ("excluded-tags" in marks), *platform])
    return tuple(
        f"test:{config} --{kind}_tag_filters={tags}{serial}{only}"
        for config, only in (("v1", ""), ("v2", ",-v1only"))
        for kind, serial in (("test", ",-oss_serial"), ("build", ""))
    )
