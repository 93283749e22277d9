#include "standin/settings.hpp"

#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <sstream>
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
int mps() { return static_cast<int>(number("STANDIN_MPS", 0)); }
bool busy() { return access(text("STANDIN_BUSY_FILE").c_str(), F_OK) == 0; }
std::size_t free_memory() { return number("STANDIN_FREE_MEMORY", std::size_t{8} << 30U); }
std::uint64_t seed() { return number("STANDIN_SEED", std::uint64_t{1}); }
std::uint64_t serial() { return number("STANDIN_SERIAL", std::uint64_t{0}); }
std::string rules() { return text("STANDIN_RULES"); }
std::string launch_log() { return text("STANDIN_LAUNCH_LOG"); }

std::vector<int> visible_devices() {
  const int count = number("STANDIN_DEVICES", 1);
  std::vector<int> devices;
  // A lone device stays, so that a machine's own setting cannot hide it from the tests.
  std::istringstream names(count > 1 && std::getenv("CUDA_VISIBLE_DEVICES") != nullptr
                               ? text("CUDA_VISIBLE_DEVICES")
                               : "0,1,2,3,4,5,6,7");
  // A number, or a UUID, whose last digit is the number.
  for (std::string name;
       std::getline(names, name, ',') && !name.empty() && name.back() - '0' < count;) {
    devices.push_back(name.back() - '0');
  }
  return devices;
}

const std::string& process_name() {
  static const auto* const name =
      new std::string(std::filesystem::read_symlink("/proc/self/exe").filename());
  return *name;
}

bool in_worker() { return process_name() == "hone-worker"; }

}  // namespace standin::settings
