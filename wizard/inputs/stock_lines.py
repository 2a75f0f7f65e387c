"""What the lines that configure scripts write mean, as stock variables."""

import os
import re
import shlex
from enum import Enum
from typing import NamedTuple

from wizard.bazelrc.syntax import Line, flags
from wizard.inputs.stock_names import STOCK_VARIABLES
from wizard.inputs.variables import Setting
from wizard.model.file_names import STATE_FOLDER
from wizard.model.option import AnyOption, Carrier
from wizard.options.parsers import CACHE_SCHEMES
from wizard.options.table import (
    ACCELERATOR,
    ANDROID_NDK,
    CACHE,
    COMPILER,
    CUDA_COMPILER,
    CUDA_PATH,
    CUDA_SOURCE,
    CXX11_ABI,
    NCCL,
    NCCL_PATH,
    OPT_FLAGS,
    OPTIONS,
    PYTHON,
    SYCL,
)

_CUDA = {"TF_NEED_CUDA": "1"}
_CLANG = {"TF_NEED_CUDA": "1", "TF_CUDA_CLANG": "1"}
_NVCC = {"TF_NEED_CUDA": "1", "TF_NVCC_CLANG": "1"}
_ROCM = {"TF_NEED_ROCM": "1"}
# What a flag that a configure script writes comes to.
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
    "define=with_xla_support=true": {"TF_ENABLE_XLA": "1"},
    "define=with_xla_support=false": {"TF_ENABLE_XLA": "0"},
    "define=with_ignite_support=true": {"TF_NEED_IGNITE": "1"},
    "define=with_mpi_support=true": {"TF_NEED_MPI": "1"},
    "cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0": {CXX11_ABI.variable: "0"},
    "cxxopt=-D_GLIBCXX_USE_CXX11_ABI=1": {CXX11_ABI.variable: "1"},
}
# The option that each variable with none of its own belongs to.
_OWNERS: dict[str, AnyOption] = {
    **dict.fromkeys(("CC", "CXX", "BAZEL_COMPILER", "HOST_C_COMPILER", "HOST_CXX_COMPILER"), COMPILER),
    **dict.fromkeys(("TF_NEED_CLANG", "TF_ROCM_CLANG", "TF_DOWNLOAD_CLANG"), COMPILER),
    **dict.fromkeys(("TF_NVCC_CLANG", "CUDA_NVCC"), CUDA_COMPILER),
    "NCCL_HDR_PATH": NCCL_PATH,
    "ANDROID_NDK_VERSION": ANDROID_NDK,
    "TF_NEED_COMPUTECPP": SYCL,
    **{name: option for option in OPTIONS for name in (option.variable, *option.facts.stock.every_name)},
}
# Flags that configure scripts write beside the answers, each with the option that it goes with, if any.
_COMPANIONS: tuple[tuple[str, AnyOption | None], ...] = (
    (r"(build|common) ((host_)?copt=-Wno-(gnu-offsetof|c23)-extensions|config=clang_local)", COMPILER),
    (
        r"(build|test)(:v[12])? (test|build)_tag_filters=(-(benchmark-test|no_oss|oss_\w+|(no_)?gpu|no_?mac"
        r"|mac_excluded|v1only|(rocm|cuda|sycl|oneapi)-only),?)+|test test_env=LD_LIBRARY_PATH",
        ACCELERATOR,
    ),
    (r"test config=(cuda|cuda_clang)", CUDA_COMPILER),
    (r"build:opt host_copt=.*", OPT_FLAGS),
    (r"build host_force_python=PY2", PYTHON),
    (r"test (flaky_test_attempts=3|test_size_filters=small,medium)|build:opt compilation_mode=opt", None),
    (
        r"build:(opt|v2|xla|ignite|None) define=(with_default_optimizations=true|tf_api_version=2"
        r"|with_(xla|ignite|mpi)_support=true)",
        None,
    ),
)
# Stock configure writes these paths, and no line for the switch that they depend on.
_SWITCHED_ON_BY = {
    "MPI_HOME": {"TF_NEED_MPI": "1"},
    "ANDROID_NDK_HOME": {"TF_SET_ANDROID_WORKSPACE": "1"},
    "ANDROID_SDK_HOME": {"TF_SET_ANDROID_WORKSPACE": "1"},
}
_GPU_CONFIG = r"(build|common)(:(?!\w*official)(cuda|nvcc|rocm|tensorrt|using_)\w*)?"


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


class Role(Enum):
    """What a flag in an existing rc is to the wizard."""

    OWN = "the user's own"
    CHOICE = "it holds the value of an option"
    COMPANION = "configure scripts write it beside the choices"
    GENERATED = "the wizard wrote it, and the env file that says why is gone"


