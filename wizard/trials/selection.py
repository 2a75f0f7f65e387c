"""What to try for a configuration."""

import itertools
from collections.abc import Iterator, Sequence

from detectors.rocm import HIPCC
from detectors.wheels import Abi
from wizard.bazelrc.evaluate import Effect
from wizard.model.choices import Choices
from wizard.model.ids import Error, WorkaroundId
from wizard.model.plan import Plan
from wizard.model.traits import Trait
from wizard.model.workaround import Workaround
from wizard.options.table import (
    COMPILER,
    CUDA_COMPILER,
    CUDA_PATH,
    CXX11_ABI,
    HIP_PLATFORM,
    MPI_HOME,
    OPT_FLAGS,
    ROCM_PATH,
    ROCM_TARGETS,
)
from wizard.resolve import flag_workarounds
from wizard.trials import sources
from wizard.trials.build_flags import BuildFlags
from wizard.trials.safe_flags import only_harmless
from wizard.trials.trial import Trial

_MOST_LIBRARY_FOLDERS = 8  # of the shell's LD_LIBRARY_PATH, to try one by one


def trials_for(choices: Choices, plan: Plan, effect: Effect, saved: Sequence[Workaround]) -> list[Trial]:
    """The most basic ones come first. Only a compiler of this machine can be tried."""
    if not choices.local_compiler:
        return []
    build = BuildFlags(choices, choices.local_compiler, plan, effect)
    library_paths = _library_paths(choices, saved)
    trials = [
        *_opt_flags(build, library_paths),
        _program(build, library_paths),
        _strict_c(build),
        *_offsetof(build),
        *_extension(build),
        *_abi(build),
        *_instruction_sets(build),
        *_mpi(build),
        *_cuda_kernel(build, library_paths),
        *_hip_kernel(build),
    ]
    return [_with_folders(trial, plan) for trial in trials]


def _with_folders(trial: Trial, plan: Plan) -> Trial:
    words = [*itertools.chain(*trial.commands), *(value for _, value in trial.environment)]
    named = [(path, links) for path, links in plan.folders.items() if any(path in word for word in words)]
    return trial._replace(folders=tuple(named))


def _library_paths(choices: Choices, saved: Sequence[Workaround]) -> tuple[Workaround, ...]:
    """A compiler that does not start may need a library that only the shell's LD_LIBRARY_PATH points to."""
    folders = [folder for workaround in saved for folder in workaround.library_folders]
    folders = list(dict.fromkeys(folders + choices.host.folders("LD_LIBRARY_PATH")))
    groups = [[folder] for folder in folders[:_MOST_LIBRARY_FOLDERS]]
    if len(folders) > 1:
        groups.append(folders)
    return tuple(map(flag_workarounds.with_library_folders, groups))


def _opt_flags(build: BuildFlags, library_paths: tuple[Workaround, ...]) -> Iterator[Trial]:
    """An empty file without the opt flags and then with them, to tell a bad flag from a broken compiler."""
    harmless = only_harmless(build.choices[OPT_FLAGS], build.checkout)
    if all(flag.startswith("-Wno-") for flag in harmless):
        return
    command = (build.cc, "-c", "a.cc")
    files = (("a.cc", ""),)
    bare = Trial(Error.CXX_TOOLCHAIN, "an empty file", files, (command,), build.environment, basic=True)
    yield bare._replace(workarounds=library_paths)
    yield bare._replace(
        id=Error.OPT_FLAGS,
        what="an empty file with the opt flags",
        commands=((*command, *harmless),),
        blamed=(OPT_FLAGS,),
    )


def _program(build: BuildFlags, library_paths: tuple[Workaround, ...]) -> Trial:
    """A tool that the build makes and runs, such as protoc."""
    return Trial(
        Error.CXX_TOOLCHAIN,
        "a C++ program",
        (("a.cc", sources.PROGRAM),),
        ((build.cc, *build.tools.cxx, "a.cc", *build.tools.link),),
        build.environment,
        run=True,
        workarounds=library_paths,
        basic=True,
    )


def _c_file(build: BuildFlags, what: str, source: str, flags: Sequence[str], *workarounds: Workaround) -> Trial:
    command = (build.cc, *build.result.c, *flags, "-c", "a.c")
    return Trial(Error.STRICT_C, what, (("a.c", source),), (command,), build.environment, workarounds=workarounds)


def _strict_c(build: BuildFlags) -> Trial:
    return _c_file(build, "a C file with -Werror", sources.STRICT_C, ["-Werror"], flag_workarounds.UNUSED_CUDA_PATH)


def _offsetof(build: BuildFlags) -> Iterator[Trial]:
    """Somebody who turns this workaround off has a upb that does not need it."""
    choices = build.choices
    if build.compiler.is_clang and choices.target.has(Trait.OLD_UPB) and choices.allows(WorkaroundId.OFFSETOF):
        upb_flags = ("-std=c99", "-pedantic", "-Werror")  # from upb's own build file
        workarounds = (flag_workarounds.OFFSETOF_GNU, flag_workarounds.OFFSETOF_C23)
        yield _c_file(build, "upb's use of offsetof", sources.OFFSETOF, upb_flags, *workarounds)


