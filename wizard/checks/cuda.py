"""The CUDA toolkit, local or downloaded."""

from collections.abc import Iterator, Sequence

from packaging.version import Version

from wizard.checks import gpus, libraries, tested
from wizard.checks.advice import cuda_packages, install
from wizard.model.choices import Choices, Cuda
from wizard.model.findings import Finding, error, listed, note
from wizard.targets.target import Target, Trait

_TOOLKIT = ("cuda-path", "cuda-version")
# The first CUDA that the searching rules cannot use, by the newest thing that they know.
_FIRST_UNKNOWN: dict[Trait, str] = {
    "cuda-12": "13",
    "cuda-11.1": "12",
    "cuda-11.0": "11.1",
    "cuda-roots": "11",
    "cuda": "10.1",
}
OWN_HEADER = "the toolkit's"
_FAR_AHEAD = 4  # minor versions: 12.9 breaks sources that were written for 12.5, and 12.8 does not


def check(choices: Choices) -> Iterator[Finding]:
    target = choices.target
    if choices["accelerator"] == "cuda" and (choices.host.system != "Linux" or not target.has("cuda")):
        where = "on macOS" if target.has("cuda") else "any more"
        fix = "Build for the CPU, or use Linux and a release that has CUDA."
        yield error("accelerator-unsupported", f"{target.title} has no CUDA build {where}.", fix, "accelerator")
    if choices["cuda-source"] == "hermetic" and not target.has("cuda-download"):
        yield error("cuda-missing", f"{target.title} cannot download CUDA.", "Use a local toolkit.", "cuda-source")
    if choices.cuda:
        yield from fit(choices, choices.cuda)


def absent(choices: Choices, roots: Sequence[str]) -> Finding:
    major, minor, *_ = f"{choices.target.tested.get('cuda', '12.4')}.0".split(".")
    package = f"cuda-toolkit-{major}-{minor}"
    fix = install(choices, package, conda=f"cuda-toolkit={major}.{minor} cudnn")
    if choices.target.has("cuda-download"):
        fix = f"Let Bazel download it with --cuda-source=hermetic, or: {fix}"
    message = f"No CUDA toolkit is in {listed(roots, 'or')}." if roots else "No CUDA toolkit was found."
    return error("cuda-missing", message, fix, "cuda-search-paths" if roots else "cuda-source", "cuda-path")


def fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    yield from toolkit_fit(choices, cuda)
    yield from libraries.cudnn_fit(choices, cuda)


def toolkit_fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    target = choices.target
    if cuda.toolkit:
        yield from _components(choices, cuda)
        yield from nvml_fit(choices, cuda)
    else:
        yield from libraries.listed_download(target, "cuda", cuda.version)
        if target.has("no-tegra") and choices.host.places("/etc/nv_tegra_release"):
            message = f"{target.title} would download CUDA for Arm servers, and this is a Jetson."
            yield error("download-platform", message, "Use JetPack's toolkit: --cuda-source=local", "cuda-source")
    yield from _age(target, cuda)
    yield from gpus.fit(choices, cuda)


def _components(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    toolkit = cuda.toolkit
    assert toolkit
    if toolkit.problem:
        yield error(
            "cuda-components", f"{toolkit.problem}.", "Install this toolkit again, or choose another.", *_TOOLKIT
        )
    if missing := [name for name in toolkit.missing if name not in ("nvml.h", "nvprune")]:
        runtime_only = " It looks like a runtime install, as in a -runtime image." * ("nvcc" in missing)
        message = f"CUDA {toolkit.version} in {toolkit.path} lacks {listed(missing)}.{runtime_only}"
        yield error("cuda-components", message, cuda_packages(choices, cuda, missing), *_TOOLKIT)
        return
    there = {name.partition(".so")[0] for name in toolkit.layout.libraries}
    if absent := [f"lib{name}" for name in choices.target.cuda_libraries if f"lib{name}" not in there]:
        message = (
            f"{choices.target.title} links {listed(absent)}, which CUDA {toolkit.version} in {toolkit.path} lacks."
        )
        fix = f"Use a complete CUDA {choices.target.tested.get('cuda', 'toolkit')}."
        yield error("cuda-components", message, fix, *_TOOLKIT)


def nvml_fit(choices: Choices, cuda: Cuda) -> Iterator[Finding]:
    toolkit = cuda.toolkit
    if not toolkit or not choices.target.has("nvml"):
        return
    fix = cuda_packages(choices, cuda, ["nvml.h"])
    if not cuda.nvml:
        message = f"{choices.target.title} includes nvml.h, and {toolkit.path} lacks it."
        yield error("nvml-header", message, fix, "nvml-header", *_TOOLKIT)
    elif cuda.nvml.version != toolkit.version.major and cuda.nvml.how != OWN_HEADER:
        message = f"{cuda.nvml.path} belongs to CUDA {cuda.nvml.version}, and the toolkit is {toolkit.version}."
        yield error("nvml-header", message, fix, "nvml-header")


def _age(target: Target, cuda: Cuda) -> Iterator[Finding]:
    series = cuda.series
    own_text = target.own_download("cuda", series.major) or target.tested.get("cuda", "")
    own = Version(own_text or str(series))
    fix = f"Use CUDA {own_text}, or another release." if own_text else "Use another CUDA, or another release."
    limits = (limit for trait, limit in _FIRST_UNKNOWN.items() if target.has(trait))
    oldest = target.oldest.get("cuda", "11" if target.has("c++17") else "9")
    if target.has("cuda-search") and series >= Version(limit := next(limits)):
        message = f"The rules of {target.title} cannot use CUDA {limit} or later."
        yield error("cuda-too-new", message, fix, *_TOOLKIT)
        return
    if series < Version(oldest):
        yield error("cuda-too-old", f"{target.title} needs CUDA {oldest} or later, not {series}.", fix, *_TOOLKIT)
        return
    # A project with no table of tested versions is tested with its own download, and supports that major.
    digits = 2 if "cuda" in target.tested or series > own else 1
    row = tested.Row("CUDA", own_text, digits, "cuda-too-old", "cuda-too-new", _TOOLKIT)
    is_far = series.minor - own.minor >= _FAR_AHEAD or (series.major > own.major and not target.has("cuda-search"))
    risk = "Its source is likely to need changes for that." if is_far else ""
    yield from tested.compare(target, row, series, fix, risk)
    if not is_far and series.release > own.release[:2] and len(own.release) > 1:
        message = f"{target.title} was tested with CUDA {own_text}, and its source may need changes for {series}."
        yield note("cuda-too-new", message, f"If a kernel fails: {fix}", *_TOOLKIT)
