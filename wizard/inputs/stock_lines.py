"""What the lines that configure scripts write mean, as stock variables."""

import os
import re
import shlex

from wizard.bazelrc.evaluate import Flag
from wizard.bazelrc.syntax import Line, comment, flag, flags
from wizard.inputs.stock_names import STOCK_VARIABLES
from wizard.inputs.variables import Setting
from wizard.model.file_names import STATE_FOLDER
from wizard.model.option import Carrier
from wizard.options.table import CACHE, CUDA_PATH, CUDA_SOURCE, CXX11_ABI, NCCL, OPTIONS

_CUDA = {"TF_NEED_CUDA": "1"}
_CLANG = {"TF_NEED_CUDA": "1", "TF_CUDA_CLANG": "1"}
_NVCC = {"TF_NEED_CUDA": "1", "TF_NVCC_CLANG": "1"}
_ROCM = {"TF_NEED_ROCM": "1"}
# What a flag that a configure script writes comes to. Nothing: the wizard writes it again where it is needed.
_MEANINGS: dict[str, dict[str, str]] = {
    "config=cuda": _CUDA,
    "config=cuda12": _CUDA,
    "config=cuda13": _CUDA,
    "config=cuda_clang": _CLANG,
    "config=cuda_clang_local": _CLANG,
    "config=build_cuda_with_clang": _CLANG,
    "config=cuda_nvcc": _NVCC,
    "config=nvcc_clang": _NVCC,
    "config=cuda_nvcc_clang_local": _NVCC,
    "config=build_cuda_with_nvcc": _NVCC,
    "config=rocm": _ROCM,
    "config=rocm_clang_local": _ROCM,
    "config=rocm_clang_hermetic": _ROCM,
    "config=tensorrt": {"TF_NEED_TENSORRT": "1"},
    "config=nonccl": {NCCL.variable: "off"},
    "config=sycl": {"TF_NEED_OPENCL_SYCL": "1"},
    "config=xla": {"TF_ENABLE_XLA": "1"},
    "config=None": {"TF_NEED_MPI": "1"},
    "config=clang_local": {},
    "define=with_xla_support=true": {"TF_ENABLE_XLA": "1"},
    "define=with_xla_support=false": {"TF_ENABLE_XLA": "0"},
    "define=with_ignite_support=true": {"TF_NEED_IGNITE": "1"},
    "define=with_mpi_support=true": {"TF_NEED_MPI": "1"},
    "cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0": {CXX11_ABI.variable: "0"},
    "cxxopt=-D_GLIBCXX_USE_CXX11_ABI=1": {CXX11_ABI.variable: "1"},
    "copt=-Wno-gnu-offsetof-extensions": {},
    "host_copt=-Wno-gnu-offsetof-extensions": {},
    "copt=-Wno-c23-extensions": {},
    "host_copt=-Wno-c23-extensions": {},
}
_COMPILER_VARIABLES = ("CC", "CXX", "BAZEL_COMPILER")
# Lines that stock configure writes whatever the answers, or that define a config for an answer of no.
_FIXED = re.compile(
    r"(build|test)(:v[12])? (test|build)_tag_filters=(-(benchmark-test|no_oss|oss_\w+|(no_)?gpu|no_?mac|mac_excluded"
    r"|v1only|(rocm|cuda|sycl|oneapi)-only),?)+"
    r"|test (flaky_test_attempts=3|test_size_filters=small,medium|test_env=LD_LIBRARY_PATH)"
    r"|build:(opt|v2|xla|ignite|None) define=(with_default_optimizations=true|tf_api_version=2"
    r"|with_(xla|ignite|mpi)_support=true)"
    r"|build:opt (host_copt=.*|compilation_mode=opt)|build host_force_python=PY2|test config=(cuda|cuda_clang)"
)


_GPU_CONFIG = re.compile(r"(build|common)(:(?!\w*official)(cuda|nvcc|rocm|tensorrt|using_)\w*)?")


def _variables_by_rc_name(*carriers: Carrier) -> dict[str, str]:
    """For the options that one rc line holds: from the name in that line to a variable that `decode` reads."""
    found = {}
    for option in OPTIONS:
        setting = option.facts.rc
        if setting and setting.carrier in carriers:
            found[setting.name] = setting.name if setting.name in STOCK_VARIABLES else option.variable
    return found