def _instruction_sets(build: BuildFlags) -> Iterator[Trial]:
    """XNNPACK compiles files for each of these, unless the rc turns that one off."""
    choices = build.choices
    if choices.host.arch != "x86_64" or not choices.allows(WorkaroundId.INSTRUCTION_SET):
        return
    for instructions in choices.target.instruction_sets:
        switch = build.effect.variable("define", instructions.switch)
        if not switch or switch.value != "false":
            source = sources.assembly(instructions.instruction)
            workaround = flag_workarounds.without_instructions(instructions)
            yield _c_file(build, instructions.name, source, instructions.flags, workaround)


def _extension(build: BuildFlags) -> Iterator[Trial]:
    """A shared object that is linked and loaded as the release's Python extensions are."""
    if not build.choices.host.is_linux:
        return
    script = sources.version_script(build.choices.target.has(Trait.PYTHON2_EXPORTS))
    flags = build.result
    link = (build.cc, "-fPIC", *flags.cxx, "a.cc", "-shared", "-o", "trial.so", "-Wl,--version-script,a.lds")
    yield Trial(
        Error.SHARED_OBJECT,
        "a Python extension",
        (("a.cc", sources.EXTENSION), ("a.lds", script), ("load.c", sources.LOADER)),
        ((*link, *flags.link), (build.cc, *flags.c, "load.c", *flags.link, "-ldl")),
        build.environment,
        run=True,
        workarounds=(flag_workarounds.UNDEFINED_VERSION,),
    )


def _abi(build: BuildFlags) -> Iterator[Trial]:
    if abi := build.choices[CXX11_ABI]:
        yield Trial(
            Error.ABI_MISMATCH,
            f"code for C++ ABI {abi}",
            (("a.cc", sources.abi_check(abi is Abi.NEW)),),
            ((build.cc, *build.result.cxx, "-fsyntax-only", "a.cc"),),
            build.environment,
        )


def _mpi(build: BuildFlags) -> Iterator[Trial]:
    choices = build.choices
    if not choices.mpi:
        return
    yield Trial(
        Error.MPI_LINK,
        f"a program with {choices.mpi}",
        (("a.c", sources.MPI_PROGRAM),),
        ((build.cc, *build.tools.c, f"-I{choices.mpi.include}", "a.c", choices.mpi.library, *build.tools.link),),
        build.environment,
        blamed=(MPI_HOME,),
        # Only a release with MPI code starts tools that load the library.
        run=choices.target.has(Trait.MPI_CODE) and choices.allows(WorkaroundId.MPI_LIBRARY),
    )


def _cuda_kernel(build: BuildFlags, library_paths: tuple[Workaround, ...]) -> Iterator[Trial]:
    cuda = build.choices.cuda
    if not cuda or not cuda.toolkit or not cuda.capabilities:
        return
    gpu = cuda.capabilities[-1].machine_code.name
    if cuda.by_clang:
        command = [build.cc, *build.result.cxx, "-x", "cuda", f"--cuda-gpu-arch={gpu}"]
    else:
        command = _nvcc_command(build, gpu)
    command += ["-isystem", f"{build.cuda_root}/include"]
    if "cccl" in cuda.toolkit.layout.headers:  # CUDA 13 keeps CUB there
        command += ["-isystem", f"{build.cuda_root}/include/cccl"]
    yield Trial(
        Error.CUDA_KERNEL,
        f"a kernel for {gpu} with {cuda.compiler} and CUDA {cuda.series}",
        (("a.cu", sources.cuda_kernel(cuda.toolkit.layout.has_cub)),),
        ((*command, "-c", "a.cu"),),
        build.environment,
        blamed=(COMPILER, CUDA_COMPILER, CUDA_PATH),
        workarounds=library_paths,
    )


def _nvcc_command(build: BuildFlags, gpu: str) -> list[str]:
    """The release's wrapper script passes only a few kinds of flag on to nvcc."""
    command = [f"{build.cuda_root}/bin/nvcc", "-ccbin", build.cc, f"-arch={gpu}", "-O2", "-D_FORCE_INLINES"]
    command += [flag for flag in build.result.cxx if flag.startswith(("-D", "-U"))]
    standards = [flag for flag in build.result.cxx if flag in ("-std=c++11", "-std=c++14", "-std=c++17")]
    command += [*standards[-1:], "--expt-relaxed-constexpr"]
    if build.compiler.is_clang:
        command += ["-allow-unsupported-compiler", "--expt-extended-lambda"]
    return command


def _hip_kernel(build: BuildFlags) -> Iterator[Trial]:
    choices = build.choices
    if not choices.rocm or HIPCC in choices.rocm.missing:
        return
    gpu = choices[ROCM_TARGETS][-1] if choices[ROCM_TARGETS] else "gfx90a"
    standards = [flag for flag in build.result.cxx if flag.startswith("-std=")]
    yield Trial(
        Error.HIP_KERNEL,
        "a HIP kernel",
        (("a.hip", sources.HIP_KERNEL),),
        ((f"{choices.rocm.path}/bin/hipcc", f"--offload-arch={gpu}", *standards[-1:], "-c", "a.hip"),),
        (*build.environment, ("HIP_PLATFORM", choices.text(HIP_PLATFORM))),
        blamed=(ROCM_PATH, ROCM_TARGETS),
    )
