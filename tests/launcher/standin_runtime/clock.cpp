// Mode auto charges its work by the steady clock, so on a busy machine a pause of the host's would
// decide which launches get their winners. With STANDIN_CLOCK_STEP, the test decides.
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#include "launcher/standin_runtime/runtime.hpp"

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
RUNTIME_API int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const char* const step = clock == CLOCK_MONOTONIC ? std::getenv("STANDIN_CLOCK_STEP") : nullptr;
  if (step != nullptr && *step != '\0') {
    constexpr std::int64_t second = 1000000;
    static std::atomic<std::int64_t> last = time->tv_sec * second + time->tv_nsec / 1000;
    const std::int64_t now = last += std::strtoll(step, nullptr, 10);
    *time = {now / second, now % second * 1000};
  }
  return result;
}
