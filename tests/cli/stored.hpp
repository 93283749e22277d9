#pragma once

#include <string>
#include <utility>

#include "cache/cache.hpp"
#include "cli/fixture.hpp"
#include "model/usage.hpp"
#include "report/samples.hpp"
#include "support/hash.hpp"

namespace hone::test {

/// The real command, on a cache of records that no tuning made.
class StoredTest : public CommandTest {
 protected:
  void keep(const std::string& kernel, Report report = simple_tuning(),
            const std::string& cache = "cache") const {
    report.kernel = kernel;
    Cache({dir.path() / cache}, log_).keep(hash_of(kernel), Choice{.report = std::move(report)});
  }

  void keep_untuned(const std::string& kernel, const std::string& key) const {
    const Report report{.kernel = kernel, .problem = "2^8 threads", .reason = "it uses textures"};
    Cache({dir.path() / "cache"}, log_).keep(hash_of(key), Untuned{{.report = report}});
  }

  void keep_program(const ProgramUsage& usage, const std::string& cache = "cache") const {
    Cache({dir.path() / cache}, log_).keep(hash_of(usage.path), usage);
  }

  [[nodiscard]] std::string text_of(const std::string& name) const {
    return read_text(dir.path() / name);
  }

  void set_mode(const std::string& name, int mode) const {
    std::filesystem::permissions(dir.path() / name, static_cast<std::filesystem::perms>(mode));
  }

 private:
  Log log_{{}};
};

}  // namespace hone::test
