#include "standin/settings.hpp"

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace standin::settings {
namespace {

std::string text(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

template <class T>
T number(const char* name, T value) {
  const std::string digits = text(name);
  const char* const end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, value).ptr != end) {
    throw std::invalid_argument(std::string(name) + " takes a whole number, not " + digits);
  }
  return value;
}

}  // namespace

int architecture() { return number("STANDIN_ARCH", 90); }
int driver_version() { return number("STANDIN_DRIVER_VERSION", 13000); }
bool no_device() { return number("STANDIN_NO_DEVICE", 0) != 0; }
bool exclusive() { return number("STANDIN_EXCLUSIVE", 0) != 0; }
std::size_t free_memory() { return number("STANDIN_FREE_MEMORY", std::size_t{8} << 30U); }
std::uint64_t seed() { return number("STANDIN_SEED", std::uint64_t{1}); }
std::string rules() { return text("STANDIN_RULES"); }
std::string launch_log() { return text("STANDIN_LAUNCH_LOG"); }

const std::string& process_name() {
  static const auto* const name =
      new std::string(std::filesystem::read_symlink("/proc/self/exe").filename());
  return *name;
}

bool in_worker() { return process_name() == "hone-worker"; }

}  // namespace standin::settings
