#pragma once

#include <deque>
#include <functional>

#include "search/history.hpp"

namespace hone::search {

/// Times every distinct code at every allowed launch. It looks only a few builds ahead.
class Sweep {
 public:
  /// `depth` is how many builds it keeps pending.
  Sweep(const Lattice& lattice, History& history, std::size_t depth);

  /// Requests builds, and gives up for now after a long run of points that are not allowed.
  void request();
  /// Calls `go_on` before each step, and is false if that was, or if a build came too late.
  bool run(double until, const std::function<bool()>& go_on);
  /// How many builds it has passed.
  [[nodiscard]] std::size_t passed() const { return passed_; }

 private:
  void foresee_launches(Point point);
  bool time_launches(Point point, const std::function<bool()>& go_on);

  const Lattice& lattice_;
  History& history_;
  std::size_t depth_;
  Point cursor_;
  bool ended_ = false;
  std::size_t passed_ = 0;
  std::deque<Point> ready_;
};

}  // namespace hone::search
