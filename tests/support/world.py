"""A machine in a folder: stand-ins for interpreters, compilers, toolkits and GPUs."""

import json
import shlex
import shutil
from pathlib import Path

from detectors.host import Host
from detectors.process import Run, Runner
from detectors.rocm import ROCM_PARTS

GIB = 1 << 30
CHMOD = shutil.which("chmod")
# For each CUDA: the newest gcc and clang that it takes, and its architectures.
TOOLKITS = {
    "9.0": (6, 3, "30 35 37 50 52 60 61 70"),
    "10.0": (7, 6, "30 35 37 50 52 60 61 70 75"),
    "10.1": (8, 8, "30 35 37 50 52 60 61 70 75"),
    "11.0": (9, 9, "35 37 50 52 60 61 70 75 80"),
    "11.1": (10, 10, "35 37 50 52 60 61 70 75 80 86"),
    "11.2": (10, 11, "35 37 50 52 60 61 70 75 80 86"),
    "11.8": (11, 14, "35 37 50 52 60 61 70 75 80 86 87 89 90"),
    "12.1": (12, 15, "50 52 53 60 61 62 70 72 75 80 86 87 89 90"),
    "12.2": (12, 16, "50 52 53 60 61 62 70 72 75 80 86 87 89 90"),
    "12.4": (13, 17, "50 52 53 60 61 62 70 72 75 80 86 87 89 90"),
    "12.9": (14, 19, "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121"),
    "13.0": (15, 20, "75 80 86 87 88 89 90 100 103 110 120 121"),
}
MODULES = ("numpy", "keras_applications", "keras_preprocessing", "packaging", "requests", "setuptools", "wheel")
MATHS = {
    "cublas": "cublas_api.h",
    "cusolver": "cusolver_common.h",
    "curand": "curand.h",
    "cufft": "cufft.h",
    "cusparse": "cusparse.h",
}


def defines(**values):
    return "".join(f"#define {name} {value}\n" for name, value in values.items())


def version_defines(names, version):
    return defines(**dict(zip(names.split(), [*version.split("."), 0, 0], strict=False)))


class StandInDriver(Runner):
    """Answers for NVML. The real binding has a test of its own."""

    def __init__(self, answer):
        super().__init__()
        self.answer = answer

    def run(self, command, env, limit, cwd=""):
        if command[-1].endswith("nvml_query.py"):
            return Run(tuple(command), json.dumps(self.answer))
        return super().run(command, env, limit, cwd)


