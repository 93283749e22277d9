#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "search/ledger.hpp"

namespace hone {

using ProgressCallback = std::function<void(std::size_t done, std::size_t total)>;

/// Decides what to compile and measure, and in which order.
class Explorer {
 public:
  Explorer(Ledger& ledger, ProgressCallback progress);

  /// Starts compiles, so that they run while the trials are being prepared.
  void start();
  /// False if the time ran out first.
  bool run(double until);

 private:
  bool try_builds(double until);
  bool try_launches(double until);
  void advance(std::size_t total);

  Ledger& ledger_;
  ProgressCallback progress_;
  std::size_t done_ = 0;
};

}  // namespace hone
