"""What to try for a configuration."""

from collections.abc import Iterator, Sequence

from detectors.compilers import Compiler
from wizard.bazelrc.evaluate import Effect
from wizard.checks import cpu
from wizard.emit.sheet import Sheet
from wizard.model.choices import HERMETIC, Choices, Cuda
from wizard.resolve import workarounds as cures
from wizard.trials import build_flags, sources
from wizard.trials.build_flags import BuildFlags
from wizard.trials.safe_flags import only_harmless
from wizard.trials.trial import Trial

_MOST_LIBRARY_FOLDERS = 8  # of the shell's LD_LIBRARY_PATH, to try one by one


def trials(sheet: Sheet, effect: Effect, saved_cures: Sequence[str]) -> list[Trial]:
    """The most basic ones come first."""
    choices, compiler = sheet.choices, sheet.choices.compiler
    if not compiler or compiler is HERMETIC:
        return []
    flags = build_flags.of(sheet, effect, compiler)
    library_cures = _library_cures(choices, saved_cures)
    planned = [
        *_user_flags(sheet, flags, library_cures),
        _program(choices, flags, library_cures),
        _strict_c(choices, flags),
        *_offsetof(choices, flags, compiler),
        *_extension(choices, flags),
        *_abi(choices, flags),
        *_instruction_sets(choices, flags, effect),
        *_mpi(choices, flags),
        *_cuda_kernel(choices, flags, compiler, library_cures),
        *_hip_kernel(choices, flags),
    ]
    return [_with_folders(trial, sheet) for trial in planned if choices.heeds(trial.id)]


def _with_folders(trial: Trial, sheet: Sheet) -> Trial:
    text = repr((trial.commands, trial.environment))
    named = [(path, tuple(links.items())) for path, links in sheet.folders.items() if path.rpartition("/")[2] in text]
    return trial._replace(folders=tuple(named))


def _library_cures(choices: Choices, saved_cures: Sequence[str]) -> tuple[str, ...]:
    """A compiler that does not start may need a library that only the shell's LD_LIBRARY_PATH points to."""
    folders = [*cures.library_path(saved_cures), *choices.host.folders("LD_LIBRARY_PATH")]
    folders = list(dict.fromkeys(folders))
    paths = folders[:_MOST_LIBRARY_FOLDERS]
    if len(folders) > 1:
        paths.append(":".join(folders))
    return tuple(cures.LIBRARY_PATH + path for path in paths)


def _user_flags(sheet: Sheet, flags: BuildFlags, library_cures: tuple[str, ...]) -> Iterator[Trial]:
    """An empty file without the opt flags and then with them, to tell a bad flag from a broken compiler."""
    choices = sheet.choices
    harmless = only_harmless(cpu.opt_flags(choices), choices.target.root or sheet.output)
    if all(flag.startswith("-Wno-") for flag in harmless):
        return
    files = (("a.cc", ""),)
    bare = (choices["compiler"], "-c", "a.cc")
    yield Trial("cxx-toolchain", "an empty file", files, (bare,), flags.environment, cures=library_cures, basic=True)
    yield Trial(
        "opt-flags",
        "an empty file with the opt flags",
        files,
        ((*bare, *harmless),),
        flags.environment,
        blamed=("opt-flags",),
        basic=True,
    )


def _program(choices: Choices, flags: BuildFlags, library_cures: tuple[str, ...]) -> Trial:
    """A tool that the build makes and runs, such as protoc."""
    return Trial(
        "cxx-toolchain",
        "a C++ program",
        (("a.cc", sources.PROGRAM),),
        ((choices["compiler"], *flags.tools.cxx, "a.cc", *flags.tools.link),),
        flags.environment,
        run=True,
        cures=library_cures,
        basic=True,
    )


def _strict_c(choices: Choices, flags: BuildFlags) -> Trial:
    return Trial(
        "strict-c",
        "a C file with -Werror",
        (("a.c", sources.STRICT_C),),
        ((choices["compiler"], *flags.result.c, "-Werror", "-c", "a.c"),),
        flags.environment,
        cures=("unused-cuda-path",),
    )


def _offsetof(choices: Choices, flags: BuildFlags, compiler: Compiler) -> Iterator[Trial]:
    if compiler.family != "clang" or not choices.target.has("old-upb"):
        return
    upb_flags = ("-std=c99", "-pedantic", "-Werror")  # from upb's own build file
    yield Trial(
        "offsetof",
        "upb's use of offsetof",
        (("a.c", sources.OFFSETOF),),
        ((choices["compiler"], *flags.result.c, *upb_flags, "-c", "a.c"),),
        flags.environment,
        cures=("offsetof-gnu", "offsetof-c23"),
    )


def _extension(choices: Choices, flags: BuildFlags) -> Iterator[Trial]:
    """A shared object that is linked and loaded as the release's Python extensions are."""
    if choices.host.system != "Linux":
        return
    script = sources.version_script(choices.target.has("python2-exports"))
    compiler, result = choices["compiler"], flags.result
    link = (compiler, "-fPIC", *result.cxx, "a.cc", "-shared", "-o", "trial.so", "-Wl,--version-script,a.lds")
    yield Trial(
        "shared-object",
        "a Python extension",
        (("a.cc", sources.EXTENSION), ("a.lds", script), ("load.c", sources.LOADER)),
        ((*link, *result.link), (compiler, *result.c, "load.c", *result.link, "-ldl")),
        flags.environment,
        run=True,
        cures=("undefined-version",),
    )


