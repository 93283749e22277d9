#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "search/strategy.hpp"

namespace hone::test {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// Compile workers and a GPU in virtual time. A breach of the Evaluator's rules fails the test.
class World : public Evaluator {
 public:
  Domain domain;
  std::function<double(const Point&)> cost;  ///< `never` for a launch that fails
  /// Gives the build that stands for all with its code, or nothing if it does not compile.
  std::function<std::optional<Point>(Point)> compile = [](Point build) { return build; };
  std::size_t workers = 8;
  double build_seconds = 0.1;
  double timing_seconds = 0.001;

  std::vector<Point> calls;
  std::set<Point> builds;
  std::map<std::pair<std::string, Point>, double> timings;
  double best = never;
  double best_general = never;
  std::size_t most_pending = 0;

  /// With the values 1 to `count`.
  void add(std::size_t count, bool compiles = true, bool assumes = false) {
    Domain::Dimension dimension{.compiles = compiles, .assumes = assumes};
    for (std::size_t i = 1; i <= count; ++i) {
      dimension.values.push_back(static_cast<double>(i));
    }
    domain.dimensions.push_back(dimension);
  }

  bool search(StrategyOptions options = {}, double until = never) {
    Strategy strategy(domain, *this, std::move(options));
    strategy.start();
    EXPECT_TRUE(calls.empty());
    return strategy.run(until);
  }

  void request(const Point& point) override {
    EXPECT_TRUE(allows(point));
    const Point build = part(point, true);
    if (!is_baseline(build) && builds.insert(build).second) {
      free_at_.resize(workers);
      double& worker = *std::ranges::min_element(free_at_);
      worker = std::max(worker, now_) + build_seconds;
      queue_.emplace(worker, build);
      most_pending = std::max(most_pending, queue_.size());
    }
  }

  std::optional<Point> collect(double until) override {
    EXPECT_FALSE(queue_.empty());
    if (queue_.empty() || queue_.begin()->first > until) {
      now_ = std::max(now_, until);
      return std::nullopt;
    }
    const auto next = queue_.extract(queue_.begin());
    now_ = std::max(now_, next.key());
    collected_.insert(next.mapped());
    return next.mapped();
  }

  [[nodiscard]] std::string code(const Point& point) const override {
    const Point build = part(point, true);
    EXPECT_TRUE(is_baseline(build) || collected_.contains(build));
    const std::optional<Point> same = compile(build);
    return same ? ::testing::PrintToString(*same) : "";
  }

  std::optional<double> time(const Point& point) override {
    EXPECT_TRUE(allows(point));
    EXPECT_NE(code(point), "");
    calls.push_back(point);
    const auto [entry, fresh] = timings.try_emplace({code(point), part(point, false)}, cost(point));
    now_ += fresh ? timing_seconds : 0;
    bool general = true;
    for (std::size_t d = 0; d < point.size(); ++d) {
      general = general && (point[d] == 0 || !domain.dimensions[d].assumes);
    }
    best = std::min(best, entry->second);
    best_general = general ? std::min(best_general, entry->second) : best_general;
    return entry->second == never ? std::nullopt : std::optional(entry->second);
  }

  [[nodiscard]] std::size_t capacity() const override { return workers; }
  [[nodiscard]] std::size_t pending() const override { return queue_.size(); }
  [[nodiscard]] double seconds() const override { return now_; }

 private:
  [[nodiscard]] Point part(Point point, bool compiles) const {
    for (std::size_t d = 0; d < point.size(); ++d) {
      point[d] = domain.dimensions[d].compiles == compiles ? point[d] : 0;
    }
    return point;
  }
  [[nodiscard]] bool is_baseline(const Point& build) const {
    return domain.listed.empty() && build == Point(build.size());
  }
  [[nodiscard]] bool allows(const Point& point) const {
    if (!domain.listed.empty()) {
      return std::ranges::count(domain.listed, point) != 0;
    }
    return !domain.allows || domain.allows(point);
  }

  double now_ = 0;
  std::vector<double> free_at_;
  std::multimap<double, Point> queue_;
  std::set<Point> collected_;
};

}  // namespace hone::test
