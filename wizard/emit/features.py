"""Optional parts of the build, and the lines that are the project's own."""

import os

from wizard.bazelrc.syntax import flags, split, word
from wizard.conditions import holds, select
from wizard.emit.compiler import cxx_driver
from wizard.emit.sheet import Sheet
from wizard.model.choices import Choices
from wizard.options import OPTIONS

_ANDROID = ("android-ndk", "android-ndk-api", "android-build-tools", "android-api", "android-sdk")
SYSTEM_FOLDERS = ("system-prefix", "system-libdir", "system-includedir", "protobuf-include")


def emit(sheet: Sheet, choices: Choices) -> None:
    target = choices.target
    _project(sheet, choices)
    if target.has("system-libs"):
        (sheet.action_env if choices["system-libs"] else sheet.repo_env)(
            "system-libs", "TF_SYSTEM_LIBS", choices["system-libs"]
        )
    for name in filter(choices.__getitem__, SYSTEM_FOLDERS):
        sheet.flag(name, "define", f"{OPTIONS[name].stock[0]}={choices[name]}")
    if target.has("sycl"):
        _sycl(sheet, choices)
    for name in filter(choices.__getitem__, _ANDROID):
        sheet.action_env(name, OPTIONS[name].stock[-1], choices[name])
    if choices.ndk and target.has("ndk-version"):
        sheet.action_env("android-ndk", "ANDROID_NDK_VERSION", choices.ndk.version)
    if choices.on("ios") and sheet.inside:
        for link, source in target.ios_links.items():
            sheet.links[f"{target.root}/{link}"] = os.path.relpath(source, os.path.dirname(link) or ".")
    if choices.host.arch == "ppc64le" and target.has("omp-on-power"):
        sheet.action_env("", "OMP_NUM_THREADS", "1")


def _project(sheet: Sheet, choices: Choices) -> None:
    target, facts = choices.target, choices.facts()
    for file in select(target.imports, facts):
        sheet.line("accelerator", f"import {word(f'%workspace%/{file}')}", first=True)
    for names in select(target.configs, facts):
        sheet.config("", *names)
    for condition, lines in target.lines.items():
        option = condition.partition("=")[0] if condition.partition("=")[0] in OPTIONS else ""
        for line in lines if holds(condition, facts) else ():
            sheet.line(option, line)
            for name, value in flags(split(line)[0][1:]) if option else ():
                if name == "define" and value:
                    sheet.expect(option, "define", *value.split("=", 1))


def _sycl(sheet: Sheet, choices: Choices) -> None:
    sheet.action_env("sycl", "TF_NEED_OPENCL_SYCL", str(int(choices.on("sycl"))))
    if choices.on("sycl"):
        sheet.config("sycl", "sycl")
        sheet.action_env("sycl", "TF_NEED_COMPUTECPP", "0")
        sheet.action_env("trisycl-include", "TRISYCL_INCLUDE_DIR", choices["trisycl-include"])
        sheet.action_env("compiler", "HOST_C_COMPILER", choices["compiler"])
        sheet.action_env("compiler", "HOST_CXX_COMPILER", cxx_driver(choices["compiler"]))
