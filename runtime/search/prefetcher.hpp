#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "search/seams.hpp"
#include "space/space.hpp"

namespace hone {

/// Fills in the launch of a candidate that has its build. Returns why it cannot run, or nothing.
[[nodiscard]] std::string admit(const Space& space, const Point& point, Candidate& candidate);

/// The search takes one time after another. Where trials can run side by side, this tells the
/// Measurer of each foreseen point as soon as its build has ended, before the search collects that.
class Prefetcher {
 public:
  /// `tickets` has the point of each build that was asked for.
  Prefetcher(const Space& space, Builder& builder, Measurer& measurer,
             const std::vector<Point>& tickets);

  void prefetch(const Point& point, double enough_us);
  /// As Builder::next.
  std::optional<Built> next(double wait_seconds, double enough_us);
  /// For when the space's points change their meaning.
  void forget();

 private:
  void take_in(Built built, double enough_us);
  void announce(const Point& point, const SharedBuild& build, double enough_us);

  const Space& space_;
  Builder& builder_;
  Measurer& measurer_;
  const std::vector<Point>& tickets_;
  std::map<Point, SharedBuild> ended_;
  std::map<Point, std::vector<Point>> waiting_;  ///< by build
  std::deque<Built> uncollected_;
};

}  // namespace hone