class World:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.home = self.root / "home/user"
        self.home.mkdir(parents=True)
        self.env = {"HOME": str(self.home), "PATH": f"{self.root}/usr/bin"}
        self.system, self.arch, self.limit = "Linux", "x86_64", 20
        self.nvml = {"gpus": []}
        self.file("etc/os-release", "ID=debian\n")
        self.hardware()

    def host(self):
        return Host(dict(self.env), str(self.root), self.system, self.arch, self.limit, StandInDriver(self.nvml))

    def path(self, place):
        return self.root / place

    def file(self, place, text=""):
        path = self.root / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def link(self, place, target):
        path = self.root / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)
        return path

    def program(self, place, script=""):
        path = self.file(place, f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def on_path(self, folder):
        self.env["PATH"] = f"{self.root / folder}:{self.env['PATH']}"

    def hardware(self, cpus=8, memory=32, features="sse4_1 sse4_2 ssse3 avx avx2 fma f16c bmi1 bmi2"):
        self.file("proc/cpuinfo", f"flags\t: {features}\n")
        self.file("proc/meminfo", f"MemTotal: {memory << 20} kB\n")
        self.file("proc/self/status", f"Cpus_allowed:\t{(1 << cpus) - 1:x}\n")

    def sound(self, python="3.11.7", gcc="12.2.0", clang="16.0.6"):
        """All that a CPU build needs."""
        self.link("usr/bin/python", self.python(python).name)
        self.gcc(gcc)
        self.clang(clang)
        self.program("usr/bin/bazel", "# BAZELISK_HOME")
        for name in ("patchelf", "perl", "realpath"):
            self.program(f"usr/bin/{name}")
        return self

    def python(self, version, prefix="usr", headers=True, modules=MODULES):
        name = "python" + version.rpartition(".")[0]
        self.program(f"{prefix}/bin/{name}")
        self.file(f"{prefix}/lib/{name}/os.py")
        self.file(f"{prefix}/lib/{name}/site-packages/README")
        for module in modules:
            self.file(f"{prefix}/lib/{name}/site-packages/{module}/__init__.py")
        if headers:
            self.file(f"{prefix}/include/{name}/Python.h")
            self.file(f"{prefix}/include/{name}/patchlevel.h", defines(PY_VERSION=f'"{version}"'))
        return self.link(f"{prefix}/bin/{'python3' if version[0] == '3' else 'python'}", name)

    def venv(self, place, base):
        self.file(f"{place}/pyvenv.cfg")
        self.file(f"{place}/lib/{base.resolve().name}/site-packages/README")
        self.env["VIRTUAL_ENV"] = str(self.root / place)
        return self.link(f"{place}/bin/python3", base)

    def compiler(self, place, macros, banner, fails, before=""):
        """`fails` maps a shell pattern of the arguments to the error that it gives; an empty one passes."""
        cases = "".join(
            f"  {pattern}) {f'echo {shlex.quote(text)}; exit 1' if text else ':'};;\n"
            for pattern, text in fails.items()
        )
        return self.program(
            place,
            f'{before}\ncase "$*" in\n  *-dM*) echo {shlex.quote(macros)}; exit;;\n'
            f"  --version|-v) echo {shlex.quote(banner)}; exit;;\n"
            f"  -dumpversion|'-E -P -') echo {macros.split()[2]}; exit;;\n{cases}esac\n"
            f"echo '#!/bin/sh' > a.out; {CHMOD} +x a.out",
        )

    def gcc(self, version, place="usr/bin/gcc", fails=None, before=""):
        macros = version_defines("__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__", version)
        return self.compiler(place, macros, f"gcc {version}", fails or {}, before)

    def clang(self, version, fails=None, lld=True, apple=False):
        major = version.split(".")[0]
        macros = version_defines("__clang_major__ __clang_minor__ __clang_patchlevel__", version)
        macros += defines(__apple_build_version__=1) * apple
        banner = f"clang version {version}\nSelected GCC installation: /usr/lib/gcc/x86_64-linux-gnu/13"
        path = self.compiler(f"usr/lib/llvm-{major}/bin/clang", macros, banner, fails or {})
        self.link(f"usr/lib/llvm-{major}/bin/clang++", "clang")
        self.link(f"usr/bin/clang-{major}", path)
        if lld:
            self.program(f"usr/lib/llvm-{major}/bin/ld.lld")
        return path

    def glibc(self, version):
        self.program("usr/bin/ldd", f"echo 'ldd (GNU libc) {version}'")
        return self.file("lib64/ld-linux-x86-64.so.2")

    def libstdcxx(self, major):
        """The C++ library that clang picks up from the system's gcc."""
        self.file(f"usr/lib/gcc/x86_64-linux-gnu/{major}/crtbegin.o")

    def cuda(self, version, place=None, without=(), layout="nvidia"):
        """`without` names files to leave out."""
        place = place or f"usr/local/cuda-{version}"
        major, minor = map(int, version.split("."))
        gcc, clang, architectures = TOOLKITS[version]
        include, lib, nvvm = {
            "nvidia": ("include", "lib64", "nvvm"),
            "conda": ("targets/x86_64-linux/include", "targets/x86_64-linux/lib", "nvvm"),
            "arm": ("targets/sbsa-linux/include", "targets/sbsa-linux/lib", "nvvm"),
            "distribution": ("include", "lib/x86_64-linux-gnu", "lib/nvidia-cuda-toolkit"),
        }[layout]
        limits = f"#if __GNUC__ > {gcc}\n#error -- unsupported GNU version\n#endif\n"
        limits += f"#if (__clang_major__ >= {clang + 1})\n#error -- unsupported clang version\n#endif\n"
        files = {
            f"{include}/cuda.h": defines(CUDA_VERSION=major * 1000 + minor * 10),
            f"{include}/nvml.h": defines(NVML_API_VERSION=major),
            f"{include}/crt/host_config.h": limits,
            **{f"{include}/{name}": "" for name in ("cuda_runtime.h", "cupti.h", "cub/cub.cuh", "thrust/version.h")},
            **{f"{lib}/{name}": "" for name in ("libcudart_static.a", "stubs/libcuda.so")},
            f"{nvvm}/libdevice/libdevice.10.bc": "",
        }
        for name, header in MATHS.items():
            upper = name.upper()
            files[f"{include}/{header}"] = version_defines(
                f"{upper}_VER_MAJOR {upper}_VER_MINOR {upper}_VER_PATCH", version
            )
        files |= {
            f"{lib}/lib{name}.so.{number}": ""
            for name in ("cudart", "cupti", "cublasLt", *MATHS)
            for number in (major, version)
        }
        if layout == "conda":
            files[f"conda-meta/cuda-version-{version}-0.json"] = ""
        for name, text in files.items():
            if not any(part in name for part in without):
                self.file(f"{place}/{name}", text)
        codes = "\n".join(f"sm_{number}" for number in architectures.split())
        banner = f"Cuda compilation tools, release {version}, V{version}.1"
        script = f'case "$1" in --list-gpu-code) echo "{codes}";; --version) echo "{banner}";; esac'
        for name in {"nvcc", "ptxas", "fatbinary", "nvlink", "bin2c", "nvprune"} - set(without):
            self.program(f"{place}/bin/{name}", script)
        return self.root / place

    def library(self, name, version, place="usr"):
        header, macros, library = {
            "cudnn": (
                "cudnn_version.h" if version >= "8" else "cudnn.h",
                "CUDNN_MAJOR CUDNN_MINOR CUDNN_PATCHLEVEL",
                "cudnn",
            ),
            "nccl": ("nccl.h", "NCCL_MAJOR NCCL_MINOR NCCL_PATCH", "nccl"),
            "tensorrt": ("NvInferVersion.h", "NV_TENSORRT_MAJOR NV_TENSORRT_MINOR NV_TENSORRT_PATCH", "nvinfer"),
        }[name]
        self.file(f"{place}/include/{header}", version_defines(macros, version))
        self.file(
            f"{place}/{'lib/x86_64-linux-gnu' if place == 'usr' else 'lib64'}/lib{library}.so.{version.split('.')[0]}"
        )
        return self.root / place

    def gpu(self, name="NVIDIA GeForce RTX 3090", capability=86, driver="580.65.06", error=None):
        self.file("usr/lib/x86_64-linux-gnu/libnvidia-ml.so.1")
        self.nvml |= {"driver": driver, "error": error}
        self.nvml["gpus"] += [] if error else [[name, capability, 24 * GIB]]

    def amd_gpu(self, number=90010):
        self.file("sys/class/kfd/kfd/topology/nodes/0/properties", "gfx_target_version 0\n")
        self.file("sys/class/kfd/kfd/topology/nodes/1/properties", f"gfx_target_version {number}\n")

    def rocm(self, version="6.0.2", place=None, without=(), clang="17.0.0"):
        place = place or f"opt/rocm-{version}"
        self.file(f"{place}/.info/version", f"{version}-115\n")
        for name, _, header, library, *_ in ROCM_PARTS:
            if name not in without and header:
                self.file(f"{place}/include/{name}/{header}")
            if name not in without and library:
                self.file(f"{place}/lib/lib{library}.so")
        self.program(f"{place}/bin/hipcc")
        self.program(f"{place}/llvm/bin/clang")
        self.file(f"{place}/llvm/lib/clang/{clang}/include/stddef.h")
        return self.root / place

    def mpi(self, place="home/user/openmpi", open_mpi=True):
        if open_mpi:
            headers = {
                "mpi.h": version_defines("OMPI_MAJOR_VERSION OMPI_MINOR_VERSION OMPI_RELEASE_VERSION", "4.1.4"),
                "mpi_portable_platform.h": "",
            }
        else:
            headers = {"mpi.h": defines(MPICH_VERSION='"4.0.2"'), "mpio.h": "", "mpicxx.h": ""}
        for name, text in headers.items():
            self.file(f"{place}/include/{name}", text)
        self.file(f"{place}/lib/libmpi.so")
        self.program(f"{place}/bin/mpicc")
        return self.root / place

    def android(self):
        sdk = "home/user/Android/Sdk"
        for place in (
            "platforms/android-30",
            "platforms/android-9",
            "build-tools/30.0.3",
            *(f"ndk-bundle/platforms/android-{n}" for n in (18, 21, 26)),
        ):
            self.file(f"{sdk}/{place}/source.properties")
        self.file(f"{sdk}/ndk-bundle/source.properties", "Pkg.Revision = 21.4.7075529\n")
        self.file(f"{sdk}/ndk-bundle/meta/platforms.json", '{"min": 16, "max": 30, "aliases": {"20": 19, "O": 26}}')
        return self.root / sdk

    def wheel(self, site, name, version, abi, cc_library=False):
        symbols = {
            "tensorflow": (
                "libtensorflow_framework.so.2",
                "TensorShapeRep11DebugStringEv",
                "TensorShapeRep11DebugStringB5cxx11Ev",
            ),
            "torch": ("lib/libc10.so", "torchCheckFailEPKcS2_jRKSs", "torchCheckFailEPKcS2_jRKNSt7__cxx11"),
        }[name]
        self.file(f"{site}/{name}-{version}.dist-info/METADATA")
        self.file(f"{site}/{name}/{symbols[0]}", f"other__cxx11symbols {symbols[1 + abi]}")
        self.file(f"{site}/{name}/include/google/protobuf/stubs/common.h", defines(GOOGLE_PROTOBUF_VERSION=3006000))
        if cc_library:
            self.file(f"{site}/{name}/libtensorflow_cc.so.2")
