#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "search/domain.hpp"

namespace hone {

struct StrategyOptions {
  std::uint64_t seed = 0;
  bool exhaustive = false;
  /// Unless zero, there is no stop rule: time() is called this often, if there are enough points.
  std::size_t max_evaluations = 0;
  /// The total is an estimate, and may grow.
  std::function<void(std::size_t done, std::size_t total)> progress;
};

/// Decides which points are built and timed, and when to stop. The Evaluator keeps the results.
/// The baseline's build exists from the start, unless the domain is listed.
class Strategy {
 public:
  Strategy(Domain domain, Evaluator& evaluator, StrategyOptions options);
  ~Strategy();
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;

  /// Only requests builds, so that they run while the trial worker starts.
  void start();
  /// False if the time ended it. Builds may then be pending.
  bool run(double until);

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace hone
