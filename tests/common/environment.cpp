#include "common/environment.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace hone::test {
namespace {

void* driver_symbol(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library != nullptr ? dlsym(library, name) : nullptr;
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

std::string TempDir::write_script(const std::string& relative, const std::string& commands) const {
  const std::string path = write(relative, "#!/bin/sh\n" + commands + '\n');
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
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
