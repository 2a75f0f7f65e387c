"""cuDNN, NCCL and TensorRT, and the versions that Bazel can download."""

from collections.abc import Iterator

from packaging.version import Version

from detectors.cuda_libraries import KINDS, Library
from wizard.checks import gpus, tested
from wizard.checks.advice import cuda_packages, install
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding, error, warning
from wizard.targets.target import Target

_CUDNN = ("cudnn-version", "cudnn-path")
# For each CUDA major, the first cuDNN that was built for it and the first that no longer was.
_CUDNN_SPAN = {9: ("7", "8"), 10: ("7", "8.8"), 11: ("8", "9.11"), 12: ("8.8", "99"), 13: ("9.12", "99")}


def check(choices: Choices) -> Iterator[Finding]:
    if not choices.cuda:
        return
    for name, library in (("nccl", choices.nccl), ("tensorrt", choices.tensorrt)):
        if library:
            yield from fit(choices, name, library, choices.cuda)
    if choices.on("tensorrt") and not choices.tensorrt:
        message = f"TensorRT {choices['tensorrt-version']} is not installed.".replace("  ", " ")
        fix = "Turn it off, or unpack NVIDIA's TensorRT archive and name it with --tensorrt-path."
        yield error("tensorrt", message, fix, "tensorrt-version", "tensorrt")
    if choices.on("nccl") and not choices.nccl:
        if choices["nccl-version"]:
            fix = install(choices, "libnccl-dev", "libnccl-devel", "nccl")
            yield error("nccl", f"NCCL {choices['nccl-version']} is not installed.", fix, "nccl-version", "nccl-path")
        elif lacks_nvprune(choices):
            message = "Building NCCL needs nvprune, which the toolkit lacks."
            yield error("nccl", message, cuda_packages(choices, choices.cuda, ["nvprune"]), "nccl")


def lacks_nvprune(choices: Choices) -> bool:
    toolkit = choices.cuda and choices.cuda.toolkit
    return bool(toolkit and "nvprune" in toolkit.missing and choices.target.has("nvprune"))


def fit(choices: Choices, name: str, library: Library, cuda: Cuda | None) -> Iterator[Finding]:
    what = f"{KINDS[name].title} {library.version} in {library.path}"
    blamed = (f"{name}-path", f"{name}-version")
    if cuda and library.cuda_major and library.cuda_major != cuda.series.major:
        message = f"{what} is built for CUDA {library.cuda_major}, and this is CUDA {cuda.series}."
        yield error(name, message, f"Install its build for CUDA {cuda.series.major}.", *blamed)
    if name == "tensorrt" and library.version.major >= 9:
        message = f"{choices.target.title} uses interfaces that {what} has dropped."
        yield error(name, message, "Turn TensorRT off, or use 8.6 or earlier.", *blamed, "tensorrt")
    if name == "nccl" and choices.target.has("broken-system-nccl"):
        message = f"The build file for an installed NCCL in {choices.target.title} names a label that does not exist."
        fix = "Let Bazel build NCCL, or mend the load() in third_party/nccl/system.BUILD.tpl."
        yield warning("source-fault", message, fix, *blamed)


def cudnn_fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    target, text = choices.target, cuda.cudnn_version
    if cuda.cudnn:
        yield from fit(choices, "cudnn", cuda.cudnn, cuda)
    elif target.has("cuda-download"):
        yield from listed_download(target, "cudnn", text) if text else ()
    else:
        major = "9" if text.startswith("9") else target.tested.get("cudnn", "8")[0]
        package = f"libcudnn9-dev-cuda-{cuda.series.major}" if major == "9" else f"libcudnn{major}-dev"
        fix = install(choices, package, package.replace("-dev", "-devel"), f"cudnn={major}")
        yield error("cudnn", f"cuDNN {text} was not found.".replace("  ", " "), fix, *_CUDNN)
        return
    if not text:
        return
    version = Version(text)
    first, gone = _CUDNN_SPAN.get(cuda.series.major, ("0", "99"))
    newest = 99 if target.has("cuda-download") else 9 if target.has("cudnn-9") else 8 if target.has("cuda-11.0") else 7
    fix = "Choose another cuDNN."
    if version.major > newest:
        yield error("cudnn", f"{target.title} knows cuDNN up to {newest}, not {text}.", f"Use cuDNN {newest}.", *_CUDNN)
    elif version < Version(oldest := target.oldest.get("cudnn") or "7"):
        yield error("cudnn", f"{target.title} needs cuDNN {oldest} or later, not {text}.", fix, *_CUDNN)
    elif not Version(first) <= version < Version(gone):
        message = f"cuDNN {text} has no build for CUDA {cuda.series.major}."
        yield error("cudnn", message, fix, *_CUDNN, "cuda-version")
    else:
        row = tested.Row("cuDNN", target.tested.get("cudnn", ""), 2, "cudnn-too-old", "cudnn", _CUDNN)
        yield from tested.compare(target, row, version, f"Use cuDNN {row.tested}.")
    for item in cuda.capabilities:
        if needed := gpus.cudnn_obstacle(text, item):
            message = f"A GPU of {item.dotted} needs cuDNN {needed}, not {text}."
            yield error("capability-unsupported", message, fix, *_CUDNN, "cuda-capabilities")


def listed_download(target: Target, name: str, version: str) -> Iterator[Finding]:
    offered = target.downloads.cuda if name == "cuda" else target.downloads.cudnn
    own = target.own_download(name, version.split(".")[0])
    # Rules that we do not know have at least what was there before their own default.
    sure = (
        target.downloads.certain or name == "cudnn" or Version(version).release[:2] <= Version(own or "0").release[:2]
    )
    if version == own or not offered or (version in offered and sure):
        return

    def number(text: str) -> int:
        return sum(int(part) * 1000 ** (3 - index) for index, part in enumerate(text.split(".")))

    nearest = min(offered, key=lambda other: abs(number(other) - number(version)))
    title = "CUDA" if name == "cuda" else "cuDNN"
    if target.downloads.certain:
        message = f"{target.title} cannot download {title} {version}. It has {', '.join(sorted(offered, key=Version))}."
        found = error("download-not-listed", message, f"The nearest is {nearest}.", f"{name}-version")
        yield found._replace(change={f"{name}-version": nearest})
    else:
        message = f"The wizard does not know the rules of {target.title}, which may lack {title} {version}."
        fix = f"Run the build command with --nobuild first, which shows it. The nearest known is {nearest}."
        yield warning("download-not-listed", message, fix, f"{name}-version")
