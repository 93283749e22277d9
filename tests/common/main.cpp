#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "common/environment.hpp"

namespace {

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

/// The names of the tests in the files whose paths hold that text, as a filter.
std::string tests_in(const std::string& part_of_path) {
  std::string names;
  const auto& all = *::testing::UnitTest::GetInstance();
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const auto& suite = *all.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const auto& test = *suite.GetTestInfo(j);
      if (std::string(test.file()).find("tests/" + part_of_path) != std::string::npos) {
        names += std::string(suite.name()) + '.' + test.name() + ':';
      }
    }
  }
  return names + "None.None";
}

/// In --gtest_filter, @cache/ stands for the tests in tests/cache, and @cache/cache_test.cpp for
/// those of that file.
void expand_paths_in_filter() {
  std::string& filter = ::testing::GTEST_FLAG(filter);
  for (std::size_t at = 0; (at = filter.find('@')) != std::string::npos;) {
    const std::size_t length = std::min(filter.find_first_of(":-", at), filter.size()) - at;
    filter.replace(at, length, tests_in(filter.substr(at + 1, length - 1)));
  }
}

}  // namespace

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
  expand_paths_in_filter();
  clear_hone_variables();
  umask(S_IWGRP | S_IWOTH);  // or a cache that a test lays out would be refused
  const hone::test::TempDir cache_home;
  const hone::test::ScopedVariable cache("XDG_CACHE_HOME", cache_home.path());
  // Tunings on one GPU take turns, so tests that shared one would wait for each other.
  const hone::test::ScopedVariable serial("STANDIN_SERIAL", std::to_string(getpid()));
  return RUN_ALL_TESTS();
}