class ReadFlag(NamedTuple):
    name: str
    value: str | None
    role: Role
    option: AnyOption | None = None  # the one that it holds, or goes with


class LineReader:
    """Collects the settings in the lines that it is given. Later lines win."""

    def __init__(self) -> None:
        self.flags: dict[Line, list[ReadFlag]] = {}
        self._settings: dict[str, Setting] = {}
        self._by_repo_env: set[str] = set()
        self._opt_flags: list[str] = []
        self._opt_place = ""
        self._cache_flag = ""

    def settings(self) -> dict[str, Setting]:
        if not self._opt_flags:
            return dict(self._settings)
        return self._settings | {"CC_OPT_FLAGS": Setting(shlex.join(self._opt_flags), self._opt_place)}

    def read(self, line: Line, otherwise: Role = Role.OWN) -> None:
        self.flags[line] = [
            self._take(line, name, value) or ReadFlag(name, value, otherwise) for name, value in flags(line.words)
        ]

    def read_as_opt_flags(self, line: Line) -> None:
        """The wizard writes them as plain lines, each with a twin for the build's own tools."""
        self.flags[line] = [ReadFlag(name, value, Role.CHOICE, OPT_FLAGS) for name, value in flags(line.words)]
        self._opt_flags += [one.value or "" for one in self.flags[line] if one.name == "copt"]
        self._opt_place = line.place

    def _take(self, line: Line, name: str, value: str | None) -> ReadFlag | None:
        if line.section == "build:opt" and name == "copt":
            self._opt_flags.append(value or "")
            self._opt_place = line.place
            return ReadFlag(name, value, Role.CHOICE, OPT_FLAGS)
        meaning = None
        if line.section in ("build", "common", "startup"):
            meaning = self._meaning_of_plain(name, value)
        if meaning is None and value and "=" in value and re.fullmatch(_GPU_CONFIG, line.section):
            meaning = _meaning_of_assignment(name, value)
        if meaning is not None:
            self._set(line, name, meaning)
            owner = _OWNERS.get(next(iter(meaning), ""))
            return ReadFlag(name, value, Role.CHOICE if owner or not meaning else Role.COMPANION, owner)
        for pattern, option in _COMPANIONS:
            if re.fullmatch(pattern, f"{line.section} {name}={value}"):
                return ReadFlag(name, value, Role.COMPANION, option)
        return None

    def _meaning_of_plain(self, name: str, value: str | None) -> dict[str, str] | None:
        if f"{name}={value}" in _MEANINGS:
            return _MEANINGS[f"{name}={value}"]
        if name in ("disk_cache", "remote_cache"):
            return self._meaning_of_cache(name, value or "")
        if name == "jobs" and not (value or "").isdigit():  # such as HOST_CPUS*.5
            return None
        if name in _BY_FLAG and "%workspace%" not in (value or ""):
            return {_BY_FLAG[name]: "true" if value is None else value}
        return None

    def _meaning_of_cache(self, name: str, place: str) -> dict[str, str] | None:
        """The option holds one folder, or one address with a scheme. Bazel takes more, and that stays as it is."""
        if name == "remote_cache":
            fits = re.match(rf"({'|'.join(CACHE_SCHEMES)})://[^/@]+(/|$)", place) is not None
        else:
            fits = place.startswith(("/", "~/"))
        if not fits or self._cache_flag not in ("", name):
            return None
        self._cache_flag = name
        return {CACHE.variable: place}

    def _set(self, line: Line, flag_name: str, values: dict[str, str]) -> None:
        for name, text in values.items():
            if flag_name == "repo_env":
                self._by_repo_env.add(name)
            elif flag_name.endswith("_env") and name in self._by_repo_env:
                continue  # repo_env beats action_env, in either order
            self._settings[name] = Setting(text, line.place)


def _meaning_of_assignment(flag_name: str, assignment: str) -> dict[str, str] | None:
    variable, _, text = assignment.partition("=")
    if flag_name == "define" and variable in _BY_DEFINE:
        return {_BY_DEFINE[variable]: text}
    is_known = variable in STOCK_VARIABLES or variable in _BY_VARIABLE or variable in _OWNERS
    if flag_name not in ("action_env", "repo_env", "host_action_env") or not is_known:
        return None
    if f"/{STATE_FOLDER}/" in text:
        return _behind_links(variable, text)
    return {_BY_VARIABLE.get(variable, variable): text} | _SWITCHED_ON_BY.get(variable, {})


def _behind_links(variable: str, folder: str) -> dict[str, str]:
    """A folder of links is derived, so the choice is the toolkit that it leads to."""
    if variable not in CUDA_PATH.facts.stock.every_name:
        return {}
    nvcc = f"{folder}/bin/nvcc"
    return {variable: os.readlink(nvcc)} if os.path.islink(nvcc) else {CUDA_SOURCE.variable: "local"}
