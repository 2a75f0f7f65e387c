"""What the lines that configure scripts write mean, as stock variables."""

import os
import re
import shlex

from wizard.bazelrc.evaluate import Flag
from wizard.bazelrc.syntax import Line, comment, flag, flags
from wizard.emit.sheet import STATE
from wizard.inputs import variables
from wizard.inputs.variables import Setting
from wizard.options import OPTIONS
from wizard.resolve.workarounds import CURES

_CUDA, _CLANG = {"TF_NEED_CUDA": "1"}, {"TF_NEED_CUDA": "1", "TF_CUDA_CLANG": "1"}
_NVCC = {"TF_NEED_CUDA": "1", "TF_NVCC_CLANG": "1"}
# What a flag that a configure script writes comes to. Nothing: the wizard writes it again where it is needed.
_MEANINGS: dict[str, dict[str, str]] = {
    **dict.fromkeys(("config=cuda", "config=cuda12", "config=cuda13"), _CUDA),
    **dict.fromkeys(("config=cuda_clang", "config=build_cuda_with_clang"), _CLANG),
    **{
        f"config={name}": _NVCC for name in ("cuda_nvcc", "nvcc_clang", "cuda_nvcc_clang_local", "build_cuda_with_nvcc")
    },
    **{f"config=rocm{kind}": {"TF_NEED_ROCM": "1"} for kind in ("", "_clang_local", "_clang_hermetic")},
    "config=cuda_clang_local": _CLANG,
    "config=tensorrt": {"TF_NEED_TENSORRT": "1"},
    "config=nonccl": {OPTIONS["nccl"].variable: "off"},
    "config=sycl": {"TF_NEED_OPENCL_SYCL": "1"},
    "config=xla": {"TF_ENABLE_XLA": "1"},
    "config=None": {"TF_NEED_MPI": "1"},
    "config=clang_local": {},
    "define=with_xla_support=true": {"TF_ENABLE_XLA": "1"},
    "define=with_xla_support=false": {"TF_ENABLE_XLA": "0"},
    "define=with_ignite_support=true": {"TF_NEED_IGNITE": "1"},
    "define=with_mpi_support=true": {"TF_NEED_MPI": "1"},
    **{f"cxxopt=-D_GLIBCXX_USE_CXX11_ABI={abi}": {OPTIONS["cxx11-abi"].variable: abi} for abi in "01"},
    **{
        f"{kind}={cure.copts[0]}": {}
        for cure in CURES.values()
        if cure.id == "offsetof"
        for kind in ("copt", "host_copt")
    },
}
_SETTINGS = {
    "python_path": "PYTHON_BIN_PATH",
    "jobs": OPTIONS["jobs"].variable,
    "disk_cache": OPTIONS["cache"].variable,
    "remote_cache": OPTIONS["cache"].variable,
    "output_user_root": OPTIONS["output-root"].variable,
}
_RENAMED = {"LD_LIBRARY_PATH": OPTIONS["library-path"].variable, "PYTHONPATH": OPTIONS["python-path"].variable}
_COMPILER = ("CC", "CXX", "BAZEL_COMPILER")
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


class Reader:
    """Sorts each flag of each line into a setting, a flag to drop, or one to keep."""

    def __init__(self) -> None:
        self.settings: dict[str, Setting] = {}
        self.kept: list[str] = []
        self.dropped: list[Flag] = []  # the wizard writes these itself, if the build has a use for them
        self._opt_flags: list[str] = []
        self._cache = ""

    def read(self, line: Line, generated: bool = False) -> None:
        own = list(flags(line.words))
        rest = [(name, value) for name, value in own if not self._take(line, name, value or "")]
        if generated:
            self.dropped += [Flag(name, value or "", line) for name, value in rest]
        elif rest == own:
            self.kept.append(line.text)
        elif left := [*[line.section] * bool(rest), *(flag(name, value) for name, value in rest), *comment(line)]:
            self.kept.append(" ".join(left))

    def _take(self, line: Line, name: str, value: str) -> bool:
        plain = line.section in ("build", "common", "startup")
        variable, equals, text = value.partition("=")
        assigns = equals and _GPU_CONFIG.fullmatch(line.section)
        if plain and (meaning := _MEANINGS.get(f"{name}={value}")) is not None:
            self._set(line, meaning)
        elif line.section == "build:opt" and name == "copt":
            self._opt_flags.append(value)
            self._set(line, {"CC_OPT_FLAGS": shlex.join(self._opt_flags)})
        elif plain and name in _SETTINGS and (name != "jobs" or value.isdigit()):
            if name.endswith("_cache"):
                self._cache = self._cache or name
                if name != self._cache:  # Bazel can use both kinds, and the option holds one
                    return False
            self._set(line, {_SETTINGS[name]: value})
        elif assigns and name.endswith("_env") and variable in (*variables.STOCK, *_RENAMED, *_COMPILER):
            self._variable(line, variable, text)
            self.dropped += [Flag(name, value, line)] * variable.startswith("HOST_C")
        elif assigns and name == "define" and variable in variables.STOCK:
            self._set(line, {variable: text})
        elif _FIXED.fullmatch(f"{line.section} {name}={value}"):
            self.dropped += [Flag(name, value, line)] * (name != "config" and value not in self._opt_flags)
        else:
            return False
        return True

    def _variable(self, line: Line, name: str, text: str) -> None:
        if f"/{STATE}/" in text:
            self._set(line, _behind_links(name, text))
        else:
            self._set(line, {_RENAMED.get(name, name): text} | ({"TF_NEED_MPI": "1"} if name == "MPI_HOME" else {}))

    def _set(self, line: Line, values: dict[str, str]) -> None:
        self.settings |= {name: Setting(text, line.place) for name, text in values.items()}


def _behind_links(variable: str, folder: str) -> dict[str, str]:
    """A folder of links is derived, so the choice is the toolkit that it leads to."""
    if variable not in OPTIONS["cuda-path"].stock:
        return {}
    nvcc = f"{folder}/bin/nvcc"
    return {variable: os.readlink(nvcc)} if os.path.islink(nvcc) else {OPTIONS["cuda-source"].variable: "local"}
