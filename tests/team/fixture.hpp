#pragma once

#include <deque>
#include <functional>
#include <set>

#include "service/fixture.hpp"

namespace hone::test {

/// The keys of the variants that were compiled into a cache; hone's own kernels are left out.
[[nodiscard]] std::set<std::string> variants_in(const std::filesystem::path& cache);

/// What one rank has.
struct Rank {
  /// Collective, as the next is.
  [[nodiscard]] Kernel kernel(const std::string& name, const KernelOptions& options = {}) const;
  /// Tunes `scale` on `count` elements, then launches it and checks the result.
  void scale(int count, float factor = 2);

  int number = 0;
  Settings settings;
  Team* team = nullptr;
  std::optional<Service> service;
  Report report;
  std::string error;  ///< what it threw
  std::vector<std::string> log;
};

/// Four ranks as threads, each with a Service and a cache of its own.
class TeamTest : public LaunchTest {
 protected:
  TeamTest();

  void set_flags(const std::string& flags);
  /// Each time as a new job would, with the same caches.
  void run(const std::function<void(Rank&)>& work);
  /// Fails the test unless those ranks have the first one's winner, and threw nothing.
  void expect_alike(const std::vector<int>& numbers = {0, 1, 2, 3}) const;

  std::deque<Rank> ranks;
};

}  // namespace hone::test
