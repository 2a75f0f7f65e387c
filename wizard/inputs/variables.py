"""Options as variables: stock configure's where it understands the value, and otherwise our own.

The environment, the env file and a taken-over rc are all read through here.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wizard.inputs.layers import Layer, Value
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, listed, note, warning
from wizard.options import OPTIONS, Option, Place, parse
from wizard.options.parsers import switch
from wizard.targets.target import Target

# Read below, by hand, or of no consequence once the rest is known.
_OTHERS = [
    "TF_NEED_CLANG",
    "TF_NVCC_CLANG",
    "CUDA_NVCC",
    "TF_DOWNLOAD_CLANG",
    "TF_NEED_COMPUTECPP",
    "TF_CUDA_CONFIG_REPO",
    "HOST_C_COMPILER",
    "HOST_CXX_COMPILER",
    "NCCL_HDR_PATH",
    "USE_DEFAULT_PYTHON_LIB_PATH",
    "TF_IGNORE_MAX_BAZEL_VERSION",
    "ANDROID_NDK_VERSION",
    "TF_ENABLE_MLIR_GENERATED_GPU_KERNELS",
    "COMPUTECPP_TOOLKIT_PATH",
    "TF_ROCM_CLANG",
]
STOCK = frozenset([*_OTHERS, *(name for option in OPTIONS.values() for name in option.stock)])
BY_HAND = ("accelerator", "compiler", "cuda-compiler")
_OUR_PREFIXES = ("TF_CU", "TF_N", "TF_PY", "TF_RO", "TF_SY", "TF_TE", "HERMETIC_", "LOCAL_", "CONFIGURE_WIZARD_")
_EVERYBODYS = ("PREFIX", "LIBDIR", "INCLUDEDIR", "MPI_HOME", "ROCM_PATH", "ANDROID_NDK_HOME", "ANDROID_SDK_HOME")


class Setting(NamedTuple):
    text: str
    source: str  # its name, or its file and line


def spellings(option: Option, target: Target) -> tuple[str, ...]:
    """The stock variables that this release reads for an option. The first is the one to write."""
    stock, name = option.stock, option.name
    if name in target.variables:
        return (target.variables[name],)
    if (option.needs and not target.has(option.needs)) or name in BY_HAND:
        return ()
    if name == "python-version":
        return (stock[::-1] if target.has("cuda-download") else stock) * target.has("python-download")
    if name == "mpi":
        return stock * target.has("mpi-code")
    if name == "cuda-search-paths":
        return stock * target.has("cuda-roots")
    if option.group == "CUDA" and len(stock) == 2:
        fallback = stock[:1] * (name == "cuda-capabilities")
        return (stock[1], *fallback) if target.has("cuda-download") else stock[:1]
    return stock


def encode(choices: Choices, values: Mapping[str, str]) -> dict[str, str]:
    target = choices.target
    found: dict[str, str] = {}
    for name, text in values.items():
        option = OPTIONS[name]
        stock = spellings(option, target)
        if name == "accelerator":
            found |= {variable: str(int(text == "cuda")) for variable in ("TF_NEED_CUDA", *stock)}
            found["TF_NEED_ROCM"] = str(int(text == "rocm"))
        elif name == "compiler":
            found |= _compiler_variables(choices, text)
        elif name == "cuda-compiler":
            found["TF_CUDA_CLANG"] = str(int(text == "clang"))
        elif stock:
            found[stock[0]] = str(int(text == "on")) if option.kind == "switch" else text
        else:
            found[option.variable] = text
    return found | ({"TF_NEED_COMPUTECPP": "0"} if choices.on("sycl") else {})


def _compiler_variables(choices: Choices, path: str) -> dict[str, str]:
    family = choices.compiler.family if choices.compiler and path != "hermetic" else ""
    own = {OPTIONS["compiler"].variable: path}
    if choices["accelerator"] == "cuda":
        pairs = {("clang", "clang"): "CLANG_CUDA_COMPILER_PATH", ("gcc", "nvcc"): "GCC_HOST_COMPILER_PATH"}
        name = pairs.get((family, choices["cuda-compiler"]))
        return {name: path} if name else own
    if not choices.target.has("prefers-clang"):
        return own
    return {"TF_NEED_CLANG": "1", "CLANG_COMPILER_PATH": path} if family == "clang" else {"TF_NEED_CLANG": "0", **own}


class _Reader:
    def __init__(self, settings: Mapping[str, Setting], target: Target, origin: str, place: Place) -> None:
        self.settings = {name: setting for name, setting in settings.items() if setting.text}
        self.target, self.origin, self.place = target, origin, place
        self.values: dict[str, Value] = {}
        self.findings: list[Finding] = []

    def take(self, option: str, variable: str, text: str = "") -> None:
        """`text` is what the variable comes to, if that is not its own value."""
        if option in self.values or not (setting := self.settings.get(variable)):
            return
        try:
            self.values[option] = Value(
                parse(OPTIONS[option], text or setting.text, self.place), self.origin, setting.source, True
            )
        except ValueError as reason:
            self.bad(variable, str(reason), option)

    def switch(self, variable: str) -> str:
        try:
            return switch(self.settings[variable].text) if variable in self.settings else ""
        except ValueError as reason:
            self.bad(variable, str(reason))
            return ""

    def bad(self, variable: str, reason: str, *options: str) -> None:
        found = error(
            "bad-value",
            f"{self.settings[variable].source}: {reason.rstrip('.')}.",
            "Correct it, or unset it.",
            *options,
        )
        self.findings += [found] * (found not in self.findings)


def decode(settings: Mapping[str, Setting], target: Target, origin: str, place: Place, any_release: bool) -> Layer:
    """With `any_release` every spelling counts, as in saved choices. Otherwise only those that this release reads."""
    reader = _Reader(settings, target, origin, place)
    for option in OPTIONS.values():
        reader.take(option.name, option.variable)
    _accelerator(reader)
    _compilers(reader)
    _leftovers(reader)
    for option in OPTIONS.values():
        if option.name not in BY_HAND:
            for variable in (*spellings(option, target), *option.stock * any_release):
                reader.take(option.name, variable)
    if reader.values.get("nccl-version", Value("", "")).text.split(".")[0] == "1":  # how 1.12 asks for the download
        del reader.values["nccl-version"]
    return Layer(reader.values, [*reader.findings, *_unread(reader, any_release)])


def _accelerator(reader: _Reader) -> None:
    names = {"TF_NEED_CUDA": "cuda", "TF_NEED_ROCM": "rocm"}
    if own := reader.target.variables.get("accelerator"):
        names = {own: "cuda", **names}
    wanted = {value: name for name, value in names.items() if reader.switch(name) == "on"}
    if len(wanted) > 1:
        sources = " and ".join(reader.settings[name].source for name in wanted.values())
        message = f"{sources} are both on, and a build has CUDA or ROCm, not both."
        reader.findings.append(error("choices-conflict", message, "Turn one off, or use --accelerator.", "accelerator"))
        return
    for value, name in wanted.items():
        reader.take("accelerator", name, value)
    for name, value in names.items():
        if value == "cuda" and reader.switch(name) == "off":
            reader.take("accelerator", name, "cpu")


def _compilers(reader: _Reader) -> None:
    accelerator = reader.values.get("accelerator", Value("", "")).text
    by_clang, clang = reader.switch("TF_CUDA_CLANG"), reader.switch("TF_NEED_CLANG")
    if accelerator == "cuda" or (not accelerator and by_clang):
        clang_host = reader.switch("TF_NVCC_CLANG") == "on"
        for name in ("TF_NVCC_CLANG", "CUDA_NVCC"):
            if reader.switch(name) == "on":
                reader.take("cuda-compiler", name, "nvcc")
        if by_clang:
            reader.take("cuda-compiler", "TF_CUDA_CLANG", "clang" if by_clang == "on" else "nvcc")
        if by_clang != "off" or clang_host:
            reader.take("compiler", "CLANG_CUDA_COMPILER_PATH")
        if by_clang != "on":
            reader.take("compiler", "GCC_HOST_COMPILER_PATH")
        if by_clang == "off" and not clang_host:
            reader.take("compiler", "TF_CUDA_CLANG", "gcc")
        return
    if reader.switch("TF_NEED_OPENCL_SYCL") == "on":
        reader.take("compiler", "HOST_C_COMPILER")
    if clang != "off":
        reader.take("compiler", "CLANG_COMPILER_PATH")
    if accelerator == "rocm" and clang != "on":
        reader.take("compiler", "GCC_HOST_COMPILER_PATH")
    if clang and reader.target.has("prefers-clang"):
        reader.take("compiler", "TF_NEED_CLANG", "clang" if clang == "on" else "gcc")


def _leftovers(reader: _Reader) -> None:
    """Stock variables that have no option of their own."""
    target, accelerator = reader.target, reader.values.get("accelerator", Value("", "")).text
    reader.take("ignore", "TF_IGNORE_MAX_BAZEL_VERSION", "bazel-version")
    if reader.switch("TF_DOWNLOAD_CLANG") == "on" and not target.has("prefers-clang"):
        reader.take("bazel-flag", "TF_DOWNLOAD_CLANG", "--config=download_clang --action_env=TF_DOWNLOAD_CLANG=1")
    if accelerator == "rocm" and reader.switch(name := "TF_ENABLE_MLIR_GENERATED_GPU_KERNELS") == "on":
        reader.take("bazel-flag", name, "--define=tensorflow_enable_mlir_generated_gpu_kernels=1")
    if (
        target.has("sycl")
        and reader.switch("TF_NEED_OPENCL_SYCL") == "on"
        and reader.switch("TF_NEED_COMPUTECPP") != "off"
    ):
        message = "SYCL through ComputeCpp is not supported: its maker has withdrawn it."
        reader.findings.append(error("unsupported", message, "Set TF_NEED_COMPUTECPP=0 for triSYCL, or turn SYCL off."))
    if accelerator == "cuda" and target.has("cuda-search") and "TF_CUDA_CONFIG_REPO" in reader.settings:
        message = "TF_CUDA_CONFIG_REPO makes the rules take a ready-made configuration, and ignore every CUDA choice."
        reader.findings.append(
            error("unsupported", message, "Unset it, or if that is what you want: --ignore=unsupported")
        )


def _unread(reader: _Reader, any_release: bool) -> Iterator[Finding]:
    target = reader.target
    read = {name for option in OPTIONS.values() for name in (*spellings(option, target), option.variable)}
    read |= {*_OTHERS, *_EVERYBODYS, *(name for option in BY_HAND for name in OPTIONS[option].stock)}
    if any_release:
        read |= STOCK
    unread = []
    for name, setting in reader.settings.items():
        if name in read or setting.text.lower() in ("0", "false", "no", "n"):
            continue
        if name in STOCK or name.startswith("TF_NEED_"):
            unread.append(name)
        elif name.startswith(_OUR_PREFIXES):
            import difflib

            for close in difflib.get_close_matches(name, sorted(read), 1, 0.92):
                yield warning(
                    "variable-misspelt", f"{setting.source} means nothing to the build.", f"Did you mean {close}?"
                )
    if unread:
        yield note("variable-unread", f"{target.title} does not read {listed(unread, 'or')}.", "Nothing to do.")