_BY_FLAG = _variables_by_rc_name(Carrier.FLAG, Carrier.STARTUP_FLAG) | {"python_path": "PYTHON_BIN_PATH"}
_BY_VARIABLE = _variables_by_rc_name(Carrier.ACTION_ENV, Carrier.REPO_ENV, Carrier.TOOL_ENV)
_BY_DEFINE = _variables_by_rc_name(Carrier.DEFINE)


class LineReader:
    """Sorts each flag of each line into a setting, a flag to drop, or one to keep."""

    def __init__(self) -> None:
        self.settings: dict[str, Setting] = {}
        self.kept: list[str] = []
        self.dropped: list[Flag] = []  # the wizard writes these itself, if the build has a use for them
        self._opt_flags: list[str] = []
        self._cache_flag = ""

    def read(self, line: Line, generated: bool = False) -> None:
        on_line = list(flags(line.words))
        rest = [(name, value) for name, value in on_line if not self._take(line, name, value)]
        if generated:
            self.dropped += [Flag(name, value or "", line) for name, value in rest]
        elif rest == on_line:
            self.kept.append(line.text)
        elif rest:
            self.kept.append(" ".join([line.section, *(flag(name, value) for name, value in rest), *comment(line)]))
        else:
            self.kept += comment(line)

    def _take(self, line: Line, name: str, value: str | None) -> bool:
        """Whether a flag is one that the wizard writes."""
        if line.section in ("build", "common", "startup") and self._take_plain(line, name, value):
            return True
        value = value or ""
        if line.section == "build:opt" and name == "copt":
            self._opt_flags.append(value)
            self._set(line, {"CC_OPT_FLAGS": shlex.join(self._opt_flags)})
            return True
        if "=" in value and _GPU_CONFIG.fullmatch(line.section) and self._take_assignment(line, name, value):
            return True
        if not _FIXED.fullmatch(f"{line.section} {name}={value}"):
            return False
        if name != "config" and value not in self._opt_flags:
            self.dropped.append(Flag(name, value, line))
        return True

    def _take_plain(self, line: Line, name: str, value: str | None) -> bool:
        meaning = _MEANINGS.get(f"{name}={value}")
        if meaning is not None:
            self._set(line, meaning)
        elif name in ("disk_cache", "remote_cache"):
            self._cache_flag = self._cache_flag or name
            if name != self._cache_flag:  # Bazel can use both kinds, and the option holds one
                return False
            self._set(line, {CACHE.variable: value or ""})
        elif name == "jobs" and not (value or "").isdigit():  # such as HOST_CPUS*.5
            return False
        elif name in _BY_FLAG:
            self._set(line, {_BY_FLAG[name]: "true" if value is None else value})
        else:
            return False
        return True

    def _take_assignment(self, line: Line, name: str, assignment: str) -> bool:
        variable, _, text = assignment.partition("=")
        if name == "define" and variable in _BY_DEFINE:
            self._set(line, {_BY_DEFINE[variable]: text})
            return True
        is_known = variable in STOCK_VARIABLES or variable in _BY_VARIABLE or variable in _COMPILER_VARIABLES
        if not name.endswith("_env") or not is_known:
            return False
        if f"/{STATE_FOLDER}/" in text:
            self._set(line, _behind_links(variable, text))
            return True
        self._set(line, {_BY_VARIABLE.get(variable, variable): text})
        if variable == "MPI_HOME":
            self._set(line, {"TF_NEED_MPI": "1"})
        if variable.startswith("HOST_C"):
            self.dropped.append(Flag(name, assignment, line))
        return True

    def _set(self, line: Line, values: dict[str, str]) -> None:
        self.settings |= {name: Setting(text, line.place) for name, text in values.items()}


def _behind_links(variable: str, folder: str) -> dict[str, str]:
    """A folder of links is derived, so the choice is the toolkit that it leads to."""
    if variable not in CUDA_PATH.facts.stock.every_name:
        return {}
    nvcc = f"{folder}/bin/nvcc"
    return {variable: os.readlink(nvcc)} if os.path.islink(nvcc) else {CUDA_SOURCE.variable: "local"}
