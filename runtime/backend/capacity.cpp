#include "backend/capacity.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::int64_t bytes_a_worker = std::int64_t{512} << 20;
constexpr std::int64_t most_jobs = 64;

/// A number in a file of the kernel's: word `index` after `label`.
std::optional<std::int64_t> number_in(const char* path, std::string_view label, std::size_t index) {
  const std::string text = read_file(path).value_or("");
  const std::size_t at = text.find(label);
  if (at == std::string::npos) {
    return std::nullopt;
  }
  const auto words = split(trim(std::string_view(text).substr(at + label.size())), ' ');
  return index < words.size() ? parse_integer(words[index]) : std::nullopt;
}

}  // namespace

std::string name_of_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return hash_of(cat(host_name(), std::string_view(reinterpret_cast<char*>(&cores), sizeof cores)));
}

int affordable_jobs() {
  cpu_set_t cores;
  std::int64_t jobs =
      sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : most_jobs;
  if (const auto kib = number_in("/proc/meminfo", "MemAvailable:", 0)) {
    jobs = std::min(jobs, *kib * 1024 / bytes_a_worker);
  }
  // A container's limits show in neither of those.
  const auto quota = number_in("/sys/fs/cgroup/cpu.max", "", 0);
  const auto period = number_in("/sys/fs/cgroup/cpu.max", "", 1);
  if (quota && period && *period > 0) {
    jobs = std::min(jobs, (*quota + *period - 1) / *period);
  }
  if (const auto limit = number_in("/sys/fs/cgroup/memory.max", "", 0)) {
    jobs = std::min(jobs, *limit / 2 / bytes_a_worker);
  }
  return static_cast<int>(std::clamp<std::int64_t>(jobs, 1, most_jobs));
}

}  // namespace hone
