#include <algorithm>
#include <array>

#include "source/std_headers/catalogue.hpp"

namespace hone::standard {
namespace {

// Whole families of headers that declare nothing for the device. A name of theirs in device code is
// then an error. An unknown library is not among them, since its macros might change the kernel.
constexpr std::array host_families{
    "GL/",   "GLES",  "GLFW/",    "EGL/",     "X11/",    "arpa/",       "linux/",
    "net/",  "sys/",  "netinet/", "nvtx3/",   "thrust/", "cub/device/", "cub/util_allocator",
    "cudnn", "cufft", "cupti",    "cusolver", "npp",     "nvjpeg",      "nvToolsExt"};

// NVRTC compiles these, and CUB's own headers include some.
constexpr std::array thrust_for_device{
    "thrust/advance.h",    "thrust/detail/",      "thrust/distance.h",
    "thrust/functional.h", "thrust/iterator/",    "thrust/pair.h",
    "thrust/tuple.h",      "thrust/type_traits/", "thrust/version.h"};

}  // namespace

const std::string_view empty_headers = R"(
algorithm any array atomic barrier bit bitset cctype cerrno cfenv charconv chrono ciso646 clocale
codecvt compare complex concepts condition_variable csetjmp csignal cstdarg cstdbool cwchar cwctype
deque exception execution filesystem format forward_list fstream functional future initializer_list
iomanip ios iosfwd iostream istream iterator latch limits list locale map memory memory_resource
mutex new numbers numeric optional ostream queue random ranges ratio regex semaphore set
shared_mutex source_location span sstream stack stdexcept streambuf string string_view system_error
thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant
vector aio.h alloca.h argp.h complex.h cpuid.h ctype.h cxxabi.h dirent.h dlfcn.h endian.h err.h
errno.h error.h execinfo.h fcntl.h features.h fenv.h fnmatch.h getopt.h glob.h grp.h libgen.h
locale.h malloc.h memory.h mm_malloc.h mpi.h netdb.h omp.h poll.h pthread.h pwd.h regex.h sched.h
semaphore.h setjmp.h signal.h spawn.h stdarg.h stdbool.h strings.h sysexits.h syslog.h termios.h
unistd.h utime.h wchar.h wctype.h channel_descriptor.h cuda_egl_interop.h cuda_gl_interop.h
cuda_occupancy.h cuda_profiler_api.h curand_mtgp32_host.h driver_functions.h nccl.h nvml.h nvrtc.h)";

bool is_host_header(std::string_view name) {
  const auto starts = [&](const char* prefix) { return name.starts_with(prefix); };
  return name.ends_with("intrin.h") || (std::ranges::any_of(host_families, starts) &&
                                        std::ranges::none_of(thrust_for_device, starts));
}

const std::string_view driver_headers = R"(
cudaEGL.h cudaGL.h cudaProfiler.h cudaTypedefs.h cupti.h cupti_activity.h cupti_callbacks.h
cupti_checkpoint.h cupti_events.h cupti_metrics.h cupti_pcsampling.h cupti_pcsampling_util.h
cupti_pmsampling.h cupti_profiler_target.h cupti_range_profiler.h cupti_sass_metrics.h)";

bool is_version_of_host_library(std::string_view word) {
  constexpr std::array libraries{"CUBLAS",   "CUDNN", "CUFFT", "CUSOLVER",
                                 "CUSPARSE", "MPI",   "NCCL",  "NPP"};
  constexpr std::array suffixes{"_VERSION",   "_VERSION_CODE", "_VERSION_MAJOR", "_VERSION_MINOR",
                                "_VER_MAJOR", "_VER_MINOR",    "_MAJOR",         "_MINOR"};
  const std::size_t end = std::min(word.find('_'), word.size());
  return std::ranges::find(libraries, word.substr(0, end)) != libraries.end() &&
         std::ranges::find(suffixes, word.substr(end)) != suffixes.end();
}

}  // namespace hone::standard
