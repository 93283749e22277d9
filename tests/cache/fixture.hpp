#pragma once

#include <gmock/gmock.h>

#include "cache/cache.hpp"
#include "common/environment.hpp"
#include "support/hash.hpp"

namespace hone::test {

inline Choice choice_for(const std::string& kernel, std::int64_t created = 0) {
  Choice choice{.created = created};
  choice.report.kernel = kernel;
  return choice;
}

class CacheTest : public testing::Test {
 public:
  /// Directories are relative to the test's own.
  Cache open(std::vector<std::string> directories, std::uint64_t max_bytes = UINT64_MAX) {
    for (std::string& name : directories) {
      name = directory.path() / name;
    }
    return {directories, log, max_bytes};
  }

  std::string kernel_in(const Cache& cache) const {
    const auto choice = cache.find<Choice>(key);
    return choice ? choice->report.kernel : "a miss";
  }

  TempDir directory;
  std::string key = hash_of("key");
  std::vector<std::string> warnings;
  Log log{{.log_sink = [this](const LogRecord& record) { warnings.push_back(record.message); }}};
};

}  // namespace hone::test
