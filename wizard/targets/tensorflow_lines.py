"""TensorFlow's build command, and the rc lines that its stock configure writes besides the answers."""

from detectors.python import Series
from wizard.model.alternatives import Accelerator, Goal
from wizard.model.choices import Choices
from wizard.model.plan import RcLine
from wizard.model.recipe import Canary, Recipe
from wizard.model.target import Extras, Target
from wizard.model.traits import Trait
from wizard.options.table import ACCELERATOR, GOAL, IGNITE, PYTHON_VERSION, XLA

_PACKAGE = "tensorflow/tools/pip_package"
_FIRST_WITH_CUDA_EXTRA = (2, 14)
_UPB = Canary("a C library", ("@upb//:upb",))
_XNNPACK = Canary("code for new instruction sets", ("@XNNPACK//:avx512vbmi_prod_microkernels",))
_PYTHON_EXTENSION = Canary(
    "a Python extension", ("//tensorflow/python/autograph/impl/testing:pybind_for_testing.so",), only_compile=False
)
_FIXED_LINES = {
    Trait.DEFAULT_OPTIMIZATIONS: "build:opt --define with_default_optimizations=true",
    Trait.API_V2: "build:v2 --define=tf_api_version=2",
    Trait.FLAKY_TESTS: "test --flaky_test_attempts=3",
    Trait.TEST_LINES: "test --test_size_filters=small,medium",
}


def recipe(choices: Choices) -> Recipe:
    target, suffix = choices.target, "dylib" if choices.host.is_macos else "so"
    if choices[GOAL] is Goal.TFLITE:
        library = f"bazel-bin/tensorflow/lite/c/libtensorflowlite_c.{suffix}"
        headers = "tensorflow/lite/c/c_api.h"
        return Recipe(("//tensorflow/lite/c:tensorflowlite_c",), (library, headers), canaries=(_XNNPACK,))
    if choices[GOAL] is Goal.CC_LIBRARY:
        results = ("bazel-bin/tensorflow/libtensorflow_cc.so", "bazel-bin/tensorflow/include")
        words = ("//tensorflow:libtensorflow_cc.so", "//tensorflow:install_headers")
        return Recipe(words, results, canaries=(_UPB, _XNNPACK))

    wants_cuda = choices[ACCELERATOR] is Accelerator.CUDA
    has_extra = target.version is not None and target.version.release >= _FIRST_WITH_CUDA_EXTRA
    wheel = Recipe((), module="tensorflow", extra="and-cuda" if wants_cuda and has_extra else "")
    if not target.has(Trait.WHEEL_TARGET):
        return wheel._replace(
            words=(f"//{_PACKAGE}:build_pip_package",),
            packaging=(f"bazel-bin/{_PACKAGE}/build_pip_package", "dist"),
            results=("dist/*.whl",),
            canaries=(_UPB, _XNNPACK, _PYTHON_EXTENSION),
        )
    name = "tensorflow" if wants_cuda else f"tensorflow_{choices[ACCELERATOR]}"
    flags = [f"--repo_env=WHEEL_NAME={name}"]
    if wants_cuda and target.rc.defines("cuda_wheel"):
        flags.append("--config=cuda_wheel")
    return wheel._replace(
        words=(f"//{_PACKAGE}:wheel", *flags),
        results=(f"bazel-bin/{_PACKAGE}/wheel_house/*.whl",),
        canaries=(_UPB, _XNNPACK),  # here every Python extension links the whole of TensorFlow
    )


def extras(choices: Choices) -> Extras:
    target = choices.target
    lines = [RcLine(text) for trait, text in _FIXED_LINES.items() if target.has(trait)]
    if choices.applies(XLA):
        lines.append(RcLine(_xla_line(choices), XLA))
    if choices[IGNITE]:
        lines.append(RcLine("build --define with_ignite_support=true", IGNITE))
    if target.has(Trait.HOST_PYTHON2) and choices[PYTHON_VERSION] == Series(2, 7):
        lines.append(RcLine("build --host_force_python=PY2", PYTHON_VERSION))
    if target.has(Trait.TEST_LINES):
        lines += map(RcLine, _test_lines(choices))
    return Extras(lines)


def _xla_line(choices: Choices) -> str:
    if not choices[XLA]:
        return "build --define=with_xla_support=false"
    if choices.target.selects_xla_by_config:
        return "build --config=xla"
    return "build --define=with_xla_support=true"


def _test_lines(choices: Choices) -> list[str]:
    """They keep `bazel test` from running the tests that this build cannot pass."""
    target = choices.target
    if choices.host.is_macos:
        tags = ["-gpu", "-nomac", "-no_mac"]
        if target.has(Trait.EXCLUDED_TAGS):
            tags.append("-mac_excluded")
        return _tag_filters(target, tags)
    if choices[ACCELERATOR] is Accelerator.CPU:
        return _tag_filters(target, ["-gpu"])
    return ["test --test_env=LD_LIBRARY_PATH", *_tag_filters(target, ["-no_gpu"])]


def _tag_filters(target: Target, platform_tags: list[str]) -> list[str]:
    if not target.has(Trait.TEST_CONFIGS):  # stock writes a general pair first, which this pair then replaces
        tags = ",".join(platform_tags)
        return [f"test --test_tag_filters={tags}", f"test --build_tag_filters={tags}"]
    general_tags = ["-benchmark-test", "-no_oss"]
    if target.has(Trait.EXCLUDED_TAGS):
        general_tags.append("-oss_excluded")
    tags = ",".join(general_tags + platform_tags)
    return [
        f"test:v1 --test_tag_filters={tags},-oss_serial",
        f"test:v1 --build_tag_filters={tags}",
        f"test:v2 --test_tag_filters={tags},-oss_serial,-v1only",
        f"test:v2 --build_tag_filters={tags},-v1only",
    ]
