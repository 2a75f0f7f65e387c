"""What the trials compile. Each source is as small as it can be while it still fails where a real build fails."""

PROGRAM = """\
#include <atomic>
#include <new>
int main() { std::atomic<int> *count = new std::atomic<int>(0); return *count; }
"""

# BoringSSL, upb and brotli are C, and are built with -Werror.
STRICT_C = "int twice(int number) { return 2 * number; }\n"

OFFSETOF = """\
#include <stddef.h>
int alignment = offsetof(struct { char c; int m; }, m);
"""

# A clang that is older than the C++ library fails in common containers, and not in the headers alone.
EXTENSION = """\
#include <string>
#include <vector>
extern "C" void *PyInit_trial(const char *name) {
  std::vector<std::string> names;
  names.emplace_back(name);
  return new std::string(names.back());
}
"""

LOADER = """\
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
  void *extension = dlopen("./trial.so", RTLD_NOW);
  if (extension && dlsym(extension, "PyInit_trial")) return 0;
  fprintf(stderr, "error: %s\\n", dlerror());
  return 1;
}
"""

MPI_PROGRAM = """\
#include <mpi.h>
int main(void) { int started; return MPI_Initialized(&started); }
"""

_FILL = "__global__ void fill(float *x) { x[threadIdx.x] = 1; }\n"

HIP_KERNEL = f"#include <hip/hip_runtime.h>\n{_FILL}"

_BLOCK_SUM = """\
#include <cub/block/block_reduce.cuh>
__global__ void sum(float *x) {
  typedef cub::BlockReduce<float, 32> Reduce;
  __shared__ Reduce::TempStorage shared;
  *x = Reduce(shared).Sum(x[threadIdx.x]);
}
"""


def cuda_kernel(with_cub: bool) -> str:
    """Every real kernel includes the C++ library, and many include CUB. Each has broken a compiler."""
    body = _BLOCK_SUM if with_cub else _FILL
    return f"#include <memory>\n#include <string>\n{body}"


def version_script(with_python2_names: bool) -> str:
    """As a release writes it for each Python extension. Under Python 3, nothing defines the Python 2 names."""
    names = ["PyInit_trial"]
    if with_python2_names:
        names += ["inittrial", "init_trial"]
    return "{ global: " + "; ".join(names) + "; local: *; };\n"


def abi_check(new_abi: bool) -> str:
    """A string of the old ABI is one pointer."""
    comparison = ">" if new_abi else "=="
    condition = f"sizeof(std::string) {comparison} sizeof(void *)"
    return f'#include <string>\nstatic_assert({condition}, "the ABI macro is ignored");\n'


def assembly(instruction: str) -> str:
    return f'void f(void) {{ __asm__("{instruction}"); }}\n'
