#include "common/environment.hpp"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace hone::test {
namespace {

void* driver_symbol(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

void clear_hone_variables() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    // These two say where things are on this machine, which a test cannot know.
    if (text.starts_with("HONE_") && !text.starts_with("HONE_NVRTC=") &&
        !text.starts_with("HONE_WORKER=")) {
      names.push_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) {
    unsetenv(name.c_str());
  }
}

}  // namespace

bool on_standin() { return driver_symbol("hone_standin_marker") != nullptr; }

bool has_device() {
  auto* const init = reinterpret_cast<int (*)(unsigned)>(driver_symbol("cuInit"));
  return on_standin() || (init != nullptr && init(0) == 0);
}

std::filesystem::path source_path(const std::string& relative) {
  // A build tree that was moved with its checkout finds the sources above itself.
  const std::filesystem::path built_from = HONE_SOURCE_DIR;
  return (exists(built_from) ? built_from : build_path("..")) / relative;
}

std::filesystem::path build_path(const std::string& relative) {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / relative;
}

std::string read_text(const std::filesystem::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw std::runtime_error("cannot read " + file.string());
  }
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "hone-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot make " + pattern);
  }
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(const std::string& relative, const std::string& text) const {
  const std::filesystem::path file = path_ / relative;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

ScopedVariable::ScopedVariable(std::string name, const std::string& value)
    : name_(std::move(name)) {
  if (const char* previous = std::getenv(name_.c_str())) {
    previous_ = previous;
  }
  setenv(name_.c_str(), value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (previous_) {
    setenv(name_.c_str(), previous_->c_str(), 1);
  } else {
    unsetenv(name_.c_str());
  }
}

void DeviceTest::SetUp() {
  if (!has_device()) {
    GTEST_SKIP() << "no GPU";
  }
}

}  // namespace hone::test

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
  hone::test::clear_hone_variables();
  umask(S_IWGRP | S_IWOTH);  // or a cache that a test lays out would be refused
  const hone::test::TempDir cache_home;
  const hone::test::ScopedVariable cache("XDG_CACHE_HOME", cache_home.path());
  return RUN_ALL_TESTS();
}
