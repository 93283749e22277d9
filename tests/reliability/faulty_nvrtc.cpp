// NVRTC, but for the compiles with -ftz=true: those do what FAULTY_NVRTC says. If that is "slow",
// every compile of a kernel's source takes a second of CPU time. If it is "optimiser", they crash
// unless they have -G.

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <string>
#include <string_view>
#include <vector>

namespace {

[[noreturn]] void misbehave(std::string_view fault) {
  std::vector<std::string> hoard;
  // A minute and a gibibyte at most, in case that nothing stops it.
  for (int step = 0; fault != "crash" && step < 6000; ++step) {
    if (fault == "eat" && step < 128) {
      hoard.emplace_back(std::size_t{8} << 20U, 'x');
    }
    usleep(10'000);
  }
  std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NVRTC's name
extern "C" __attribute__((visibility("default"))) int nvrtcCompileProgram(
    void* program, int count, const char* const* options) {
  const char* const fault = std::getenv("FAULTY_NVRTC");
  if (fault != nullptr && std::string_view(fault) == "slow") {
    const bool is_source = std::none_of(options, options + count, [](std::string_view option) {
      return option == "-G" || option.starts_with("-DHONE_") ||
             option.starts_with("--ptxas-options=/");
    });
    for (const std::clock_t start = std::clock();
         is_source && std::clock() - start < CLOCKS_PER_SEC * 11 / 10;) {
      for (volatile int spin = 0; spin < 1'000'000;) {
        spin = spin + 1;
      }
    }
  } else if (fault != nullptr && std::any_of(options, options + count, [](std::string_view option) {
               return option.ends_with("ftz=true");
             })) {
    if (std::string_view(fault) != "optimiser") {
      misbehave(fault);
    } else if (std::count(options, options + count, std::string_view("-G")) == 0) {
      misbehave("crash");
    }
  }
  const auto real =
      reinterpret_cast<decltype(&nvrtcCompileProgram)>(dlsym(RTLD_NEXT, "nvrtcCompileProgram"));
  return real(program, count, options);
}