def _abi(choices: Choices, flags: BuildFlags) -> Iterator[Trial]:
    if abi := choices["cxx11-abi"]:
        yield Trial(
            "abi-mismatch",
            f"code for C++ ABI {abi}",
            (("a.cc", sources.abi_check(abi == "1")),),
            ((choices["compiler"], *flags.result.cxx, "-fsyntax-only", "a.cc"),),
            flags.environment,
        )


def _instruction_sets(choices: Choices, flags: BuildFlags, effect: Effect) -> Iterator[Trial]:
    """XNNPACK compiles files for each of these, unless the rc turns that one off."""
    if choices.host.arch != "x86_64":
        return
    for name in choices.target.instruction_sets:
        switch = effect.variable("define", f"xnn_enable_{name}")
        if switch and switch.value == "false":
            continue
        machine_flags, instruction = cures.INSTRUCTION_SETS[name]
        yield Trial(
            "instruction-set",
            name,
            (("a.c", sources.assembly(instruction)),),
            ((choices["compiler"], *flags.result.c, *machine_flags, "-c", "a.c"),),
            flags.environment,
            cures=(f"no-{name}",),
        )


def _mpi(choices: Choices, flags: BuildFlags) -> Iterator[Trial]:
    if not (mpi := choices.mpi):
        return
    # Only a release with MPI code starts tools that load the library.
    is_loaded = choices.target.has("mpi-code") and choices.heeds("mpi-library")
    yield Trial(
        "mpi-link",
        f"a program with {mpi}",
        (("a.c", sources.MPI),),
        ((choices["compiler"], *flags.tools.c, f"-I{mpi.include}", "a.c", mpi.library, *flags.tools.link),),
        flags.environment,
        blamed=("mpi-home",),
        run=is_loaded,
    )


def _cuda_kernel(
    choices: Choices, flags: BuildFlags, compiler: Compiler, library_cures: tuple[str, ...]
) -> Iterator[Trial]:
    cuda = choices.cuda
    if not cuda or not cuda.toolkit or not cuda.capabilities:
        return
    gpu = cuda.capabilities[-1]._replace(ptx=False).name
    if cuda.compiler == "clang":
        command = [choices["compiler"], *flags.result.cxx, "-x", "cuda", f"--cuda-gpu-arch={gpu}"]
    else:
        command = _nvcc_command(choices, flags, compiler, gpu)
    yield Trial(
        "cuda-kernel",
        f"a kernel for {gpu} with {cuda.compiler} and CUDA {cuda.series}",
        (("a.cu", sources.cuda_kernel(with_cub=_has_cub(cuda))),),
        ((*command, *_cuda_includes(cuda, flags.cuda_root), "-c", "a.cu"),),
        flags.environment,
        blamed=("compiler", "cuda-compiler", "cuda-path"),
        cures=library_cures,
    )


def _nvcc_command(choices: Choices, flags: BuildFlags, compiler: Compiler, gpu: str) -> list[str]:
    """The release's wrapper script passes only a few kinds of flag on to nvcc."""
    command = [f"{flags.cuda_root}/bin/nvcc", "-ccbin", choices["compiler"], f"-arch={gpu}", "-O2", "-D_FORCE_INLINES"]
    command += [flag for flag in flags.result.cxx if flag.startswith(("-D", "-U"))]
    standards = [flag for flag in flags.result.cxx if flag in ("-std=c++11", "-std=c++14", "-std=c++17")]
    command += [*standards[-1:], "--expt-relaxed-constexpr"]
    if compiler.family == "clang":
        command += ["-allow-unsupported-compiler", "--expt-extended-lambda"]
    return command


def _has_cub(cuda: Cuda) -> bool:
    """Before CUDA 11, a release downloads its own CUB."""
    return cuda.toolkit is not None and not {"cub", "cccl"}.isdisjoint(cuda.toolkit.layout.headers)


def _cuda_includes(cuda: Cuda, root: str) -> list[str]:
    includes = ["-isystem", f"{root}/include"]
    if cuda.toolkit and "cccl" in cuda.toolkit.layout.headers:  # CUDA 13 keeps CUB there
        includes += ["-isystem", f"{root}/include/cccl"]
    return includes


def _hip_kernel(choices: Choices, flags: BuildFlags) -> Iterator[Trial]:
    rocm = choices.rocm
    if not rocm or "hipcc" in rocm.missing:
        return
    gpu = choices["rocm-targets"].rpartition(",")[2] or "gfx90a"
    standards = [flag for flag in flags.result.cxx if flag.startswith("-std=")]
    yield Trial(
        "hip-kernel",
        "a HIP kernel",
        (("a.hip", sources.HIP_KERNEL),),
        ((f"{rocm.path}/bin/hipcc", f"--offload-arch={gpu}", *standards[-1:], "-c", "a.hip"),),
        (*flags.environment, ("HIP_PLATFORM", choices["hip-platform"])),
        blamed=("rocm-path", "rocm-targets"),
    )
