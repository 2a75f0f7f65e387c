"""Optional parts of the build, and the lines that are the project's own."""

import os

from detectors.compilers import cxx_driver
from wizard.bazelrc.syntax import flags, split, word
from wizard.emit.draft import Draft
from wizard.model.choices import Choices
from wizard.model.plan import Subject
from wizard.model.traits import Trait
from wizard.options.table import (
    ACCELERATOR,
    ANDROID_API,
    ANDROID_BUILD_TOOLS,
    ANDROID_NDK,
    ANDROID_NDK_API,
    ANDROID_SDK,
    COMPILER,
    IOS,
    PROTOBUF_INCLUDE,
    SYCL,
    SYSTEM_INCLUDEDIR,
    SYSTEM_LIBDIR,
    SYSTEM_LIBS,
    SYSTEM_PREFIX,
    TRISYCL_INCLUDE,
)


def emit(draft: Draft, choices: Choices) -> None:
    _project(draft, choices)
    _system_libraries(draft, choices)
    if choices.applies(SYCL):
        _sycl(draft, choices)
    _android(draft, choices)
    if choices[IOS] and draft.in_checkout:
        for link, source in choices.target.ios_links.items():
            # From the root of a made-up tree, so that the result does not depend on the current folder.
            draft.links[f"{choices.target.root}/{link}"] = os.path.relpath(f"/{source}", os.path.dirname(f"/{link}"))
    if choices.host.arch == "ppc64le" and choices.target.has(Trait.OMP_ON_POWER):
        draft.action_env(None, "OMP_NUM_THREADS", "1")


def _project(draft: Draft, choices: Choices) -> None:
    extras = choices.target.extras(choices)
    for file in extras.imports:
        draft.first_line(ACCELERATOR, f"import {word(f'%workspace%/{file}')}")
    for config in extras.configs:
        draft.config(None, config)
    for text, option in extras.lines:
        draft.line(option, text)
        for name, value in flags(split(text)[0]):
            if option and name == "define" and value:
                draft.expect(option, Subject.DEFINE, *value.split("=", 1))


def _system_libraries(draft: Draft, choices: Choices) -> None:
    draft.write(SYSTEM_LIBS)
    if choices.applies(SYSTEM_LIBS) and not choices[SYSTEM_LIBS]:
        draft.repo_env(SYSTEM_LIBS, "TF_SYSTEM_LIBS", "")  # so that a variable in the shell cannot add any
    draft.write(SYSTEM_PREFIX)
    draft.write(SYSTEM_LIBDIR)
    draft.write(SYSTEM_INCLUDEDIR)
    draft.write(PROTOBUF_INCLUDE)


def _sycl(draft: Draft, choices: Choices) -> None:
    draft.action_env(SYCL, "TF_NEED_OPENCL_SYCL", choices[SYCL])
    if choices[SYCL]:
        draft.config(SYCL, "sycl")
        draft.action_env(SYCL, "TF_NEED_COMPUTECPP", False)
        draft.write(TRISYCL_INCLUDE)
        draft.action_env(COMPILER, "HOST_C_COMPILER", choices.text(COMPILER))
        draft.action_env(COMPILER, "HOST_CXX_COMPILER", cxx_driver(choices.text(COMPILER)))


def _android(draft: Draft, choices: Choices) -> None:
    draft.write(ANDROID_NDK)
    draft.write(ANDROID_NDK_API)
    draft.write(ANDROID_BUILD_TOOLS)
    draft.write(ANDROID_API)
    draft.write(ANDROID_SDK)
    if choices.ndk and choices.target.has(Trait.NDK_VERSION):
        draft.action_env(ANDROID_NDK, "ANDROID_NDK_VERSION", str(choices.ndk.version))
